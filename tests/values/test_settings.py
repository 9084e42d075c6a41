"""Declaring a setting, and what each declaration accepts."""

import pytest
from attrs import field, make_class

from refboost import InputError, Settings
from refboost.values.options import choices_of, one_of, own_names, usual_values, within


def declared():
    fields = {
        "colour": field(default="red", **one_of("red", "blue", help="its colour")),
        "size": field(default=1, **within(1, 2, "its size", usual=(1, 1.5))),
        "requested_rounds": field(default=3),
    }
    return make_class("Mine", fields, bases=(Settings,), frozen=True)


def test_a_declaration_lists_its_values_and_its_help():
    kind = declared()
    assert own_names(kind) == ["colour", "size"]
    assert choices_of(kind) == {"colour": ("red", "blue")}
    assert usual_values(kind) == {"colour": ("red", "blue"), "size": (1, 1.5)}
    assert [it.metadata["help"] for it in kind.__attrs_attrs__[3:5]] == ["its colour", "its size"]
    assert kind(colour="blue", size=2, bit_budget=1, exact=True, learning_rate=10).size == 2


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"colour": "green"}, "colour 'green' is not one of red, blue"),
        ({"colour": ["red"]}, "colour ['red'] is not one of red, blue"),
        *[
            ({"size": it}, f"size must be a number from 1 to 2, not {it!r}")
            for it in (0, 3, True, "1")
        ],
        ({"bit_budget": 0}, "bit_budget must be a whole number, 1 or more, not 0"),
        (
            {"exact": True, "learning_rate": 11},
            "exact mode needs a whole learning_rate up to 10, not 11: a fractional power makes "
            "the weights irrational",
        ),
    ],
)
def test_a_value_outside_a_declaration_is_refused(given, message):
    with pytest.raises(InputError) as caught:
        declared()(**given)
    assert str(caught.value) == message


def test_a_learning_rate_is_refused_where_every_vote_is_equal():
    with pytest.raises(InputError, match=r" every member has one vote$"):
        Settings(learning_rate=0.5).require_rate_one()
