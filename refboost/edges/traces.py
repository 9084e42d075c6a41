"""Traces as files."""

import json
from collections import Counter
from os import PathLike
from typing import Any

from refboost.conformance.trace import Trace
from refboost.edges.files import read_bytes, write_whole
from refboost.values.errors import InputError, shown

LARGEST_TRACE = 2**30


def read_trace(path: str | PathLike[str]) -> Trace:
    """Read a trace from a JSON file in UTF-8, UTF-16 or UTF-32."""
    content = read_bytes(path, LARGEST_TRACE)
    try:
        return Trace.from_dict(parse_json(content))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def write_trace(trace: Trace, path: str | PathLike[str]) -> None:
    """Write a trace as strict JSON, whole or not at all."""
    write_whole(path, json.dumps(trace.to_dict(), allow_nan=False) + "\n")


def parse_json(content: bytes) -> Any:
    """Parse JSON, in which `Infinity` and `NaN` may stand as numbers."""
    try:
        return json.loads(content, object_pairs_hook=_object_without_repeats)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise InputError("it is empty") from error
        is_cut = not error.doc[error.pos :].strip() or error.msg.startswith("Unterminated")
        trouble = "the JSON is cut short" if is_cut else f"it is not valid JSON ({error.msg})"
        near = error.doc[max(0, error.pos - 10) : error.pos + 15]
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{trouble} at {place}, near {near!r}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start} is not Unicode text; save JSON as UTF-8") from error
    except RecursionError as error:
        raise InputError("the JSON is nested hundreds of levels deep; a trace needs 5") from error
    except ValueError as error:
        raise InputError("the JSON holds an integer with thousands of digits") from error


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"the field {shown(repeated)} is given twice in one object")
    return record
