"""The specification as scikit-learn estimators.

>>> from refboost.sklearn import AdaBoostClassifier
>>> fitted = AdaBoostClassifier().fit([[1], [2], [3], [4]], ["no", "no", "yes", "yes"])
>>> fitted.predict([[0], [9]]).tolist(), fitted.model_
(['no', 'yes'], Classifier(samme, rounds=1, stop=perfect))
"""

from refboost.edges.estimators.bagging import BaggingClassifier, BaggingRegressor
from refboost.edges.estimators.boosting import AdaBoostClassifier, AdaBoostRegressor

__all__ = ["AdaBoostClassifier", "AdaBoostRegressor", "BaggingClassifier", "BaggingRegressor"]
