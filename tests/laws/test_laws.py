"""For every law: it is never violated, it usually applies, and a wrong implementation breaks it."""

from collections import defaultdict

import pytest
from hypothesis import given, seed, settings

from refboost import laws
from tests.laws.cases import CASES

every_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.law.id)


def every_strategy(field):
    """Each strategy in this field of the cases, with all the laws that share it."""
    sharing = defaultdict(list)
    for case in CASES:
        if not (strategy := getattr(case, field)).is_empty:
            sharing[strategy].append(case.law)
    ids = ["+".join(law.id for law in group) for group in sharing.values()]
    return pytest.mark.parametrize(("subjects", "group"), sharing.items(), ids=ids)


def judged(group, subject):
    """The laws that hold, and not vacuously. None may be violated."""
    outcomes = {law.id: law(subject) for law in group}
    assert {name: str(it) for name, it in outcomes.items() if it.violated} == {}
    return [name for name, it in outcomes.items() if it.checks]


@every_strategy("subjects")
def test_holds_and_mostly_applies(subjects, group):
    """Run with -s to see the shares."""
    telling = []

    @seed(0)
    @given(subjects)
    def never_violated(subject):
        telling.append(judged(group, subject))

    never_violated()
    for law in group:
        count = sum(law.id in each for each in telling)
        print(f"\n{law.id}: holds, not vacuously, in {count} of {len(telling)}")
        assert count > len(telling) / 2, law.id


@pytest.mark.slow
@every_strategy("corners")
def test_is_not_violated_in_the_corners(subjects, group):
    @settings(max_examples=settings().max_examples // 2)
    @given(subjects)
    def never_violated(subject):
        judged(group, subject)

    never_violated()


@every_case
def test_catches_wrong_implementations(case):
    assert case.wrong
    for name, make in case.wrong.items():
        outcome = case.law(make())
        assert outcome.violated, f"{name}: {outcome}"
        assert outcome.witness


def test_laws_and_properties_match():
    ids = [law.id for law in laws.LAWS]
    assert len(set(ids)) == len(ids)
    assert {case.law.id for case in CASES} == set(ids)


@pytest.mark.parametrize("law", laws.LAWS, ids=lambda law: law.id)
def test_is_a_public_documented_function(law):
    name = law.id.replace("-", "_")
    assert getattr(laws, name) is law
    assert law.function == f"refboost.laws.{name}"
    assert law.__doc__ == law.statement != ""
    assert law.algorithms
