"""A version's predicted results, which a command computes the first time that someone looks."""

from functools import partial

from ...store.console.forecasts import find_or_claim, save_forecast
from ...store.console.tables import Forecast
from ...store.database import Database
from ...store.tables import Version
from ..context import database
from .commands import Command


def forecast_of(name: str, version: Version) -> Forecast:
    if found := find_or_claim(database(), version.id):
        return found
    command = Command(database())
    arguments = ["forecast", "--json", f"--version={version.number}", "--", name]
    work = partial(_compute, database(), version.id, command, arguments)
    command.in_background("forecasts", work, partial(save_forecast, database(), version.id, "failed"))
    return Forecast(state="running")


def _compute(database: Database, version_id: int, command: Command, arguments: list[str]) -> None:
    save_forecast(database, version_id, "done", command.run(arguments).decode())
