"""Say why a trace departs. A cause is named only when a replay with that fault gives the trace."""

from refboost.conformance.diagnosis.causes import CAUSES, Cause
from refboost.conformance.diagnosis.search import Diagnosis, diagnose

__all__ = ["CAUSES", "Cause", "Diagnosis", "diagnose"]
