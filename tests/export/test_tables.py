"""What the tables hold as studies change and runs end in their different ways."""

import json

import pytest

from daxlab.errors import InputError
from daxlab.export import export_study
from daxlab.store import records
from daxlab.store.endings import erase, set_exclusion
from daxlab.store.links import sign_link
from daxlab.store.studies import add_study
from daxlab.studies import load_study
from tests.export.sample import open_study, take_part
from tests.support.studies import BETS, COMMENTS, exported, learning, read_tables, write_study
from tests.support.visitor import Visitor


def values(rows, *names):
    return list(dict.fromkeys(tuple(row[name] for name in names) for row in rows))


@pytest.mark.parametrize("name", ["participant", "Status", "code", "rt_ms", "excluded"])
def test_no_factor_can_take_the_name_of_a_column(tmp_path, name):
    with pytest.raises(InputError, match="already has a column of this name"):
        load_study(str(write_study(tmp_path, f"between.{name} = ['a']", BETS)))


def test_runs_keep_their_version_when_blocks_and_factors_change(database, client, tmp_path):
    first = write_study(tmp_path, "[between]\nvoice = ['low']\n", learning(), COMMENTS).read_text()
    add_study(database, load_study(str(tmp_path / "tiny.toml")))
    take_part(client)
    under_way = Visitor(client).enrol()
    changed = COMMENTS.replace("Comments?", "Anything else?")
    second = write_study(tmp_path, "[between]\nframing = ['game']\n", BETS, changed).read_text()
    add_study(database, load_study(str(tmp_path / "tiny.toml")))
    under_way.finish()
    take_part(client)

    out = tmp_path / "out"
    export_study(database, "tiny", out)
    tables = read_tables(out)
    people = tables["participants"]
    assert [(row["version"], row["voice"], row["framing"]) for row in people] == [
        ("1", "low", ""),
        ("1", "low", ""),
        ("2", "", "game"),
    ]
    assert people[0]["design"] == people[1]["design"] != people[2]["design"]
    who = [row["participant"] for row in people]
    assert values(tables["responses"], "participant", "voice", "framing") == [(p, "low", "") for p in who[:2]]
    assert values(tables["bets"], "participant", "voice", "framing") == [(who[2], "", "game")]
    assert [(out / f"study/version-{n}/tiny.toml").read_text() for n in (1, 2)] == [first, second]
    assert json.loads((out / "study/version-2/resolved.json").read_text())["between"] == {"framing": ["game"]}
    codebook = (out / "codebook.md").read_text()
    assert "Comments? (text) In version 1." in codebook
    assert "Anything else? (text) In version 2." in codebook
    assert [
        name for rows in tables.values() if rows for name in rows[0] if f"| `{name}` |" not in codebook
    ] == []


def test_a_within_factor_is_a_column_of_its_blocks_rows(database, client):
    design = "pairs = 6, frequency = 2, pairs_per_trial = 2"
    conditions = [f'conditions.{c} = {{ {design}, levels.pace = "{c}-pace" }}' for c in ("a", "b")]
    open_study(database, '[[block]]\nkind = "word-learning"', *conditions, COMMENTS)
    take_part(client)
    tables = exported()
    assert sorted(values(tables["responses"], "condition", "pace")) == [("a", "a-pace"), ("b", "b-pace")]
    assert values(tables["participants"] + tables["answers"], "pace") == [("",)]


def test_exclusions_mark_rows_and_remove_none(database, client):
    open_study(database, '[exclude]\nanswers.comments = ["I cheated"]\n', learning(), BETS, COMMENTS)
    kept, _ = take_part(client), take_part(client, comment="I cheated")
    before, by_rule = exported(), "answered 'I cheated' to comments"
    set_exclusion(database, kept.token, "a pilot")
    for name in ("participants", "training", "responses", "bets", "answers"):
        assert values(before[name], "excluded", "exclusion_reason") == [("0", ""), ("1", by_rule)]
    for name, rows in exported().items():
        marked = {"excluded": "1", "exclusion_reason": "a pilot"}
        assert rows == [row if row["excluded"] == "1" else row | marked for row in before[name]]
    set_exclusion(database, kept.token, "")
    assert exported() == before


def test_one_spoilt_bet_marks_only_its_row(database, client):
    open_study(database, BETS)
    visitor = Visitor(client).enrol()
    second = [event["data"] for event in visitor.events if "bets" in event["data"]][1]
    second["bets"] = ["10", "10"]
    visitor.finish()
    assert [row["excluded"] for row in exported()["bets"]] == ["0", "1", "0", "0"]


def test_unfinished_runs_are_there_as_far_as_they_got(database, client, monkeypatch):
    monkeypatch.setattr(records, "RUNS_AT_ONCE", 2)
    open_study(database)
    Visitor(client).answer_consent()
    take_part(client)
    halfway = Visitor(client).enrol()
    halfway.save(*halfway.events[:8])
    Visitor(client).enrol().post("give-up")
    erase(database, take_part(client).token)

    tables = exported()
    assert [(row["status"], row["tested"], row["page_loads"]) for row in tables["participants"]] == [
        ("started", "0", "0"),
        ("finished", "6", "1"),
        ("started", "2", "1"),
        ("incompatible-device", "0", "1"),
    ]
    assert [len(tables[name]) for name in ("training", "responses", "answers")] == [12, 8, 1]


@pytest.mark.parametrize(("include", "modes"), [([], ["live"]), (["--include", "test"], ["live", "test"])])
def test_other_modes_must_be_asked_for(database, client, daxlab, tmp_path, include, modes):
    open_study(database, COMMENTS)
    take_part(client)
    for mode in ("test", "simulated"):
        take_part(client, f"/s/tiny?token={sign_link(database, 'tiny', mode)}")
    daxlab("export", "tiny", "--out", tmp_path, *include)
    assert [row["mode"] for row in read_tables(tmp_path)["participants"]] == modes
