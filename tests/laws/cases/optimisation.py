from refboost import laws
from refboost.conformance.strategies import contested_samples
from tests.laws import faults
from tests.laws.case import RATE_ONE, case

CASES = [
    case(
        laws.alpha_minimises_z,
        faults.doubles_alpha,
        faults.alpha_in_single_precision,
        settings=RATE_ONE,
    ),
    case(laws.steepest_coordinate, faults.searches_one_column, faults.forgets_earlier_weights),
    case(
        laws.minimiser_half_log_odds,
        faults.doubles_alpha,
        faults.z_without_the_two,
        data=contested_samples(),
    ),
]
