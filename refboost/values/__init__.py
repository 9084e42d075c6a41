"""The immutable values that every other layer is written in."""
