"""The command line, file readers and reports: the only layer that touches files."""
