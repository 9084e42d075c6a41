"""`refboost fit`."""

import sys
from argparse import Namespace

from tqdm import tqdm

from refboost.conformance.recording import trace_of
from refboost.edges.choices import check_combination, chosen_learner, chosen_settings
from refboost.edges.commands import DONE
from refboost.edges.datasets import load
from refboost.edges.files import check_output
from refboost.edges.summary import summary, summary_lines
from refboost.edges.terminal import say, say_json
from refboost.edges.traces import write_trace

_INPUTS = "data", "test", "source", "pairs", "test_pairs"


def main(arguments: Namespace) -> int:
    check_combination(arguments)
    if arguments.trace is not None:
        check_output(arguments.trace, filter(None, map(vars(arguments).get, _INPUTS)))
    loaded = load(arguments, arguments.test, exact=arguments.exact)
    algorithm, data = loaded.algorithm, loaded.data
    settings, learner = chosen_settings(arguments, algorithm), chosen_learner(arguments, algorithm)
    say(*loaded.description, "", file=sys.stderr)

    stages = algorithm.run_with(data, settings, learner, arguments.seed)
    with tqdm(
        stages, total=arguments.rounds, unit="round", disable=None, delay=1, leave=False
    ) as bar:
        model = algorithm.collect(bar, data, settings, arguments.rounds)

    if arguments.trace is not None:
        write_trace(trace_of(model, data), arguments.trace)
    results = summary(model, data, loaded.test)
    if arguments.json:
        say_json(results)
    else:
        say(*summary_lines(model, results))
    return DONE
