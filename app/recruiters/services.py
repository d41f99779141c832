"""The recruiters, each a declaration over the shared mechanism."""

import re
from collections.abc import Mapping
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import AfterValidator, Field, model_validator

from ..settings import Settings
from .arrival import Arrival, Exit, LinkError, Outcome, Recruiter

PROLIFIC_EXIT = "https://app.prolific.com/submissions/complete"
PROLIFIC_PREVIEW_ID_LENGTH = 12
TURK_HOSTS = ("https://www.mturk.com", "https://workersandbox.mturk.com")
TURK_FRAMES = ("https://worker.mturk.com", *TURK_HOSTS)


def _web_address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+(/\S*)?", url.strip()):
        raise ValueError("Paste the whole address, starting with https://.")
    return url.strip()


WebAddress = Annotated[str, AfterValidator(_web_address)]


class Prolific(Recruiter):
    title = "Prolific"
    parameters = {  # noqa: RUF012
        "PROLIFIC_PID": "{{%PROLIFIC_PID%}}",
        "STUDY_ID": "{{%STUDY_ID%}}",
        "SESSION_ID": "{{%SESSION_ID%}}",
    }
    submission_parameter = "SESSION_ID"
    project_parameter = "STUDY_ID"
    listed_by = ("PROLIFIC_PID",)
    pays_by_project = True
    most_listed = {"approve": 1000, "bonus": 200}  # noqa: RUF012
    telltales = tuple(parameters)

    codes: dict[Outcome, Annotated[str, Field(pattern=r"^[A-Za-z0-9]{1,64}$")]] = {}  # noqa: RUF012
    """Your completion codes for `completed`, `no-consent`, `screened-out`, `failed-checks` and
    `incompatible-device`. For any that you leave out daxlab makes one, which the console shows."""

    def arrival(self, name: str, query: Mapping[str, str]) -> Arrival:
        """A preview is known by its made-up SESSION_ID, which also tells one preview from the next."""
        arrival = super().arrival(name, query)
        ids = (arrival.parameters.get(key, "") for key in self.parameters)
        person_is_real, study_is_real, session_is_real = (
            re.fullmatch("[0-9a-f]{24}", each, re.I) for each in ids
        )
        session = arrival.parameters.get("SESSION_ID", "")
        odd_one_out = person_is_real and study_is_real and session and not session_is_real
        if odd_one_out or (len(session) == PROLIFIC_PREVIEW_ID_LENGTH and session.isalnum()):
            return arrival._replace(person=session, preview=True)
        return arrival

    def exit(self, outcome: Outcome, arrival: Arrival, own_code: str | None, shared_code: str) -> Exit:
        code = self.codes.get(outcome, shared_code)
        return Exit(
            url=f"{PROLIFIC_EXIT}?cc={code}", code=code, earns=outcome in ("completed", "screened-out")
        )


class MechanicalTurk(Recruiter):
    title = "Mechanical Turk"
    parameters = {"workerId": "", "assignmentId": "", "hitId": "", "turkSubmitTo": ""}  # noqa: RUF012
    submission_parameter = "assignmentId"
    project_parameter = "hitId"
    listed_by = ("workerId", "assignmentId", "code")
    telltales = tuple(parameters)
    asks_for_id = True

    def link(self, entry_url: str) -> str:
        return f"{entry_url}?recruiter=mturk"

    def arrival(self, name: str, query: Mapping[str, str]) -> Arrival:
        if query.get("assignmentid") == "ASSIGNMENT_ID_NOT_AVAILABLE":
            return Arrival(name, None, {}, preview=True)
        arrival = super().arrival(name, query)
        if "turkSubmitTo" in arrival.parameters:
            if arrival.parameters["turkSubmitTo"].rstrip("/") not in TURK_HOSTS:
                raise LinkError("The link's turkSubmitTo is not Mechanical Turk or its sandbox.")
            if missing := {"workerId", "assignmentId"} - arrival.parameters.keys():
                raise LinkError(f"The link lacks {min(missing)}. Please accept the HIT and open it again.")
        return arrival._replace(preview="sandbox" in arrival.parameters.get("turkSubmitTo", ""))

    def exit(self, outcome: Outcome, arrival: Arrival, own_code: str | None, shared_code: str) -> Exit:
        if outcome != "completed":
            return Exit(return_task=True)
        if "turkSubmitTo" not in arrival.parameters:
            return Exit(code=own_code, earns=own_code is not None)
        host = TURK_HOSTS["sandbox" in arrival.parameters["turkSubmitTo"]]
        # Mechanical Turk refuses a form that has nothing but the assignment.
        fields = {"assignmentId": arrival.parameters["assignmentId"], "code": own_code or "withheld"}
        return Exit(url=f"{host}/mturk/externalSubmit", fields=fields, earns=True)


