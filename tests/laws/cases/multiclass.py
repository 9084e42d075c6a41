from refboost import laws
from refboost.conformance.strategies import contested_samples
from tests.laws import faults
from tests.laws.case import case

CASES = [
    case(
        laws.three_forms_agree,
        faults.doubles_alpha,
        faults.shrinks_the_wrong_rows,
        faults.votes_backwards,
        data=contested_samples(),
    ),
    case(laws.m1_bound, faults.m1_votes_backwards),
    case(laws.samme_bound, faults.samme_votes_backwards, faults.samme_with_the_binary_bound),
]
