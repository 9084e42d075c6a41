import numpy as np
import pytest

from refboost import InputError, check
from refboost.edges.exporters.opencv_trace import opencv_trace
from tests.peers import require
from tests.peers.samples import SAMPLES, WEIGHTS, perfect_rounds


def traced(sample, weights=None, **settings):
    require("cv2")
    import cv2

    features, classes = SAMPLES[sample]
    labels = np.int32(7 - 10 * classes)
    model = cv2.ml.Boost.create()
    for name, value in settings.items():
        getattr(model, f"set{name}")(value)
    given = None if weights is None else np.float32(weights)
    data = cv2.ml.TrainData.create(np.float32(features), 0, labels, sampleWeights=given)
    model.train(data)
    return opencv_trace(model, features, labels, weights)


@pytest.mark.parametrize(
    ("sample", "settings", "first_perfect"),
    [
        ("two", {}, []),
        ("two", {"weights": WEIGHTS}, []),
        ("two", {"Priors": np.array([1.0, 3.0])}, []),
        ("perfect", {}, [1]),
        ("late", {"MaxDepth": 2, "MinSampleCount": 1}, [4]),
        ("xor", {}, []),
    ],
)
def test_discrete_boosting_conforms(sample, settings, first_perfect):
    trace = traced(sample, BoostType=0, **settings)
    assert check(trace)
    assert len(trace.rounds) == 100
    assert perfect_rounds(trace)[:1] == first_perfect


def test_other_algorithms_are_refused():
    with pytest.raises(InputError, match="BOOST_DISCRETE"):
        traced("two")
    with pytest.raises(InputError, match="two classes, not 3"):
        traced("three", BoostType=0)
