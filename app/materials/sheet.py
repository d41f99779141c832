"""One page on which to look at and listen to stimuli."""

from base64 import b64encode
from collections.abc import Iterable
from importlib.resources import files

from jinja2 import Environment

from ..wording import count
from .stimulus import Stimulus


def stimulus_sheet(title: str, stimuli: Iterable[Stimulus]) -> str:
    """Self-contained HTML: it can be mailed, and opens without a server."""
    by_name = sorted(stimuli, key=lambda stimulus: stimulus.name.casefold())
    template = files("daxlab.templates").joinpath("stimulus_sheet.html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        .from_string(template)
        .render(
            title=title,
            sounds=[stimulus for stimulus in by_name if stimulus.media_type.startswith("audio/")],
            pictures=[stimulus for stimulus in by_name if not stimulus.media_type.startswith("audio/")],
            data_url=_data_url,
            count=count,
        )
    )


def _data_url(stimulus: Stimulus) -> str:
    return f"data:{stimulus.media_type};base64,{b64encode(stimulus.content).decode()}"
