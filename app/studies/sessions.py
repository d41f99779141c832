"""A study's sessions after the first: when each opens, and how its participants go back to the recruiter."""

from typing import TYPE_CHECKING

from pydantic import Field

from ..recruiters import Recruiters
from ..settings import SettingError, Settings, under

if TYPE_CHECKING:
    from .study import Study

MOST_SESSIONS = 30
HOUR_MS = 3_600_000


class Session(Settings):
    after_hours: float = Field(default=20, ge=0, le=20_000)
    """It opens this long after the person finishes the session before it."""
    within_hours: float = Field(default=48, gt=0, le=20_000)
    """How long it then stays open. Someone who has begun it can always finish."""
    recruiters: Recruiters = Recruiters()
    """This session's own Prolific codes, Connect addresses or SONA credit address. Without them, daxlab makes
    new Prolific codes, and SONA's address is the study's."""

    def window(self, previous_ended_at: int) -> tuple[int, int]:
        """When it opens and closes, in milliseconds."""
        opens_at = previous_ended_at + round(self.after_hours * HOUR_MS)
        return opens_at, opens_at + round(self.within_hours * HOUR_MS)

    def recruiters_over(self, first: Recruiters) -> Recruiters:
        """The first session's recruiters, with this one's own codes and addresses."""
        own = self.recruiters
        changes = {"prolific": own.prolific, "connect": own.connect, "sona": own.sona or first.sona}
        return first.model_copy(update=changes)


def check_sessions(study: "Study") -> None:
    numbers = set(range(1, len(study.sessions) + 2))
    for number, session in study.sessions.items():
        with under("sessions", str(number)):
            if number not in numbers - {1}:
                raise SettingError("Number the later sessions 2, 3 and so on. The first needs no table.")
            if study.recruiters.connect and not session.recruiters.connect:
                raise SettingError("Give this session's own Connect project, under `connect`.", "recruiters")
            codes = set(session.recruiters.prolific.codes.values())
            if reused := codes & set(study.recruiters.prolific.codes.values()):
                raise SettingError(
                    f"The first session has the code {min(reused)}. Use another.", "recruiters"
                )
    for levels in study.arms():
        used = set()
        for index, block in study.blocks_for(levels):
            used |= (own := block.sessions())
            if unknown := own - numbers:
                fix = f"Add sessions.{min(unknown)} = {{ after_hours = 20, within_hours = 48 }} to the study."
                raise SettingError(f"There is no session {min(unknown)}. {fix}", "block", index)
        if empty := numbers - used:
            whom = f" for participants with {dict(levels)}" if levels else ""
            fix = f"Set session = {min(empty)} on a block or a stage."
            raise SettingError(f"Session {min(empty)} has nothing in it{whom}. {fix}", "sessions")
