"""Checking other implementations against the specification."""