class Connect(Recruiter):
    title = "CloudResearch Connect"
    parameters = {"participantId": "", "assignmentId": "", "projectId": ""}  # noqa: RUF012
    submission_parameter = "assignmentId"
    project_parameter = "projectId"
    listed_by = ("participantId",)
    pays_by_project = True
    telltales = ("participantId", "projectId")

    completed: WebAddress
    """The project's completion redirect."""
    screened_out: WebAddress | None = None
    """Its redirect for people who are screened out. Without it they are asked to return the task."""

    def exit(self, outcome: Outcome, arrival: Arrival, own_code: str | None, shared_code: str) -> Exit:
        url = {"completed": self.completed, "screened-out": self.screened_out}.get(outcome)
        return Exit(url=url, return_task=url is None, earns=url is not None)


class Sona(Recruiter):
    title = "SONA"
    parameters = {"survey_code": "%SURVEY_CODE%"}  # noqa: RUF012
    listed_by = ("survey_code",)
    telltales = tuple(parameters)

    credit_url: WebAddress
    """The study's client-side completion URL, as SONA shows it."""

    def arrival(self, name: str, query: Mapping[str, str]) -> Arrival:
        arrival = super().arrival(name, query)
        if not re.fullmatch(r"\d{2,7}", arrival.person or ""):
            raise LinkError("The link's survey_code should be 2 to 7 digits. Please open it from SONA again.")
        return arrival

    def exit(self, outcome: Outcome, arrival: Arrival, own_code: str | None, shared_code: str) -> Exit:
        url = urlsplit(self.credit_url)
        if outcome != "completed":
            return Exit(url=f"{url.scheme}://{url.netloc}/")
        query = {**dict(parse_qsl(url.query)), **arrival.parameters}
        return Exit(url=url._replace(query=urlencode(query)).geturl(), earns=True)


class PlainLink(Recruiter):
    title = "Plain link"
    parameters = {"id": ""}  # noqa: RUF012
    listed_by = ("id", "code")

    admit: bool = True
    """Whether people who come from no recruiter may take part. Without it, only if the study file names no
    recruiter."""

    def arrival(self, name: str, query: Mapping[str, str]) -> Arrival:
        return super().arrival(name, query) if "id" in query else Arrival(name, None, {})

    def exit(self, outcome: Outcome, arrival: Arrival, own_code: str | None, shared_code: str) -> Exit:
        return Exit(code=own_code)


# Connect comes before Mechanical Turk, whose `assignmentId` its links also have.
RECRUITERS: dict[str, type[Recruiter]] = {
    "prolific": Prolific,
    "connect": Connect,
    "mturk": MechanicalTurk,
    "sona": Sona,
    "link": PlainLink,
}


class Recruiters(Settings):
    prolific: Prolific = Prolific()
    """Prolific, which needs no settings."""
    connect: Connect | None = None
    """CloudResearch Connect."""
    mturk: MechanicalTurk = MechanicalTurk()
    """Mechanical Turk, which has closed. Its links still work, and it has no settings."""
    sona: Sona | None = None
    """A SONA participant pool."""
    link: PlainLink = PlainLink()
    """The study's address by itself, or with `?id=` and an id of your own."""

    @model_validator(mode="before")
    @classmethod
    def _close_the_plain_link(cls, table: Any) -> Any:
        """Or anyone who drops a link's parameters could take part again, and count towards the sample."""
        if isinstance(table, dict) and table and "link" not in table:
            return {**table, "link": {"admit": False}}
        return table

    def in_use(self) -> dict[str, Recruiter]:
        return {name: recruiter for name, recruiter in self if recruiter}

    def arrival(self, query: Mapping[str, str]) -> Arrival:
        """Raises LinkError unless this is a whole link from a recruiter that the study is set up for."""
        query = {key.lower(): value for key, value in query.items()}
        found = (name for name, kind in RECRUITERS.items() if query.keys() & map(str.lower, kind.telltales))
        name = next(found, query.get("recruiter", "link"))
        if name not in self.in_use():
            raise LinkError(f"This study is not set up for '{name[:40]}'. Please tell the researcher.")
        return self.in_use()[name].arrival(name, query)
