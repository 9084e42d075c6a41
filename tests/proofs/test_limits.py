"""The examples in proofs_notes/symmetries.md that show where a law ends."""

from refboost import Dataset, adaboost


def test_label_swap_needs_its_hypothesis():
    def missed(labels):
        data = Dataset.from_arrays([[0], [1], [None], [None]], list(labels))
        return (adaboost.fit(data, 1, exact=True).predict(data.features) != data.labels).tolist()

    assert missed("abab") == [False, False, False, True]
    assert missed("baba") == [False, False, True, False]


def test_an_increasing_map_can_move_a_new_row():
    def said(increasing):
        data = Dataset.from_arrays([[increasing(1)], [increasing(7)]], ["low", "high"])
        return adaboost.fit(data).predict([[increasing(x)] for x in (1, 4.5, 7)]).tolist()

    assert said(float) == ["low", "high", "high"]
    assert said(lambda x: x * x) == ["low", "low", "high"]
