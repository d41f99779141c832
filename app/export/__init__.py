"""Stored runs as tidy tables, with their codebook.

`tidy` gives a study's tables, with their columns and rows. `folder`, `psych_ds` and `workbook` are the three
layouts of those. `packing` writes the first two, and `sheet_rows` the third's cells. `destinations` is the
way in: it chooses the layout, and has `earlier` make sure that nothing is lost by replacing what is there.
"""

from .destinations import Layout, export_study
from .tidy import TidyStudy

__all__ = ["Layout", "TidyStudy", "export_study"]
