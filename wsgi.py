"""For your own gunicorn command: `gunicorn wsgi:app`, in this folder, where it finds gunicorn.conf.py.

It serves the studies that are already in the database, or the demo if there are none.
"""

from daxlab.store.console.accounts import has_accounts
from daxlab.store.database import open_database
from daxlab.store.studies import add_study, study_names
from daxlab.studies import load_study
from daxlab.web import create_app

database = open_database()
if not study_names(database):
    add_study(database, load_study("demo"))
app = create_app(database)
if not has_accounts(database):
    # No link is printed here, because a server's output is usually kept in a log.
    app.logger.warning("The console has no account yet. `daxlab accounts add NAME` prints a one-time link.")
# With --preload the workers are forked from here, and must not share its connections.
database.close()
