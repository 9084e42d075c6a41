"""The command line: its arguments, and what becomes of errors."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from refboost.algorithms import ALGORITHMS
from refboost.algorithms.loop import DEFAULT_ROUNDS
from refboost.edges.commands import UNUSABLE
from refboost.edges.terminal import say
from refboost.learners.tasks import CLASSIFIERS
from refboost.values.errors import InputError


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_args(argv)
    try:
        # Each command imports only what it needs, which keeps the quick ones quick.
        status: int = import_module(f"refboost.edges.commands.{arguments.name}").main(arguments)
        sys.stdout.flush()
    except InputError as error:
        say(f"refboost {arguments.name}: {error}", file=sys.stderr)
        return UNUSABLE
    except MemoryError:
        say(f"refboost {arguments.name}: the input does not fit in memory", file=sys.stderr)
        return UNUSABLE
    except KeyboardInterrupt:
        say("interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    except BrokenPipeError:  # The reader, such as `head`, has what it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="refboost",
        description="The executable specification of boosting.",
        epilog="Exit status: 0 done or conforms, 1 departs, 2 input that cannot be used.",
    )
    commands = parser.add_subparsers(dest="name", required=True, metavar="COMMAND")
    for add in _example, _fit, _check, _probe, _laws, _exporters:
        add(commands)
    return parser


def _command(commands: Any, name: str, summary: str, example: str) -> argparse.ArgumentParser:
    command: argparse.ArgumentParser = commands.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"Example: refboost {name} {example}",
    )
    command.add_argument("--json", action="store_true", help="print one JSON value, nothing else")
    return command


def _example(commands: Any) -> None:
    _command(commands, "example", "show the ten-point worked example, round by round", "")


def _fit(commands: Any) -> None:
    command = _command(
        commands, "fit", "fit a model to a table", "sonar.csv --rounds 50 --trace run.json"
    )
    command.add_argument("data", metavar="DATA", help="a CSV file")
    add = command.add_argument_group("the run").add_argument
    add(
        "--algorithm",
        choices=ALGORITHMS,
        metavar="A",
        help="%(choices)s (default: adaboost, or samme for more than two classes)",
    )
    add("--learner", choices=CLASSIFIERS, metavar="L", help="%(choices)s (default: stump)")
    add("--rounds", type=int, default=DEFAULT_ROUNDS, metavar="T", help="default: %(default)s")
    add("--learning-rate", type=float, default=1.0, metavar="R", help="multiplies every alpha")
    add("--exact", action="store_true", help="compute with fractions, while they stay short enough")
    add("--seed", type=int, default=0, metavar="S", help="for learners that draw at random")
    _add_table_options(command)
    add = command.add_argument_group("results").add_argument
    add("--test", metavar="DATA", help="also measure the error on this table")
    add("--trace", metavar="OUT", help="write the run as a trace")


def _add_table_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("reading the table").add_argument
    add("--label", metavar="COLUMN", help="the column to predict (default: the last)")
    add("--weights", metavar="COLUMN", help="a column of starting weights")
    add(
        "--categorical",
        action="append",
        default=[],
        metavar="COLUMN",
        help="read this column as categories, though it looks like numbers; may be repeated",
    )
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row is names")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")


def _check(commands: Any) -> None:
    command = _command(
        commands, "check", "check a run of any implementation against the specification", "run.json"
    )
    command.add_argument("trace", metavar="TRACE", help="a JSON file in the trace format")


def _probe(commands: Any) -> None:
    command = _command(
        commands, "probe", "search for a problem that a program gets wrong", "-- Rscript boost.R"
    )
    command.add_argument("command", nargs="+", metavar="COMMAND", help="the program, after --")
    add = command.add_argument_group("the problems").add_argument
    add("--algorithm", metavar="A", help="adaboost (the default), adaboost.m1 or samme")
    add("--seed", type=int, metavar="S", help="default: 0")
    add("--cases", type=int, metavar="N", help="how many to set (default: 400)")
    add("--initial-weights", action="store_true", help="the program supports this field")
    add("--learning-rate", action="store_true", help="the program supports this field")
    add = command.add_argument_group("time, in seconds").add_argument
    add("--budget", type=float, metavar="T", help="for the search (default: 10)")
    add("--timeout", type=float, metavar="T", help="for each answer (default: 5)")
    add("--startup", type=float, metavar="T", help="more for the program to start (default: 10)")
    add = command.add_argument_group("findings").add_argument
    add("--save", metavar="OUT", help="write the result as JSON")
    add("--replay", metavar="FILE", help="try only the problems of a saved result")


def _laws(commands: Any) -> None:
    _command(commands, "laws", "list the theorems, each with its function and its proof", "--json")


def _exporters(commands: Any) -> None:
    summary = "copy out the exporters for other libraries, and example programs for probe"
    command = _command(commands, "exporters", summary, "tools")
    command.add_argument("folder", metavar="FOLDER", help="made if it does not exist")
