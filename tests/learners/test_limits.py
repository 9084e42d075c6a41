"""A table that is just at a stated limit is taken, and one that is just past it is refused."""

import numpy as np
import pytest
from scipy import sparse

from refboost import Dataset, InputError, glmboost, mixture, samme

WORDS = Dataset.from_arrays({"a": list("xxyyzz"), "b": list("uvuvuv")}, [0, 0, 0, 1, 1, 1])

LIMITS = {
    "learners.fisher.MOST_INDICATORS": (30, lambda: samme.fit(WORDS, 1, learner="fisher")),
    "learners.componentwise._MOST_CELLS": (30, lambda: glmboost.fit(WORDS, 1)),
    "combining.linear.MOST_INDICATORS": (30, lambda: mixture.start(WORDS)),
    "combining.linear.MOST_INPUTS": (5, lambda: mixture.start(WORDS)),
    "data.sparse.MOST_DENSE_CELLS": (
        36,
        lambda: Dataset.from_arrays(sparse.csr_array(np.eye(6)), WORDS.labels).features.values,
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_refusal_begins_just_past_the_limit_and_states_it(name, monkeypatch):
    size, job = LIMITS[name]
    monkeypatch.setattr(f"refboost.{name}", size)
    job()
    monkeypatch.setattr(f"refboost.{name}", size - 1)
    with pytest.raises(InputError, match=rf"\b{size - 1}\b"):
        job()
