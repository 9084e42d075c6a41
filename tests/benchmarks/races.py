"""Fitting and predicting from Python. Our times include checking and copying the data."""

from functools import partial
from time import perf_counter

import lightgbm
import numpy as np
import xgboost
from scipy import sparse
from sklearn import ensemble
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import refboost
from refboost import (
    Dataset,
    adaboost,
    bagging,
    gentle,
    logitboost,
    m2,
    mh,
    r2,
    rankboost,
    real,
    samme,
    samme_r,
)
from refboost import sklearn as estimators
from refboost.edges.tables import read_table
from refboost.learners.splits import loops
from tests.benchmarks import problems
from tests.benchmarks.problems import size_of, spheres
from tests.benchmarks.timing import prediction_race, race, row, timed

_LIGHTGBM = {"num_leaves": 2, "num_threads": 1, "verbose": -1}


def ours(algorithm, x, y, rounds, **options):
    return lambda: algorithm.fit(Dataset.from_arrays(x, y), rounds, **options)


def warm_up():
    """Compile every loop, or load it from the cache. `first_call` measures what that costs."""
    loops.steps_left = -1
    x, y = spheres(100, 10, 3)
    for algorithm, labels in (adaboost, y > 0), (samme, y), (samme_r, y), (m2, y), (mh, y), (r2, y):
        ours(algorithm, x, labels, 2)()
    ours(samme, x, y, 2, learner="tree")()


def theirs(kind, x, y, rounds, *learner):
    return {"scikit-learn": lambda: kind(*learner, n_estimators=rounds, random_state=0).fit(x, y)}


def gradient_boosters(x, y, rounds):
    """Stumps, by another algorithm and on binned columns."""
    count = len(set(y))
    light = (
        {"objective": "binary"} if count == 2 else {"objective": "multiclass", "num_class": count}
    )
    extreme = (
        {"objective": "binary:logistic"} if count == 2 else light | {"objective": "multi:softprob"}
    )
    extreme |= {"max_depth": 1, "nthread": 1}
    return {
        "LightGBM": lambda: lightgbm.train(_LIGHTGBM | light, lightgbm.Dataset(x, y), rounds),
        "XGBoost": lambda: xgboost.train(extreme, xgboost.QuantileDMatrix(x, y, nthread=1), rounds),
    }


def fit_and_predict(name, x, rounds, our_fit, peers):
    line, (model, peer, *_) = race(f"{name}, {size_of(x)}", rounds, our_fit, peers)
    yield line
    yield prediction_race(f"{name}, {size_of(x)}", x, model, peer)


def stumps(folder):
    for rows, columns, rounds in (2_000, 10, 400), (20_000, 50, 200), (200_000, 20, 100):
        x, y = spheres(rows, columns)
        peers = theirs(ensemble.AdaBoostClassifier, x, y, rounds) | gradient_boosters(x, y, rounds)
        yield from fit_and_predict("continuous", x, rounds, ours(adaboost, x, y, rounds), peers)


def shapes(folder):
    tables = []
    for rows, rounds in (2_000, 400), (20_000, 200), (200_000, 100):
        x, y = spheres(rows, 20)
        tables.append(("few values", (2 * x).round(), y, rounds))
    x, y = spheres(20_000, 20)
    gaps = np.random.default_rng(1).random(x.shape) < 0.2
    tables += [
        ("a fifth missing", np.where(gaps, np.nan, x), y, 200),
        ("wide", *spheres(500, 2_000), 100),
        ("rugged", *problems.rugged(3_000, 25), 300),
        ("rugged", *problems.rugged(60_000, 35), 150),
        ("long run", *spheres(2_000, 10), 4_000),
    ]
    if folder:
        x, y = problems.public_numbers(folder, "Satellite.csv")
        tables.append(("Satellite, class 1 or not", x, (y == 1) * 1, 200))
        x, y = problems.public_numbers(folder, "LetterRecognition.csv")
        tables.append(("letter, A-M or N-Z", x, (y < 13) * 1, 200))
    for name, x, y, rounds in tables:
        peers = gradient_boosters(x, y, rounds)
        yield race(f"{name}, {size_of(x)}", rounds, ours(adaboost, x, y, rounds), peers)[0]


def classes(folder):
    sizes = (2_000, 10, 200), (20_000, 20, 100), (200_000, 20, 20)
    tables = [("SAMME, 5 classes", *spheres(*size, 5), rounds) for *size, rounds in sizes]
    tables.append(("SAMME, 5 classes, rugged", *problems.rugged(7_000, 15, 5), 100))
    if folder:
        letter = problems.public_numbers(folder, "LetterRecognition.csv", 16_000)
        tables.append(("SAMME, letter", *letter, 100))
    for name, x, y, rounds in tables:
        peers = theirs(ensemble.AdaBoostClassifier, x, y, rounds)
        yield from fit_and_predict(name, x, rounds, ours(samme, x, y, rounds), peers)


def regression(folder):
    for rows, columns, rounds in (2_000, 10, 50), (20_000, 20, 20), (200_000, 20, 5):
        x, y = problems.waves(rows, columns)
        peers = theirs(ensemble.AdaBoostRegressor, x, y, rounds)
        yield from fit_and_predict("R2", x, rounds, ours(r2, x, y, rounds), peers)


