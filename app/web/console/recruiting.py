"""Trying a study out, and the links that bring people to it."""

import pkgutil
import secrets
from importlib.resources import files

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...errors import InputError
from ...store.console.lookup import prolific_codes
from ...store.console.progress import count_by_mode, delete_rehearsals
from ...store.links import sign_link
from ..context import database
from .access import STUDY, chosen, explaining, opened, owners_only
from .jobs import start_job

blueprint = Blueprint("recruiting", __name__, url_prefix=STUDY)

MOST_SIMULATED_AT_ONCE = 2000
MOST_SIMULATED = 20_000


def _learners() -> list[str]:
    """The bundled ones, read from their files' names because importing them would load Numba."""
    modules = pkgutil.iter_modules([str(files("daxlab") / "models" / "learners")])
    return sorted(module.name.replace("_", "-") for module in modules if module.name[0] != "_")


@blueprint.get("/links")
@owners_only
def links() -> str:
    study = opened().study
    entry = url_for("entry.enter", name=study.name, _external=True)
    # Mechanical Turk has closed, so it comes last.
    in_use = sorted(study.recruiters.in_use().items(), key=lambda named: named[0] == "mturk")
    codes = prolific_codes(database(), study)
    return render_template("console/links.html", entry=entry, in_use=in_use, codes=codes)


@blueprint.get("/try")
@owners_only
def try_out() -> str:
    with database().reading() as session:
        modes = count_by_mode(session, opened().stored.id)
    token = sign_link(database(), opened().stored.name, "test")
    return render_template(
        "console/try_out.html", token=token, modes=modes, learners=_learners(), most=MOST_SIMULATED_AT_ONCE
    )


@blueprint.post("/simulate")
def simulate() -> ResponseReturnValue:
    stored, learner = opened().stored, chosen("model", ["", *_learners()])
    with explaining():
        if not 1 <= (people := request.form.get("participants", 0, type=int)) <= MOST_SIMULATED_AT_ONCE:
            raise InputError(f"Choose from 1 to {MOST_SIMULATED_AT_ONCE:,} participants.")
        with database().reading() as session:
            if count_by_mode(session, stored.id)["simulated"] + people > MOST_SIMULATED:
                raise InputError(f"A study keeps up to {MOST_SIMULATED:,} simulated runs. Delete them first.")
        # A new seed each time, or a second batch would be copies of the first.
        options = [f"--participants={people}", f"--seed={secrets.randbits(32)}"]
        arguments = ["simulate", stored.name, *options, *([f"--model={learner}"] if learner else [])]
        return start_job("Simulating", arguments, url_for("console.watching.results", mode="simulated"))
    return redirect(url_for(".try_out"), 303)


@blueprint.post("/clear")
def clear() -> ResponseReturnValue:
    mode = chosen("runs", ["test", "simulated"])
    delete_rehearsals(database(), opened().stored.id, mode)
    flash(f"The {mode} runs are deleted.")
    return redirect(url_for(".try_out"), 303)
