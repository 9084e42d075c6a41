"""On held-out rows of data that no one part fits. Run with -s for the manual's figures."""

from functools import partial

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from refboost import Dataset, cascade, mixture, voting
from refboost.combining.voters import misclassified

SEEDS = range(5)


def crossed(random, rows):
    table = random.uniform(-1, 1, (rows, 2))
    return Dataset.from_arrays(table, table[:, 0] * table[:, 1] > 0)


def folded(random, rows):
    table = random.uniform(-1, 1, (rows, 2))
    return Dataset.from_arrays(table, abs(table.sum(axis=1)) + random.normal(0, 0.1, rows))


def three_clouds(random, rows):
    """Clouds at -1, 0 and 1 in 16 columns. In the middle one, a 17th column's size decides."""
    cloud, table = random.integers(-1, 2, rows), random.normal(size=(rows, 17))
    table[:, :16] += cloud[:, None]
    return Dataset.from_arrays(table, np.where(cloud, cloud > 0, abs(table[:, 16]) > 0.67))


def nearly_linear(random, rows):
    """The sign of a sum of eight columns; but where that sum is near 0, the sign of a ninth."""
    table = random.normal(size=(rows, 9))
    total = table[:, :8].sum(axis=1)
    return Dataset.from_arrays(table, np.where(abs(total) < 1.2, table[:, 8], total) > 0)


def mixture_and_parts(data, seed, numeric):
    model = mixture.fit(data, 2, 30, numeric=numeric, seed=seed)
    alone = mixture.fit(data, 1, 30, numeric=numeric, attempts=1)
    return model, [model.expert(0), model.expert(1)], [alone]


def cascade_and_parts(data, seed):
    learners = [LogisticRegression(), "tree"]
    model = cascade.fit(data, learners, seed=seed)
    alone = [voting.train(each, data, seed) for each in learners]
    return model, [stage.member.model for stage in model.stages], alone


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "rows", "fit"),
    [
        (crossed, 400, partial(mixture_and_parts, numeric=False)),
        (folded, 400, partial(mixture_and_parts, numeric=True)),
        (three_clouds, 1000, cascade_and_parts),
    ],
)
def test_the_whole_beats_every_part_on_every_seed(problem, rows, fit):
    whole, best_part = held_out_errors(problem, rows, fit)
    assert (whole < best_part).all()


def test_a_cascade_can_lose_to_a_first_stage_that_nearly_fits():
    whole, best_part = held_out_errors(nearly_linear, 1000, cascade_and_parts)
    assert (whole > best_part).all()


def held_out_errors(problem, rows, fit):
    errors = []
    for seed in SEEDS:
        random = np.random.default_rng(seed)
        data, held_out = problem(random, rows), problem(random, 2000)
        model, parts, alone = fit(data, seed)
        errors.append(
            [min(error(it, held_out) for it in group) for group in ([model], parts, alone)]
        )
    whole, *others = columns = np.array(errors).T
    print(problem.__name__, *(f"{it.mean():.3f} ± {it.std(ddof=1):.3f} |" for it in columns))
    return whole, np.min(others, axis=0)


def error(model, data):
    if hasattr(model, "error"):
        return model.error(data)
    return misclassified(model.predict(data.features), data)
