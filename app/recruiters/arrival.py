"""The mechanism that every recruiter shares."""

import re
from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Literal, NamedTuple
from urllib.parse import urlencode

from ..errors import InputError
from ..settings import Settings

Outcome = Literal["completed", "no-consent", "screened-out", "failed-checks", "incompatible-device"]


class LinkError(InputError):
    """The link that a participant followed is malformed."""


class Arrival(NamedTuple):
    """Who arrived. `parameters` are the recruiter's own, and stay out of every export unless asked for.

    A `preview` is the recruiter's own try-out of the link. One with no `person` may look but not start.
    """

    recruiter: str
    person: str | None
    parameters: dict[str, str]
    preview: bool = False


class Exit(NamedTuple):
    """A link to follow, or a form to post if there are `fields`, and a code to copy.

    It `earns` if payment or credit depends on using it.
    """

    url: str | None = None
    fields: dict[str, str] | None = None
    code: str | None = None
    return_task: bool = False
    earns: bool = False


class Recruiter(Settings):
    title: ClassVar[str]
    # The parameters of the link, each with what the researcher pastes for it. The first names the person.
    parameters: ClassVar[Mapping[str, str]]
    submission_parameter: ClassVar[str] = ""
    project_parameter: ClassVar[str] = ""
    # What a line of a payment list starts with. `code` is the run's own completion code.
    listed_by: ClassVar[tuple[str, ...]]
    # Whether one payment list may name people from only one of the recruiter's projects.
    pays_by_project: ClassVar[bool] = False
    # The most lines that the recruiter takes in one list, by its kind.
    most_listed: ClassVar[Mapping[str, int]] = {}
    # Parameters of which any one shows that a link is this recruiter's.
    telltales: ClassVar[tuple[str, ...]] = ()
    # Whether the consent page asks for the person's id when the link has none.
    asks_for_id: ClassVar[bool] = False

    def person_parameter(self) -> str:
        return next(iter(self.parameters))

    def link(self, entry_url: str) -> str:
        """What the researcher gives the recruiter."""
        placeholders = {name: value for name, value in self.parameters.items() if value}
        return f"{entry_url}?{urlencode(placeholders, safe='{}%')}" if placeholders else entry_url

    def arrival(self, name: str, query: Mapping[str, str]) -> Arrival:
        """`query` has its names in lower case."""
        values = {key: query[key.lower()].strip() for key in self.parameters if key.lower() in query}
        for key, value in values.items():
            _check_value(key, value)
        person_key = self.person_parameter()
        if person_key not in values and not self.asks_for_id:
            raise LinkError(f"The link lacks {person_key}. Please open the study from {self.title} again.")
        return Arrival(name, values.get(person_key), values)

    def is_another_project(self, earlier: Mapping[str, str], later: Mapping[str, str]) -> bool:
        """Whether two links' parameters are from different projects at the recruiter."""
        project = later.get(self.project_parameter)
        return project is not None and project != earlier.get(self.project_parameter)

    @abstractmethod
    def exit(self, outcome: Outcome, arrival: Arrival, own_code: str | None, shared_code: str) -> Exit:
        """`own_code` is a finished run's, if shown. `shared_code` is the study's for this outcome."""


def _check_value(key: str, value: str) -> None:
    if not value or re.search(r"[{}%$\[\]<>\ufffd]", value):
        raise LinkError(
            f"The link's {key} was not filled in: it is empty or still holds a placeholder. "
            "Please open the study from the site that recruited you."
        )
    if not re.fullmatch(r"[A-Za-z0-9][\w.:/@-]{0,127}", value, re.ASCII):
        raise LinkError(f"{key} may have up to 128 letters, digits, dots, dashes and underscores.")
