"""Owners invite colleagues to a study, change their roles and remove them."""

import secrets
from typing import get_args

import flask
from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...store.console.accounts import add_account, has_account
from ...store.console.members import grant, members_of
from ...store.console.tables import Role
from ..context import database
from .access import STUDY, chosen, explaining, opened, researcher

blueprint = Blueprint("sharing", __name__, url_prefix=f"{STUDY}/people")


def _invitation_from(seed: str) -> str:
    """The seed is stored, for a repeat of the form. The sign-in's secret is not, so neither is the link."""
    return database().keyed_hash("invitation", researcher().id, seed).hex()[:40]


@blueprint.get("")
def people() -> str:
    with database().reading() as session:
        members = members_of(session, opened().stored.id)
    invited, seed = flask.session.pop(f"invited {opened().stored.id}", (None, ""))
    link = url_for("console.signing_in.welcome", token=_invitation_from(seed), _external=True)
    return render_template("console/people.html", members=members, invited=invited, link=invited and link)


@blueprint.post("")
def share() -> ResponseReturnValue:
    name, role = request.form["name"].strip().lower(), chosen("role", (*get_args(Role), "none"))
    with explaining():
        if role != "none" and not has_account(database(), name):
            seed = secrets.token_hex(16)
            add_account(database(), name, _invitation_from(seed))
            flask.session[f"invited {opened().stored.id}"] = name, seed
        grant(database(), name, opened().stored.name, None if role == "none" else role)
        flash(f"{name} no longer sees this study." if role == "none" else f"{name}'s role is now {role}.")
        if role == "none" and name == researcher().name:
            return redirect(url_for("console.studies.home"), 303)
    return redirect(url_for(".people"), 303)
