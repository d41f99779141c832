"""What a view needs from its application."""

from flask import Flask, current_app

from ..store.database import Database


def attach(app: Flask, database: Database) -> None:
    app.extensions["database"] = database


def database() -> Database:
    attached: Database = current_app.extensions["database"]
    return attached
