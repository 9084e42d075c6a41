"""`refboost exporters`."""

import os
from argparse import Namespace
from importlib.resources import files
from pathlib import Path

from refboost.edges.commands import DONE
from refboost.edges.files import read_bytes, write_whole
from refboost.edges.terminal import say, say_json
from refboost.values.errors import InputError


def main(arguments: Namespace) -> int:
    folder = Path(arguments.folder)
    copies = {
        folder / each.name: each.read_bytes()
        for each in sorted(files("refboost.edges.exporters").iterdir(), key=lambda each: each.name)
        if each.is_file() and each.name[0].isalpha()
    }
    # All are looked at first, so that a refusal leaves the folder as it was.
    for path, content in copies.items():
        if os.path.lexists(path) and not _holds(path, content):
            raise InputError(f"{path} exists and differs; move it, or choose another folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error
    for path, content in copies.items():
        if not path.exists():
            write_whole(path, content.decode())
    if arguments.json:
        say_json({"files": list(map(str, copies))})
    else:
        say(*copies)
    return DONE


def _holds(path: Path, content: bytes) -> bool:
    size = len(content)
    is_as_long = os.path.isfile(path) and os.path.getsize(path) == size
    return is_as_long and read_bytes(path, size) == content
