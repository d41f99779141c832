"""The former name of `study_files`, until its importers have moved."""

from .study_files import BUNDLED as BUNDLED
from .study_files import Computed as Computed
from .study_files import Markdown as Markdown
from .study_files import Media as Media
from .study_files import OrderFile as OrderFile
from .study_files import Pictures as Pictures
from .study_files import Speech as Speech
from .study_files import StoredOrder as StoredOrder
from .study_files import Strings as Strings
from .study_files import StudyFiles
from .study_files import Words as Words
from .study_files import bundled as bundled

Shelf = StudyFiles
