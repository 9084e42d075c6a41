"""From the tables that a command line names to datasets."""

import re
from argparse import Namespace
from fractions import Fraction
from typing import Any

import numpy as np
from attrs import frozen

from refboost.edges.tables import Table, read_table
from refboost.values.dataset import Dataset
from refboost.values.errors import InputError, shown

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")


@frozen
class Loaded:
    """The training set, the test set if there is one, and how the files were read."""

    data: Dataset
    test: Dataset | None
    description: tuple[str, ...]


def load(arguments: Namespace, test_path: str | None = None, *, exact: bool = False) -> Loaded:
    options = {name: getattr(arguments, name) for name in ("categorical", "header", "decimal")}
    table = read_table(arguments.data, label=arguments.label, **options)
    features, weights = _parts(table, arguments.weights, exact)
    categorical = [name for name in features if table.kinds[name] == "category"]
    as_integers = all(map(_PLAIN_INTEGER.fullmatch, set(table.labels)))
    data = Dataset.from_arrays(
        features, _labels(table, as_integers), weights, categorical=categorical
    )
    if test_path is None:
        return Loaded(data, None, table.description)

    held_out = read_table(test_path, like=table, **options)
    features, weights = _parts(held_out, arguments.weights, exact)
    test = Dataset.from_features(
        data.schema.encode(features), _labels(held_out, as_integers), weights
    )
    return Loaded(data, test, (*table.description, *_new_labels(held_out, table)))


def _parts(table: Table, weights_name: str | None, exact: bool) -> tuple[dict[str, Any], Any]:
    """The feature columns, and the weights."""
    features = table.features
    weights = None if weights_name is None else _weights(table, weights_name, exact)
    features.pop(weights_name or "", None)
    if not features:
        raise InputError(f"{table.path}: it has no column to predict {table.label!r} from")
    return features, weights


def _weights(table: Table, name: str, exact: bool) -> Any:
    if table.kinds.get(name) != "number":
        numeric = [column for column, kind in table.kinds.items() if kind == "number"]
        raise InputError(f"{table.path}: --weights {name!r} is not among {shown(numeric)}")
    weights = table.columns[name]
    for row in np.flatnonzero(~(weights >= 0)):
        fault = "is missing" if np.isnan(weights[row]) else f"{weights[row]:g} is negative"
        raise InputError(f"{table.path}: line {table.lines[row]}, column {name!r}: weight {fault}")
    # In exact mode, a file's 0.1 is a tenth and not the float nearest to it.
    return [Fraction(repr(weight)) for weight in weights.tolist()] if exact else weights


def _labels(table: Table, as_integers: bool) -> list[Any]:
    """Labels that are all plain integers are ordered and traced as numbers."""
    return [
        int(label) if as_integers and _PLAIN_INTEGER.fullmatch(label) else label
        for label in table.labels
    ]


def _new_labels(test: Table, training: Table) -> list[str]:
    known = set(training.labels)
    new = [label for label in dict.fromkeys(test.labels) if label not in known]
    spellings = {_loosely(label): label for label in known}
    for label in new:
        if _loosely(label) in spellings or len(new) == len(set(test.labels)):
            line = test.lines[list(test.labels).index(label)]
            raise InputError(
                f"{test.path}: line {line}: the label {label!r} is none of the training labels "
                f"{shown(sorted(known))}; spell the labels alike in both files"
            )
    return [f"Test labels that no training row has count as errors: {shown(new)}."] if new else []


def _loosely(label: str) -> str:
    return re.sub(r"[.,]0*$", "", label.casefold().lstrip("+"))
