"""Signing in and out, one-time links, and changing a password."""

import re

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_user

from ...errors import InputError
from ...store.console import accounts
from ...store.console.passes import digest_of, revoke_pass
from ..context import database
from ..throttle import Throttle
from .access import explaining, find_researcher, researcher, safe_to_repeat, signed_out_too

blueprint = Blueprint("signing_in", __name__)

# A class signs in together from one address.
SIGN_INS = Throttle("tries to sign in", 60)


@blueprint.context_processor
def password_limits() -> dict[str, int]:
    return {"shortest": accounts.SHORTEST_PASSWORD, "longest": accounts.LONGEST_PASSWORD}


@blueprint.route("/sign-in", methods=["GET", "POST"])
@signed_out_too
@safe_to_repeat
def sign_in() -> ResponseReturnValue:
    status = 200
    if request.method == "POST":
        SIGN_INS.count()
        try:
            return _begin(accounts.sign_in(database(), request.form["name"], request.form["password"]))
        except InputError as error:
            flash(str(error), "problem")
            status = 429 if isinstance(error, accounts.TooManyTriesError) else 403
    return render_template("console/sign_in.html", anyone=accounts.has_accounts(database())), status


@blueprint.route("/welcome", methods=["GET", "POST"])
@signed_out_too
def welcome() -> ResponseReturnValue:
    secret = request.args.get("token", "")
    try:
        with database().reading() as reading:
            account = accounts.invited_account(reading, secret)
    except accounts.SpentLinkError as error:
        abort(403, str(error))
    if request.method == "POST":
        SIGN_INS.count()
        with explaining():
            name = request.form.get("name", "")
            response = _begin(accounts.accept_invitation(database(), secret, name, _new_password()))
            flash("Your password is saved.")
            return response
    return render_template("console/welcome.html", account=account), 400 if request.form else 200


@blueprint.route("/account", methods=["GET", "POST"])
def account() -> ResponseReturnValue:
    if request.method == "POST":
        SIGN_INS.count()
        with explaining():
            current, new = request.form["current"], _new_password()
            response = _begin(accounts.change_password(database(), researcher().name, current, new))
            flash("Your password is changed, and you are signed out everywhere else.")
            return response
    return render_template("console/account.html"), 400 if request.form else 200


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    revoke_pass(database(), researcher().account_id, digest_of(researcher().id))
    session.clear()
    return redirect(url_for(".sign_in"), 303)


def _new_password() -> str:
    if request.form["password"] != request.form["again"]:
        raise InputError("The two passwords differ. Please type them again.")
    return request.form["password"]


def _begin(secret: str) -> ResponseReturnValue:
    session.clear()
    if signed_in := find_researcher(secret):
        login_user(signed_in)
        # Flask-Login's hash of the visitor's address.
        del session["_id"]
    home, onward = url_for("console.studies.home"), request.args.get("next", "")
    inside = re.fullmatch(rf"{re.escape(home)}(/[\w%][\w%.-]*)+(\?[\w&=%+.-]*)?", onward, re.ASCII)
    return redirect(onward if inside else home, 303)
