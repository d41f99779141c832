"""Each version's predicted results, which one worker has computed and any can show."""

from importlib.metadata import version as installed
from typing import NamedTuple

from pydantic import BaseModel
from sqlalchemy import update

from ...tasks.base import Split
from ..database import Database
from ..tables import now
from .accounts import lock_accounts
from .tables import Forecast, JobState

# After this long, one that failed, or went down with its server, is tried again.
RETRY_MS = 10 * 60_000
_RELEASE = installed("daxlab")


class Predicted(NamedTuple):
    """`level` is a pair's frequency or a child's age."""

    measure: str
    condition: str
    level: int | None
    value: float
    model: str
    split: Split = ()


class Prediction(BaseModel):
    """What `daxlab forecast --json` prints. The `notes` say what it leaves out."""

    means: list[Predicted] = []
    notes: list[str] = []


def _stands(forecast: Forecast) -> bool:
    return forecast.release == _RELEASE and (forecast.state == "done" or forecast.begun_at > now() - RETRY_MS)


def find_or_claim(database: Database, version_id: int) -> Forecast | None:
    """None tells exactly one caller to compute it."""
    with database.reading() as session:
        if (found := session.get(Forecast, version_id)) and _stands(found):
            return found
    with database.writing() as session:
        lock_accounts(session)
        if (found := session.get(Forecast, version_id)) and _stands(found):
            return found
        session.merge(
            Forecast(version_id=version_id, release=_RELEASE, state="running", output="", begun_at=now())
        )
    return None


def save_forecast(database: Database, version_id: int, state: JobState, output: str) -> None:
    with database.transaction() as connection:
        connection.execute(
            update(Forecast).filter_by(version_id=version_id).values(state=state, output=output)
        )


def prediction_in(forecast: Forecast) -> Prediction:
    return Prediction.model_validate_json(forecast.output) if forecast.state == "done" else Prediction()
