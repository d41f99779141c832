"""The examples in the manual's page on architecture."""

import re
from pathlib import Path


def manuals_file(path):
    """The code that the manual gives for this file."""
    manual = (Path(__file__).parents[2] / "docs/architecture.md").read_text(encoding="utf-8")
    return re.search(rf"^`{re.escape(path)}`:\n\n```\w+\n(.*?)```", manual, re.M | re.S)[1]
