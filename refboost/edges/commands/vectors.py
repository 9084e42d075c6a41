"""`refboost vectors`."""

import json
from argparse import Namespace

from refboost.conformance.vectors import CATALOGUE, vector_files
from refboost.edges.commands import DONE
from refboost.edges.files import write_folder
from refboost.edges.terminal import say, say_json


def main(arguments: Namespace) -> int:
    files = vector_files(CATALOGUE)
    texts = {
        name: json.dumps(value, indent=1, allow_nan=False) + "\n" for name, value in files.items()
    }
    paths = write_folder(arguments.folder, texts)
    if arguments.json:
        say_json({"files": paths, "vectors": len(CATALOGUE)})
    else:
        say(*paths, f"{len(CATALOGUE)} vectors. schema.json describes each field.")
    return DONE
