"""A version's predicted results, which a command computes the first time that someone looks."""

from functools import partial

from ...store.console.forecasts import find_or_claim, save_forecast
from ...store.console.tables import Forecast
from ...store.tables import Version
from ..context import database
from .commands import Command


def forecast_of(name: str, version: Version) -> Forecast:
    if found := find_or_claim(database(), version.id):
        return found
    command, save = Command(database()), partial(save_forecast, database(), version.id)
    arguments = ["forecast", "--json", f"--version={version.number}", "--", name]

    def compute() -> None:
        save("done", command.run(arguments).decode())

    command.in_background("forecasts", compute, on_failure=partial(save, "failed"))
    return Forecast(state="running")
