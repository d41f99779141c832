"""Small studies for tests, and reading their exports."""

import csv
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from daxlab.export import export_study
from daxlab.store.database import open_database
from daxlab.studies import load_study

HEADER = 'title = "A test"\nconsent = "You may take part."\n'
READING = '[[block]]\nkind = "instructions"\ntext = "# Welcome"\n'
BETS = '[[block]]\nkind = "betting"\n'
QUIZ = """
[[block]]
kind = "quiz"
questions = [{ prompt = "May you take notes?", options = ["No", "Yes"], answer = "No" }]
"""
COMMENTS = """
[[block]]
kind = "questionnaire"
questions.comments = { prompt = "Comments?", type = "text" }
"""


def learning(settings="", conditions=("small",)):
    """Six trials of two pairs, then six test trials, in each condition."""
    design = "{ pairs = 6, frequency = 2, pairs_per_trial = 2 }"
    tables = "".join(f"conditions.{name} = {design}\n" for name in conditions)
    return f'[[block]]\nkind = "word-learning"\n{settings}\n{tables}'


def write_study(folder, *parts, name="tiny"):
    """Top-level keys and tables come before any block."""
    path = Path(folder, f"{name}.toml")
    path.write_text(HEADER + "\n".join(parts), encoding="utf-8")
    return path


@cache
def study_from(*parts, name="tiny"):
    with TemporaryDirectory() as folder:
        return load_study(str(write_study(folder, *parts, name=name)))


bundled = cache(load_study)


def read_tables(folder):
    tables = {}
    for path in Path(folder).glob("*.csv"):
        with path.open(encoding="utf-8", newline="") as stream:
            tables[path.stem] = list(csv.DictReader(stream))
    return tables


def exported(name="tiny", modes=("live", "test", "simulated"), **options):
    """Each table of the export, as a list of rows."""
    database = open_database()
    with TemporaryDirectory() as folder:
        export_study(database, name, Path(folder), modes, **options)
        database.close()
        return read_tables(folder)
