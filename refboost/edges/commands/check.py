"""`refboost check`."""

from argparse import Namespace

from refboost.conformance.checking import check
from refboost.edges.commands import DEPARTS, DONE
from refboost.edges.terminal import say, say_json
from refboost.edges.traces import read_trace
from refboost.values.errors import InputError


def main(arguments: Namespace) -> int:
    trace = read_trace(arguments.trace)
    try:
        result = check(trace)
    except InputError as error:
        raise InputError(f"{arguments.trace}: {error}") from error
    if arguments.json:
        say_json(result.to_dict())
    else:
        say(result)
    return DONE if result else DEPARTS
