from hypothesis import strategies as st

from refboost import laws
from refboost.conformance.strategies import contested_samples, learnable_samples
from tests.laws import faults
from tests.laws.case import case

CASES = [
    case(
        laws.margin_bound,
        faults.z_without_the_two,
        faults.votes_backwards,
        data=contested_samples(),
    ),
    case(
        laws.margin_below_edge,
        faults.margins_of_the_sign,
        faults.overstates_the_error,
        data=learnable_samples(),
        learners=st.none(),
        rounds=10,
    ),
]
