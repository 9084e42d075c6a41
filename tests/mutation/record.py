"""A file of the catches so far, from which a run can resume."""

import zlib
from pathlib import Path

from tests.mutation.forks import CAUGHT, ITEMS, SECONDS


class Record:
    """Each line has a mutant's digest, a checksum of the package, and the test that caught it."""

    def __init__(self, path):
        sources = (file.read_bytes() for file in sorted(Path("refboost").rglob("*.py")))
        self.path, self.version = path, f"{zlib.crc32(b''.join(sources)):08x}"
        self.killers, self.standing = {}, set()
        tests = {ITEMS[test].nodeid: test for test in SECONDS}
        for line in path.read_text().splitlines() if path.exists() else ():
            digest, version, test = line.split(" ", 2)
            if test in tests:
                self.killers[digest] = [tests[test]]
                if version == self.version:
                    self.standing.add(digest)

    def add(self, mutant, test, verdict):
        if verdict in CAUGHT.values():
            with self.path.open("a") as file:
                print(mutant.digest, self.version, ITEMS[test].nodeid, file=file)
