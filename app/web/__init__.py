"""The web application. Its views check a request and call `store`, which holds all state.

A participant consents at `entry`, and is sent to their `run`'s page. Its script makes the requests in
`player` and `saves`. It comes from `bundles`, and fetches `stimuli` and a lab's `own_tasks`. `pages` renders
what they see, and `errors` any refusal. Researchers use `console/`.

`context` gives a view the database. `headers`, `throttle`, `logs` and `proxy` look after privacy, load and
caching. `server` runs it all, with gunicorn's `worker`.
"""

from importlib.resources import files

from flask import Flask

from ..store.database import Database
from . import bundles, entry, errors, headers, own_tasks, player, public, run, stimuli
from .console import add_console
from .context import attach
from .logs import keep_logs_private
from .proxy import serve_behind_proxy
from .saves import saving_directly

MOST_REQUEST_BYTES = 2_000_000


def create_app(database: Database) -> Flask:
    app = Flask(
        __name__,
        static_folder=bundles.STATIC,
        static_url_path="/static",
        template_folder=str(files("daxlab.templates")),
    )
    app.config.update(SECRET_KEY=database.secret, MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    attach(app, database)
    for module in (entry, run, player, own_tasks, stimuli, bundles, public, errors, headers):
        app.register_blueprint(module.blueprint)
    add_console(app)
    keep_logs_private(app)
    app.wsgi_app = saving_directly(app.wsgi_app, database)  # type: ignore[method-assign, assignment]
    serve_behind_proxy(app)
    return app
