"""Test vectors: small runs with every right value, for testing in any language."""

from refboost.conformance.vectors.catalogue import CATALOGUE
from refboost.conformance.vectors.schema import FORMAT, SCHEMA
from refboost.conformance.vectors.solving import Vector, vector_files

__all__ = ["CATALOGUE", "FORMAT", "SCHEMA", "Vector", "vector_files"]
