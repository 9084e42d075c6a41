"""`refboost fit`."""

import sys
from argparse import Namespace

from tqdm import tqdm

from refboost.algorithms import ALGORITHMS
from refboost.conformance.recording import trace_of
from refboost.edges.commands import DONE
from refboost.edges.datasets import load
from refboost.edges.files import check_output
from refboost.edges.summary import summary, summary_lines
from refboost.edges.terminal import say, say_json
from refboost.edges.traces import write_trace
from refboost.values.settings import Settings


def main(arguments: Namespace) -> int:
    if arguments.trace is not None:
        check_output(arguments.trace, filter(None, [arguments.data, arguments.test]))
    loaded = load(arguments, arguments.test, exact=arguments.exact)
    data = loaded.data
    say(*loaded.description, "", file=sys.stderr)

    algorithm = ALGORITHMS[
        arguments.algorithm or ("samme" if len(data.classes) > 2 else "adaboost")
    ]
    settings = Settings(arguments.learning_rate, arguments.exact)
    stages = algorithm.run_with(data, settings, arguments.learner, arguments.seed)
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
