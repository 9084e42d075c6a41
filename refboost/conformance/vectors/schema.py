"""The JSON Schema of a file of vectors. Its descriptions are the format's documentation."""

from typing import Any

from refboost.conformance.trace import FORMAT as TRACE_FORMAT
from refboost.values.rounds import Reason

FORMAT = "refboost-vectors/1"


def _object(fields: dict[str, Any], optional: tuple[str, ...] = (), **more: Any) -> dict[str, Any]:
    required = [name for name in fields if name not in optional]
    return {"type": "object", "properties": fields, "required": required, **more}


def _list(items: Any, description: str) -> dict[str, Any]:
    return {"type": "array", "items": items, "description": description}


_NUMBER = {"anyOf": [{"type": "number"}, {"enum": ["Infinity", "-Infinity"]}]}
_FRACTION = {"type": "string", "pattern": "^[0-9]+(/[0-9]+)?$"}
_LABELS = _list({"type": ["number", "string"]}, "Labels.")
_PREDICTIONS = _list(
    {"type": ["number", "string", "array"]}, "The hypothesis's output on each row."
)

_ROUND = _object(
    {
        "weights": _list({"type": ["number", "array"]}, "The weights trained on; they sum to 1."),
        "predictions": _PREDICTIONS,
        "error": {"type": "number"},
        "alpha": _NUMBER | {"description": "Yours may be any one positive multiple of these."},
    }
)
_TRACE = _object(
    {
        "format": {"const": TRACE_FORMAT},
        "algorithm": {"type": "string"},
        "labels": {"type": "array"},
        "learning_rate": {"type": "number"},
        "requested_rounds": {"type": "integer"},
        "rounds": _list(_ROUND, "The accepted rounds. Compare floats to a relative 1e-9."),
    },
    description="The inputs and the right run, as a trace. It may have the trace's other fields.",
)
_EXACT = _object(
    {
        "weights": _list(_FRACTION, "The weights trained on."),
        "error": _FRACTION,
        "odds": {
            "anyOf": [_FRACTION, {"type": "null"}],
            "description": "exp(2 alpha) for adaboost, else exp(alpha); null if alpha is infinite.",
        },
    }
)
_ANSWER = {
    "oneOf": [
        _object({"one_of": _LABELS}, description="A class. Where there are several, they tie."),
        _object({"from": _NUMBER, "to": _NUMBER}, description="A number in this range."),
        _object({"all_of": _LABELS, "within": _LABELS}, description="A set between these two."),
    ]
}
_VECTOR = _object(
    {
        "id": {"type": "string"},
        "comment": {"type": "string"},
        "catches": _list({"type": "string"}, "The faults that fail it.") | {"minItems": 1},
        "learner": {
            "enum": ["scripted", "least-error stump"],
            "description": "scripted: feed your program each round's predictions. least-error "
            "stump: let it learn from the features; each round has one best answer.",
        },
        "trace": _TRACE,
        "exact": _list(_EXACT, "The accepted rounds as fractions, where they are rational."),
        "refused": _object(
            {"predictions": _PREDICTIONS, "error": {"type": "number"}},
            description="The hypothesis after the last round, which ends the run and gets no vote.",
        ),
        "stop": {"enum": [str(reason) for reason in Reason]},
        "right_answers": _list(_ANSWER, "Every right answer of the finished model, row by row."),
    },
    optional=("exact", "refused"),
    additionalProperties=False,
)

SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": FORMAT,
    **_object(
        {
            "format": {"const": FORMAT},
            "algorithm": {"type": "string"},
            "vectors": _list(_VECTOR, "The vectors."),
        }
    ),
}
