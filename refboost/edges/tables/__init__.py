"""Tables as people save them: read rightly, or refused by line, value and fix."""

from refboost.edges.tables.reader import SIZE_LIMIT, read_table
from refboost.edges.tables.table import Kind, Table

__all__ = ["SIZE_LIMIT", "Kind", "Table", "read_table"]
