import numpy as np
import pytest
from matplotlib.image import imread

from refboost import adaboost
from tests.experiments.__main__ import main
from tests.experiments.claims import CLAIMS, margins
from tests.experiments.claims.problems import PROBLEMS, drawn


@pytest.mark.slow
def test_quick_mode_draws_every_figure_that_needs_no_data(tmp_path, capsys):
    assert main(["claims", "--quick", "--output", str(tmp_path)]) == 0
    assert {path.stem for path in tmp_path.iterdir()} == set(CLAIMS) - {"letter"}
    assert all(imread(path).std() > 0 for path in tmp_path.iterdir())
    printed = capsys.readouterr().out
    assert printed.count("| 0 of 2 ") == len(PROBLEMS)
    assert "letter.png is skipped" in printed


@pytest.mark.slow
def test_quick_mode_leaves_the_manuals_figures_alone(capsys):
    assert main(["claims", "--quick"]) == 2
    assert "--output" in capsys.readouterr().err


@pytest.mark.parametrize("name", PROBLEMS)
def test_noise_flips_only_training_labels(name):
    (train, test), (noisy, same) = drawn(name, 0), drawn(name, 0, noise=0.2)
    assert (train.labels != noisy.labels).mean() == pytest.approx(0.2, abs=0.05)
    assert np.array_equal(train.features.values, noisy.features.values)
    assert np.array_equal(test.labels, same.labels)


def test_the_plotted_margins_are_the_models():
    train, test = drawn("spheres", 0)
    *_, least, mean = margins.curves(train, test, "stump", 20)
    expected = adaboost.fit(train, 20).margins(train.features, train.labels)
    assert [least[-1], mean[-1]] == pytest.approx([expected.min(), expected.mean()])
