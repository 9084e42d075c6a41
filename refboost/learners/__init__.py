"""Weak learners: each turns weighted rows into an immutable hypothesis."""
