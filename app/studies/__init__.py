"""From a study file to a validated study, to a participant's plan, and to what their responses come to.

1. `loading` reads the file as a `Study`. `preparation` and `contrast` check it as a whole, and `mistakes`
   says where it is wrong. `stored` writes and reads it for the database.
2. At enrolment, `assignment` picks a cell, within the `shares` of the target sample, and `plans` draws
   the blocks.
3. `scoring` gathers a participant's scored trials. `summary` applies the exclusion rules to them, and
   `breakdowns` averages them in each of the `views` that the console offers, beside a `replication`'s paper.
"""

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
