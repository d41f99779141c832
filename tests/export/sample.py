"""Runs to export."""

import csv
import io
import re

from openpyxl import load_workbook

from daxlab.store.studies import add_study
from tests.support.studies import BETS, COMMENTS, learning, study_from
from tests.support.visitor import Visitor

PARTS = (learning(), BETS, COMMENTS)
PROLIFIC = "/s/tiny?PROLIFIC_PID=person0001&STUDY_ID=project0001&SESSION_ID=session0001"


def open_study(database, *parts, name="tiny"):
    return add_study(database, study_from(*(parts or PARTS), name=name))


def take_part(client, link="/s/tiny", comment="Fine"):
    """The study must end with COMMENTS."""
    visitor = Visitor(client, link).enrol()
    visitor.events[-1]["data"]["answers"]["comments"] = comment
    visitor.finish()
    return visitor


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode(), newline="")))


def sheets(content):
    """Each sheet's rows of cells. openpyxl leaves the format's own _xHHHH_ escapes for us to undo."""
    book = load_workbook(io.BytesIO(content))

    def value(cell):
        assert cell.data_type != "f", f"{cell.value} is a formula"
        if not isinstance(cell.value, str):
            return cell.value
        return re.sub("_x([0-9A-Fa-f]{4})_", lambda escape: chr(int(escape[1], 16)), cell.value)

    return {sheet.title: [list(map(value, row)) for row in sheet.iter_rows()] for sheet in book}


def column(rows, name):
    return [row[rows[0].index(name)] for row in rows[1:]]
