"""Experiments on public data: `python -m tests.experiments published DATA_FOLDER`."""

import argparse
import sys
from pathlib import Path

from refboost import InputError
from tests.experiments import published


def main(argv=None):
    parser = argparse.ArgumentParser(prog="python -m tests.experiments")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("published", help="our figures beside the published ones")
    command.set_defaults(run=published.main)
    add = command.add_argument
    add("folder", type=Path, metavar="DATA_FOLDER", help="see docs/experiments.md")
    add("--only", nargs="+", choices=published.EXPERIMENTS, default=list(published.EXPERIMENTS))
    add("--repeats", type=int, default=10, help="cross-validations, or seeds (default: 10)")
    add("--quick", action="store_true", help="two rounds and one repeat, to see that it runs")

    arguments = parser.parse_args(argv)
    try:
        arguments.run(arguments)
    except (InputError, FileNotFoundError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
