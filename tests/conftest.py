"""Hypothesis is seeded and untimed. `--hypothesis-profile=deep` runs 100 times the examples."""

from hypothesis import HealthCheck, settings

EXAMPLES = 40

settings.register_profile(
    "quick",
    max_examples=EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("deep", settings.get_profile("quick"), max_examples=100 * EXAMPLES)
settings.load_profile("quick")
