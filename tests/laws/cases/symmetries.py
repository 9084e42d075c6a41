from hypothesis import strategies as st

from refboost import laws
from tests.laws import faults
from tests.laws.case import case

CASES = [
    case(laws.row_order, faults.favours_late_rows),
    case(laws.label_swap, faults.favours_the_second_class),
    case(laws.weight_scale, faults.smooths_the_starting_weights),
    case(laws.repeated_rows, faults.ignores_the_starting_weights),
    case(laws.monotone_features, faults.bins_the_features, learners=st.none()),
]
