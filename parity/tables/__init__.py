"""Reading tables as R, pandas and spreadsheets save them. What is ambiguous is refused."""

from parity.tables.cells import Cells, read_cells
from parity.tables.contents import read_text
from parity.tables.frames import Table, is_counted
from parity.tables.reading import read_saved, read_table

__all__ = ["Cells", "Table", "is_counted", "read_cells", "read_saved", "read_table", "read_text"]
