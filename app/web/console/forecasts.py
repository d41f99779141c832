"""A version's predicted results, which a command computes the first time that someone looks."""

import threading
from contextlib import closing

from ...errors import InputError
from ...store.console.forecasts import find_or_claim, save_forecast
from ...store.console.tables import Forecast
from ...store.database import Database
from ...store.tables import Version
from ..context import database
from .commands import Command, places


def forecast_of(name: str, version: Version) -> Forecast:
    if found := find_or_claim(database(), version.id):
        return found
    arguments = ["forecast", "--json", f"--version={version.number}", "--", name]
    task = (database(), version.id, Command(database()), arguments, places("forecasts", 1))
    threading.Thread(target=_compute, args=task, daemon=True).start()
    return Forecast(state="running")


def _compute(
    database: Database, version_id: int, command: Command, arguments: list[str], place: threading.Semaphore
) -> None:
    try:
        with place, closing(command):
            output = command.run(arguments)
        save_forecast(database, version_id, "done", output.decode())
    except (InputError, OSError) as error:
        save_forecast(database, version_id, "failed", str(error).replace("\0", ""))
