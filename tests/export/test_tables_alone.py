"""Any one table says enough about each row's run to be analysed without the others."""

import json

from daxlab.export import export_study
from daxlab.store.links import sign_link
from tests.export.sample import open_study, sheets, take_part
from tests.support.studies import BETS, COMMENTS, learning, read_tables
from tests.support.visitor import Visitor

ABOUT = ("mode", "status", "version", "design", "on_offer")


def test_every_row_has_its_runs_mode_status_and_design(database, client, tmp_path):
    open_study(database)
    take_part(client)
    take_part(client, f"/s/tiny?token={sign_link(database, 'tiny', 'simulated')}")
    halfway = Visitor(client).enrol()
    halfway.save(*halfway.events[:8])
    open_study(database, BETS, COMMENTS)
    take_part(client)
    open_study(database, learning(), BETS, COMMENTS.replace("Comments?", "Anything else?"))
    take_part(client)
    open_study(database)

    for out in ("out", "out.xlsx"):
        export_study(database, "tiny", tmp_path / out, ("live", "simulated"), identities=True)
    tables = read_tables(tmp_path / "out")
    runs = {row["participant"]: [row[name] for name in ABOUT] for row in tables["participants"]}
    assert [(mode, status, version, offered) for mode, status, version, _, offered in runs.values()] == [
        ("live", "finished", "1", "1"),
        ("simulated", "finished", "1", "1"),
        ("live", "started", "1", "1"),
        ("live", "finished", "2", "0"),
        ("live", "finished", "3", "1"),
    ]
    book = sheets((tmp_path / "out.xlsx").read_bytes())
    for name in ("training", "responses", "bets", "answers", "identities"):
        expected = [runs[row["participant"]] for row in tables[name]]
        assert tuple(tables[name][0])[-6:] == ("exclusion_reason", *ABOUT)
        assert [[row[column] for column in ABOUT] for row in tables[name]] == expected
        assert [list(map(str, row[-5:])) for row in book[name][1:]] == expected
    assert json.loads((tmp_path / "out/study/history.json").read_text())["current_version"] == 1
