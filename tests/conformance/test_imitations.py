"""What each known fault and dialect offers for each specimen, against a recorded copy.

The programs in `tests/zoo` show that the main forms are imitated rightly. These tests only show
that none of the several hundred forms has changed.
"""

import numpy as np
import pytest

from refboost import check
from refboost.conformance import dialects, verdict
from refboost.conformance.compare import compare
from refboost.conformance.diagnosis import CAUSES
from refboost.conformance.final_vote import final_departure
from refboost.conformance.replay import CANNOT_REPLAY
from tests.conformance.specimens import SPECIMENS, compared

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def differences(comparison):
    """An error is listed only if it differs, and a last bit depends on the machine."""
    return [it for it in comparison.differences if it.quantity != "error" or not it.size < 1e-9]


def numbers_of(plain, variant):
    try:
        replay = compare(plain.prepared, variant)
        numbers = [len(differences(replay)) / 4, bool(variant.is_fitted)]
        for each in replay.expected:
            numbers += [each.error, each.alpha, each.weights_gap, each.leaf.gap if each.leaf else 0]
        if variant.final_alphas:
            alphas = replay.prepared.alphas
            numbers += [*variant.final_alphas(alphas, 1 / (1 + np.exp(alphas)))]
            numbers.append(bool(final_departure(replay)))
    except CANNOT_REPLAY:
        return [0]
    return numbers


def checksum(numbers):
    """A smooth one, so that rounding hardly moves it. Huge numbers are mostly rounding."""
    numbers = np.array(numbers, float)
    bounded = np.arctan(np.where(abs(numbers) < 12, numbers, 12))
    return bounded @ np.cos(np.arange(len(numbers)))


def described(offers):
    """Each detail once, and then the number of variants and their checksum for each specimen."""
    offers = {name: variants for name, it in offers.items() if (variants := list(it))}
    yield from dict.fromkeys(each.detail for it in offers.values() for each in it if each.detail)
    for name, variants in offers.items():
        numbers = [n for each in variants for n in numbers_of(compared(name), each)]
        yield f"{name}: {len(variants)}, {checksum(numbers):.7f}"


@pytest.mark.parametrize("cause", CAUSES, ids=lambda it: it.id or "no cause")
def test_fault(cause, says_as_recorded):
    suited = {
        name: plain
        for name in SPECIMENS
        if (plain := compared(name)).departure and cause.applies_to(plain.prepared)
    }
    offers = {
        name: cause.variants(plain)
        for name, plain in suited.items()
        if cause.is_of_final_vote == (plain.departure.round is None)
    }
    signs = {name: cause.sign(plain) for name, plain in suited.items() if cause.sign}
    seen = [f"{name} shows it: {it!r}" for name, it in signs.items() if it is not None]
    says_as_recorded(*described(offers), *seen, tolerance=1e-6)


@pytest.mark.parametrize("kind", dialects._KINDS, ids=lambda it: it.__name__.strip("_"))
def test_dialect(kind, says_as_recorded):
    offers = {name: kind(compared(name)) for name in SPECIMENS}
    says_as_recorded(*described(offers), tolerance=1e-6)


def test_gross_faults(says_as_recorded):
    offers = {name: verdict._gross_faults(compared(name).prepared) for name in SPECIMENS}
    says_as_recorded(*described(offers), tolerance=1e-6)


@pytest.mark.parametrize("name", SPECIMENS)
def test_differences(name, says_as_recorded):
    found = differences(compare(prepared := compared(name).prepared))
    quantities = dict.fromkeys(each.quantity for each in found)
    # The allowances span many orders of magnitude, so it is their logarithms that are summed.
    rooms = np.log10([[it.rounding, it.allowance, it.float32] for it in found]).ravel()
    sizes = checksum([each.size for each in found])
    words = f"{len(found)} of {', '.join(quantities)}: {sizes:.7f}, {checksum(rooms / 9):.7f}"
    says_as_recorded(f"{prepared.algorithm.name}, {words}", tolerance=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("name", SPECIMENS)
def test_verdict(name, says_as_recorded):
    says_as_recorded(check(SPECIMENS[name]()))
