"""What every console template can use."""

import secrets
from datetime import UTC, datetime
from typing import Any

from flask import g
from flask_login import current_user
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from ...store.console.payments import money
from ...wording import count
from .messages import for_the_console

STATES = {
    "finished": "Finished",
    "in-progress": "In progress",
    "dropped-out": "Dropped out",
    "excluded": "Excluded",
    "failed-checks": "Failed checks",
    "incompatible-device": "Unsuitable device",
}
FLAGS = {
    "automation": "The browser said that it was automated.",
    "pasted": "An answer was pasted in.",
    "fast-choices": "Most choices came faster than a word can be heard and found.",
    "impossibly-fast": "The run took less time than its training lasts.",
    "several-devices": "More than one browser opened the run.",
    "resumed-by-id": "Another browser resumed the run, with the recruiter's id alone.",
    "asked-to-withdraw": "Someone with this person's id asked for their data to be deleted.",
}


def page_values() -> dict[str, Any]:
    return {"me": current_user, "opened": g.get("opened"), "STATES": STATES, "FLAGS": FLAGS}


def when(ms: int) -> Markup:
    """In UTC, which the page's script turns into the reader's own time."""
    moment = datetime.fromtimestamp(ms // 1000, UTC)
    return Markup('<time datetime="{}">{:%d %b %Y, %H:%M} UTC</time>').format(moment.isoformat(), moment)


def figure(number: float | None, decimals: int = 0) -> str:
    return "\N{EN DASH}" if number is None else f"{number:,.{decimals}f}"


def with_code(text: str) -> Markup:
    """Markdown's backquotes become code."""
    parts = enumerate(text.split("`"))
    return Markup().join(
        Markup("<code>{}</code>").format(part) if place % 2 else part for place, part in parts
    )


FILTERS = {
    "with_code": with_code,
    "when": when,
    "figure": figure,
    "money": money,
    # Unlike `tojson`, it keeps the order of keys.
    "ordered_json": htmlsafe_json_dumps,
    "counted": count,
    "for_the_console": for_the_console,
}
# Error pages need these too, even where no page of the console matches the address.
GLOBALS = {"current_user": current_user, "form_key": secrets.token_urlsafe}
