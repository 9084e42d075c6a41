"""refboost, the executable specification of boosting. Start reading at `algorithms/adaboost.py`."""

from refboost.algorithms import adaboost, m1, samme
from refboost.algorithms.loop import Stage
from refboost.algorithms.settings import Settings
from refboost.learners.stump import Stump, StumpLearner
from refboost.values.dataset import Dataset
from refboost.values.distribution import Distribution
from refboost.values.ensemble import Classifier, Ensemble
from refboost.values.errors import InputError
from refboost.values.hypothesis import Hypothesis, Learner
from refboost.values.rounds import Reason, Round, Stop

__all__ = [
    "Classifier",
    "Dataset",
    "Distribution",
    "Ensemble",
    "Hypothesis",
    "InputError",
    "Learner",
    "Reason",
    "Round",
    "Settings",
    "Stage",
    "Stop",
    "Stump",
    "StumpLearner",
    "adaboost",
    "m1",
    "samme",
]
