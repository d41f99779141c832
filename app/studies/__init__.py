"""From a study file to a validated study, and from that to a participant's plan."""

from .assignment import assign, describe_cell
from .loading import LoadedStudy, bundled_studies, find_study_file, load_study, study_name
from .plans import draw_plans, read_plans, write_plans
from .shares import Cell
from .stored import as_written, read_study, write_study
from .study import Study
from .summary import Summary, summarise

__all__ = [
    "Cell",
    "LoadedStudy",
    "Study",
    "Summary",
    "as_written",
    "assign",
    "bundled_studies",
    "describe_cell",
    "draw_plans",
    "find_study_file",
    "load_study",
    "read_plans",
    "read_study",
    "study_name",
    "summarise",
    "write_plans",
    "write_study",
]
