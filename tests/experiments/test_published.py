import numpy as np

from refboost import adaboost
from tests.experiments.__main__ import main
from tests.experiments.synthetic import long_servedio_problem
from tests.experiments.table_1996 import cross_validated

APART = "x,z,class\n" + "".join(f"{i % 2 * 9 + i / 100},1,{i % 2}\n" for i in range(20))
STORIES = "text,class\n" + "corn is dear,1\nrates are high,0\n" * 3
QUERIES = "1 qid:1 1:2\n0 qid:1 1:1\n0 qid:2 1:1\n"


def test_quick_mode_scores_easy_data_perfectly(tmp_path, capsys):
    for text, names in {
        APART: ["Sonar.csv", "Glass.csv", "LetterRecognition.csv"],
        STORIES: ["ReutersCorn_train.csv", "ReutersCorn_test.csv"],
        QUERIES: ["rank_train.letor", "rank_test.letor"],
    }.items():
        for name in names:
            (tmp_path / name).write_text(text)
    only = "1996", "1996-bagged", "esl", "letter", "reuters", "ranking", "long-servedio"
    assert main(["published", str(tmp_path), "--quick", "--only", *only]) == 0
    printed = capsys.readouterr().out
    for row in "glass, boosted trees, M1 | 0.0 | 22.7", "F1 | 1.000", "@10 | 1.000", "| 1 of 2":
        assert row in printed
    assert "sonar, bagged trees | 0.0 | 24.3" in printed


def test_an_absent_file_is_named(tmp_path, capsys):
    assert main(["published", str(tmp_path)]) == 2
    assert "Sonar.csv" in capsys.readouterr().err


def test_cross_validation_never_tests_on_a_training_row():
    """Boosting learns alternating labels by heart, and so misjudges a row left out."""

    def fit(data, rounds, seed):
        return adaboost.fit(data, rounds)

    rows = np.arange(10)
    assert cross_validated(fit, rows[:, None], rows % 2, 100, seed=0) == 1


def test_long_and_servedios_rows_are_of_three_kinds():
    data = long_servedio_problem(seed=0, noise=0)
    agrees = data.features.values == data.labels[:, None]
    kinds, counts = np.unique(
        np.stack([agrees[:, :11].sum(axis=1), agrees[:, 11:].sum(axis=1)], axis=1),
        axis=0,
        return_counts=True,
    )
    assert kinds.tolist() == [[5, 6], [11, 0], [11, 10]]
    assert np.allclose(counts / len(data), [0.5, 0.25, 0.25], atol=0.03)
