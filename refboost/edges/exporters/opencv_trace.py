"""The trace of a fitted OpenCV `ml.Boost`: `check(opencv_trace(model, features, labels))`."""

import json
from importlib import import_module
from typing import Any

import numpy as np

from refboost.conformance.trace import Trace
from refboost.values.errors import InputError, shown


def opencv_trace(model: Any, features: Any, labels: Any, weights: Any = None) -> Trace:
    """Pass the rows that the model was trained on, and their `sampleWeights` if it had any."""
    cv2 = import_module("cv2")
    if not (isinstance(model, cv2.ml.Boost) and model.isTrained() and model.isClassifier()):
        raise InputError(f"{shown(model)} is not a trained OpenCV ml.Boost classifier")
    if model.getBoostType() != cv2.ml.BOOST_DISCRETE:
        raise InputError("the model is not discrete AdaBoost: setBoostType(cv2.ml.BOOST_DISCRETE)")
    table = np.asarray(features, dtype=np.float32)
    if table.ndim != 2 or table.shape[1] != model.getVarCount():
        raise InputError(f"features has shape {table.shape}, not {model.getVarCount()} columns")

    storage = cv2.FileStorage(".json", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    model.write(storage, "model")
    saved = json.loads(storage.releaseAndGetString())["model"]
    if len(saved["class_labels"]) > 2:
        raise InputError(f"ml.Boost votes between two classes, not {len(saved['class_labels'])}")
    labels = np.ravel(labels)
    weights = np.ones(len(labels)) if weights is None else np.ravel(weights)
    if not len(table) == len(labels) == len(weights):
        raise InputError(f"{len(table)} rows have {len(labels)} labels and {len(weights)} weights")
    if (priors := model.getPriors()) is not None:  # They multiply the weights of each class.
        weights = weights * np.where(labels == saved["class_labels"][0], *priors.ravel()[:2])

    def as_round(tree: dict[str, Any]) -> dict[str, Any]:
        # A node's value is alpha times its class, -1 or 1. OpenCV predicts only with whole
        # models, so the tree is loaded as a model of its own, with a vote of 1.
        nodes = [node | {"value": 2.0 * node["norm_class_idx"] - 1} for node in tree["nodes"]]
        text = json.dumps({"model": saved | {"ntrees": 1, "trees": [{"nodes": nodes}]}}, indent=0)
        storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        alone = cv2.ml.Boost.create()
        alone.read(storage.getNode("model"))
        alpha = tree["nodes"][0]["value"] * nodes[0]["value"]
        return {"predictions": _predict(alone, table), "alpha": alpha}

    return Trace.from_dict(
        {
            "algorithm": "adaboost",
            "source": f"OpenCV {cv2.__version__} ml.Boost",
            "requested_rounds": model.getWeakCount(),
            "labels": labels,
            "initial_weights": weights,
            "rounds": [as_round(tree) for tree in saved["trees"]],
            "final_predictions": _predict(model, table),
        }
    )


def _predict(model: Any, table: Any) -> Any:
    return model.predict(table)[1].ravel().astype(int)
