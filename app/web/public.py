"""The home page, and the server's health."""

from flask import Blueprint, render_template

from .context import database

blueprint = Blueprint("public", __name__)


@blueprint.get("/")
def home() -> str:
    return render_template("home.html")


@blueprint.get("/healthz")
def health() -> dict[str, str]:
    database().check_writable()
    return {"status": "ok"}
