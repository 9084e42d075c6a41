"""`python -m refboost` is the `refboost` command."""

import sys

from refboost.edges.cli import main

if __name__ == "__main__":
    sys.exit(main())
