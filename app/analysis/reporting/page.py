"""A finished report, and writing it out."""

import html
import re
from base64 import b64encode
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from ...errors import InputError
from ..drawing import rendered
from .parts import Notice, Part, Plot, Section, Table
from .statistics.scores import Row

_OWN_FILE = re.compile(
    r"figure-(accuracy|rounds|learners|trajectories|items|co-occurrences-\d+|bets|choices|factors(-[\w-]+)?"
    r"|encounters|confidence|signatures|favoured)\.(svg|pdf)"
)


def page_path(place: str | PathLike[str]) -> Path:
    """Refuses a name under which the page would overwrite data, or pass for another kind of file."""
    if (path := Path(place)).suffix.lower() not in ("", ".html", ".htm"):
        raise InputError(
            f"The report is a web page, and would overwrite or pass for {path}. Name it FILE.html."
        )
    return path


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    warnings: list[str]
    """What holds for the whole page, such as that its data are simulated."""
    sections: list[Section]

    @property
    def _parts(self) -> list[Part]:
        return [part for section in self.sections for part in section.parts]

    @property
    def tables(self) -> dict[str, list[Row]]:
        """Each table's rows, unrounded, with None for what could not be computed."""
        tables: dict[str, list[Row]] = {}
        for part in self._parts:
            if isinstance(part, Table):
                tables.setdefault(part.key, []).extend(part.plain_rows)
        return tables

    @property
    def figures(self) -> dict[str, Figure]:
        return {part.name: part.figure for part in self._parts if isinstance(part, Plot)}

    @property
    def notices(self) -> list[str]:
        return self.warnings + [part.text for part in self._parts if isinstance(part, Notice)]

    def as_json(self) -> dict[str, Any]:
        return {**self.tables, "notices": self.notices}

    @cached_property
    def _svgs(self) -> dict[str, bytes]:
        return {name: rendered(figure, "svg") for name, figure in self.figures.items()}

    @cached_property
    def html(self) -> str:
        """One page that needs no script and no other file."""
        templates = Environment(
            loader=PackageLoader("daxlab.templates", "report"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters["kind"] = lambda part: type(part).__name__
        images = {name: b64encode(svg).decode() for name, svg in self._svgs.items()}
        return templates.get_template("page.html").render(
            report=self, images=images, version=version("daxlab")
        )

    def _repr_html_(self) -> str:
        """A notebook shows the page in a frame, which keeps their styles apart."""
        return f'<iframe title="Report" srcdoc="{html.escape(self.html)}" width="100%" height="800"></iframe>'

    def save(self, path: str | Path) -> None:
        path, page = page_path(path), self.html.encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(page)

    def save_figures(self, folder: str | Path) -> None:
        """Write `figure-NAME.svg` and `.pdf` for each, in place of an earlier report's."""
        folder = Path(folder)
        for earlier in folder.glob("figure-*"):
            if _OWN_FILE.fullmatch(earlier.name):
                earlier.unlink()
        for name, figure in self.figures.items():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"figure-{name}.svg").write_bytes(self._svgs[name])
            (folder / f"figure-{name}.pdf").write_bytes(rendered(figure, "pdf"))
