"""What a command printed, for someone who has neither a command line nor the server's files."""

import re
from importlib.resources import files

from ...materials import BUNDLED
from ...store.scratch import PREFIX
from ..context import database

# No study can have this name. Beside the command, an upload could be taken for the file of the study named.
UPLOADS = "+upload/"

_SCRATCH = re.compile(rf"""[^\s'"(]*{PREFIX}\w+[/\\]files[/\\]?(tmp\w+[/\\])?|{re.escape(UPLOADS)}""")
# A flag that is quoted, or inside a word, is the user's own text.
_FLAG = re.compile(r"(?:^|[\s`(])--[a-z]")
_SENTENCE_ENDS = re.compile(r"(?<=[.?]) ")


def for_the_console(message: str) -> str:
    """Without the server's paths, and without advice that only a command line can follow."""
    message = _SCRATCH.sub("", message).replace(f"{BUNDLED}/", "bundled:")
    message = message.replace(str(files("daxlab")), "daxlab").replace(f" at {database().place}", "")
    return "\n".join(map(_without_flags, message.splitlines()))


def _without_flags(line: str) -> str:
    """The first clause says what is wrong, and always stays."""
    kept: list[str] = []
    for sentence in _SENTENCE_ENDS.split(line):
        clauses = sentence.split("; ")
        usable = [each for each in clauses if not _FLAG.search(each)] or ([] if kept else clauses[:1])
        if usable:
            kept.append("; ".join(usable) + ("" if usable[-1] == clauses[-1] else "."))
    return " ".join(kept)
