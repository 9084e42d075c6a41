"""From bytes to records: the encoding, the separator and the quoting."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from attrs import frozen
from charset_normalizer import from_bytes
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from refboost.values.errors import InputError

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_SAMPLE_CHARACTERS = 20_000
# Excel's first line that names the separator, perhaps padded like a row.
_HINT = re.compile(r'"?sep=([\t;,| ])"?\1*$', re.IGNORECASE | re.MULTILINE)
_NOT_A_TABLE = "this is not text in UTF-8, UTF-16 or Windows-1252; save it as CSV in UTF-8"


class Record(NamedTuple):
    """The cells of a row, without their outer spaces, and the line on which it starts."""

    line: int
    cells: list[str]


@frozen
class Source:
    """A file's content, with what is needed to split it into cells."""

    data: bytes
    encoding: str
    separator: str


def encoding_of(data: bytes) -> str:
    # Cells need not look like prose, so the first encoding that decodes the file is taken.
    matches = from_bytes(
        data, cp_isolation=list(ENCODINGS), threshold=float("inf"), preemptive_behaviour=False
    )
    possible = {name for match in matches for name in match.could_be_from_charset}
    encoding = next((name for name in ENCODINGS if name in possible), None)
    if encoding is None:
        raise InputError(_NOT_A_TABLE)
    return encoding


def open_source(data: bytes, encoding: str) -> Source:
    """Find the separator."""
    sample = "".join(map(_shortened, as_text(data, encoding).readlines(_SAMPLE_CHARACTERS)))
    if "\0" in sample:
        raise InputError(_NOT_A_TABLE)
    hint = _HINT.match(sample)
    return Source(data, encoding, hint[1] if hint else _separator(sample))


def records(source: Source) -> Iterator[Record]:
    """Every row that has a filled cell. Lines count from 1."""
    csv.field_size_limit(max(csv.field_size_limit(), len(source.data)))
    raw: list[str] = []

    def remembered() -> Iterator[str]:
        for text in as_text(source.data, source.encoding):
            raw.append(text)
            yield text

    line = 1
    for cells in _reader(remembered(), source.separator, strict=False):
        _check_record("".join(raw), source.separator, line)
        stripped = list(map(str.strip, cells))
        if any(stripped) and not (line == 1 and _HINT.match(raw[0])):
            yield Record(line, stripped)
        line += len(raw)
        raw.clear()


def as_text(data: bytes, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf_8_sig" if encoding == "utf_8" else encoding)


def _shortened(line: str) -> str:
    """The two ends of a very long line, since CleverCSV takes no cell over 131,072 characters."""
    end = _SAMPLE_CHARACTERS
    return line if len(line) <= 4 * end else line[:end] + line[-end:]


def _separator(sample: str) -> str:
    # Spaces that pad another separator, or a line, are no evidence of separating by spaces.
    sample = re.sub(r"(?m)(?:(?<! ) +)?([\t;,|]|^|$) *", r"\1", sample)
    dialects = [SimpleDialect(separator, '"', "") for separator in SEPARATORS]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _reader(lines: Iterator[str], separator: str, *, strict: bool) -> Iterator[list[str]]:
    # R's write.table separates by spaces and writes a quote inside text as \".
    if separator == " ":
        lines = (re.sub(r'\\"(?=.*")', '""', line) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _check_record(raw: str, separator: str, line: int) -> None:
    """A stray quote would swallow the rows below it, so only spaces may follow a closing one."""
    if "\0" in raw:
        raise InputError(f"line {line} holds a zero byte: {_NOT_A_TABLE}")
    if '"' not in raw:
        return
    tidy = re.sub(f'" +(?=[{separator}]|$)', '"', raw)
    try:
        next(_reader(iter([tidy]), separator, strict=True))
    except csv.Error:
        raise InputError(
            f"line {line}, {raw[:40]!r}: a cell opens with a quote but does not end with one; "
            'put the whole cell in quotes, and write a quote inside it as ""'
        ) from None