def trees(folder):
    tables = [("", *spheres(rows, 10), n) for rows, n in ((2_000, 10), (10_000, 10), (100_000, 3))]
    tables.append((", rugged", *problems.rugged(6_000, 15, 3), 10))
    if folder:
        letter = problems.public_numbers(folder, "LetterRecognition.csv", 16_000)
        tables.append((", letter", *letter, 10))
    for name, x, y, rounds in tables:
        pruned = DecisionTreeClassifier(criterion="entropy", min_weight_fraction_leaf=2 / len(x))
        peers = theirs(ensemble.AdaBoostClassifier, x, y, rounds, pruned)
        boosted = ours(samme, x, y, rounds, learner="tree")
        yield from fit_and_predict(f"boosted trees{name}", x, rounds, boosted, peers)
        peers = theirs(ensemble.BaggingClassifier, x, y, rounds)
        (bagged,) = theirs(estimators.BaggingClassifier, x, y, rounds).values()
        yield from fit_and_predict(f"bagged full trees{name}", x, rounds, bagged, peers)


def text(folder):
    tables = [("Zipf", *problems.documents(rows)) for rows in (500, 5_000, 50_000)]
    for name in ("sms_spam.csv", "ReutersCorn_train.csv") if folder else ():
        columns, y = problems.public(folder, name, text=["text"])
        tables.append((name.removesuffix(".csv"), columns["text"], y))
    for name, documents, y in tables:
        # Both sides start from the same counts of words and pairs of words.
        data = Dataset.from_arrays({"text": documents}, y, text=["text"])
        words = data.features.texts[0][1]
        indices = words.rows.astype(np.int32), words.starts.astype(np.int32)
        counts = sparse.csc_array(
            (words.counts.astype(np.float32), *indices), (len(y), len(words.starts) - 1)
        )
        peers = theirs(ensemble.AdaBoostClassifier, counts, y, 30)
        yield race(
            f"{name}, {size_of(counts)}", 30, lambda data=data: adaboost.fit(data, 30), peers
        )[0]


def sparse_numbers(folder):
    for rows, columns in (5_000, 2_000), (50_000, 20_000):
        x, y = problems.sparse_numbers(rows, columns)
        peers = theirs(ensemble.AdaBoostClassifier, x, y, 50)
        yield from fit_and_predict("sparse", x, 50, ours(adaboost, x, y, 50), peers)


def ranking(folder):
    tables = [("queries of 20", *problems.queries(rows, 20)) for rows in (2_000, 20_000, 200_000)]
    if folder:
        table = read_table(folder / "rank_train.letor")
        x = np.stack([each for key, each in table.features.items() if key != table.query], axis=1)
        groups = np.unique(table.columns[table.query], return_inverse=True)[1]
        order = groups.argsort(kind="stable")
        tables.append(("ranking set", x[order], table.numeric_labels()[order], groups[order]))
    for name, x, y, groups in tables:

        def lambdamart(x=x, y=y, groups=groups):
            data = lightgbm.Dataset(x, y, group=np.bincount(groups))
            return lightgbm.train(_LIGHTGBM | {"objective": "lambdarank"}, data, 100)

        def fit(x=x, y=y, groups=groups):
            return rankboost.fit(rankboost.graded(x, y, groups), 100)

        yield race(f"RankBoost, {name}, {size_of(x)}", 100, fit, {"LightGBM": lambdamart})[0]


def family(folder):
    tables = [("", spheres, *size) for size in ((2_000, 20, 100), (50_000, 20, 50))]
    for shape, make, rows, columns, rounds in (
        *tables,
        (", rugged", problems.rugged, 9_000, 30, 100),
    ):
        for count, algorithms in {
            2: {
                "Real": real,
                "Gentle": gentle,
                "LogitBoost": logitboost,
                "arc-x4": refboost.arc_x4,
            },
            5: {"M2": m2, "MH": mh, "LogitBoost": logitboost, "SAMME.R": samme_r},
        }.items():
            x, y = make(rows, columns, count)
            peers = {name: timed(job)[0] for name, job in gradient_boosters(x, y, rounds).items()}
            for name, algorithm in algorithms.items():
                seconds, model = timed(ours(algorithm, x, y, rounds))
                job = f"{name}, {count} classes{shape}, {size_of(x)}, {len(model.rounds)} rounds"
                yield row(job, seconds, peers)


def scorers(folder):
    for rows in 500, 5_000, 50_000:
        x, y = spheres(rows, 20)
        for name, peer in ("naive-bayes", GaussianNB()), ("fisher", LinearDiscriminantAnalysis()):
            peers = theirs(ensemble.BaggingClassifier, x, y, 10, peer)
            fit = ours(bagging, x, y, 10, learner=name)
            yield race(f"bagged {name}, {size_of(x)}", 10, fit, peers)[0]


def sklearn_interface(folder):
    for rows, rounds in (200, 50), (2_000, 50), (20_000, 20):
        for name, (x, y) in {
            "AdaBoostClassifier": spheres(rows, 10),
            "AdaBoostRegressor": problems.waves(rows, 10),
            "BaggingRegressor": problems.waves(rows, 10),
        }.items():
            count = rounds if "Boost" in name else 10
            (fit,) = theirs(getattr(estimators, name), x, y, count).values()
            peers = theirs(getattr(ensemble, name), x, y, count)
            yield from fit_and_predict(name, x, count, fit, peers)


def threads(folder):
    """The one part that uses two cores, and so is timed by the clock on the wall."""
    x, y = spheres(20_000, 10)
    one, two = (
        timed(partial(estimators.BaggingClassifier(None, 32, n_jobs=jobs).fit, x, y), perf_counter)
        for jobs in (1, 2)
    )
    yield row(f"32 bagged trees on two threads, {size_of(x)}", two[0], {"one thread": one[0]})


PARTS = {
    part.__name__: part
    for part in (
        stumps,
        shapes,
        classes,
        regression,
        trees,
        text,
        sparse_numbers,
        ranking,
        family,
        scorers,
        sklearn_interface,
        threads,
    )
}
