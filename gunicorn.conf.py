"""gunicorn reads this file by itself, so that `gunicorn wsgi:app` has the settings of `daxlab serve`."""

from daxlab.web.server import GUNICORN_SETTINGS, allow_many_connections

globals().update(GUNICORN_SETTINGS)
allow_many_connections()
