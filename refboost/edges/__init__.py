"""The command line, readers, reports and adapters: the only layer that touches users' files."""
