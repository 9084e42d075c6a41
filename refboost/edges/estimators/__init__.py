"""The estimators that `refboost.sklearn` exports."""

from refboost.edges.extras import require

require("sklearn", "sklearn")
