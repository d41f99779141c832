"""From trying a study out to opening it and analysing it."""

from zipfile import ZipFile

import pytest
from openpyxl import Workbook
from sqlalchemy import select

import daxlab as api
from daxlab.errors import InputError
from daxlab.orders import write_order
from daxlab.store.console.progress import count_kept
from daxlab.store.database import open_database
from daxlab.store.endings import erase
from daxlab.store.studies import TRY_OUT, add_study, find_study
from daxlab.store.tables import Version
from daxlab.studies import load_study
from daxlab.tasks.base import SimulatedParticipant
from tests.support.studies import BETS, READING, exported, learning, write_study
from tests.support.visitor import Visitor


def test_try_outs_under_a_placeholder_consent_are_set_aside(database, client, daxlab, tmp_path):
    def serve(consent, condition):
        path = tmp_path / "tiny.toml"
        path.write_text(
            f'title = "A"\nconsent = "{consent}"\nanalysis.compare.condition = "{condition}"\n{BETS}'
        )
        add_study(database, load_study(str(path)))

    serve("Run by [[you]]", "1v1")
    Visitor(client).enrol().finish()
    serve("Run by us", "1v3")
    Visitor(client).enrol().finish()
    serve("Run by us all", "1v3")
    assert [row["exclusion_reason"] for row in exported()["participants"]] == [TRY_OUT, ""]
    assert "try-outs of its placeholder consent: 1 run." in daxlab("study", "tiny").output
    with database.reading() as session:
        stored = find_study(session, "tiny")
        assert (stored.opened_version, count_kept(session, stored.id)) == (2, 1)
    api.export_study("tiny", tmp_path / "data")
    assert "Neither has changed since." in api.report(tmp_path / "data", fits="none").html


@pytest.mark.parametrize("either_database", ["sqlite"])
def test_an_edited_file_is_not_opened_as_its_old_version(database, daxlab, tmp_path):
    path = write_study(tmp_path, READING)
    add_study(database, load_study(str(path)), "draft")
    write_study(tmp_path, "target_sample = 60", READING)
    assert "would get the old version" in daxlab("study", path, "--status", "open", fails=True).output
    assert "version 1, draft" in daxlab("study", path).output
    add_study(database, load_study(str(path)))
    assert "version 2, open" in daxlab("study", path, "--status", "open").output


@pytest.mark.parametrize("either_database", ["sqlite"])
def test_responses_are_not_fitted_to_orders_that_nobody_saw(database, client, tmp_path):
    path = write_study(tmp_path, learning("same_order = true\nrounds = 2"))
    add_study(database, load_study(str(path)))
    Visitor(client).enrol().finish()
    api.export_study("tiny", table := tmp_path / "mine.csv", table="responses")
    order = api.design(path)["small"]
    write_order(order, tmp_path / "small.txt")
    trials = [trial for episode in api.load_data(table, tmp_path).episodes for trial in episode.trials]
    assert tuple(trial for trial in trials if not trial.questions) == order * 2
    write_order(order[::-1], tmp_path / "small.txt")
    with pytest.raises(InputError, match=r"saw another trial order than small\.txt"):
        api.load_data(table, tmp_path)
    with pytest.raises(InputError, match="is a study, not its data"):
        api.load_data(path)


@pytest.mark.parametrize("either_database", ["sqlite"])
def test_exported_ids_are_for_their_owner_only(database, tmp_path):
    add_study(database, load_study(str(write_study(tmp_path, READING))))
    for out, file in [("data", "data/identities.csv"), ("data.zip",) * 2, ("data.xlsx",) * 2]:
        api.export_study("tiny", tmp_path / out, identities=True)
        assert (tmp_path / file).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("either_database", ["sqlite"])
@pytest.mark.parametrize(
    ("out", "options"),
    [
        ("data", {}),
        ("data", {"layout": "psych-ds"}),
        ("data.zip", {}),
        ("data.zip", {"layout": "psych-ds"}),
        ("data.xlsx", {}),
        ("data.csv", {"table": "participants"}),
    ],
)
def test_the_servers_data_survive_an_export_from_the_pilot(
    database, client, tmp_path, monkeypatch, out, options
):
    study = load_study(str(write_study(tmp_path, READING)))
    add_study(database, study)
    leaver, _ = Visitor(client).enrol(), Visitor(client).enrol()
    api.export_study("tiny", tmp_path / out, **options)
    erase(database, leaver.token)
    assert api.export_study("tiny", tmp_path / out, **options)["participants"] == 1

    monkeypatch.setenv("DAXLAB_HOME", str(tmp_path / "laptop"))
    add_study(laptop := open_database(), study)
    laptop.close()
    with pytest.raises(InputError, match="1 participant that this database lacks"):
        api.export_study("tiny", tmp_path / out, **options)


@pytest.mark.parametrize("either_database", ["sqlite"])
def test_an_export_replaces_no_other_file(database, tmp_path):
    add_study(database, load_study(str(write_study(tmp_path, READING))))
    (tmp_path / "budget.csv").write_text("item,cost\n")
    (tmp_path / "broken.xlsx").write_text("Not a workbook")
    Workbook().save(tmp_path / "notes.xlsx")
    with ZipFile(tmp_path / "pictures.zip", "w") as archive:
        archive.writestr("a.svg", "<svg/>")
    for name in ("budget.csv", "broken.xlsx", "notes.xlsx", "pictures.zip"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match="is not an export"):
            api.export_study("tiny", tmp_path / name, table="participants")
        assert (tmp_path / name).read_bytes() == before
    (tmp_path / "empty.zip").touch()
    assert api.export_study("tiny", tmp_path / "empty.zip") == {"participants": 0}


def test_a_restart_does_not_undo_an_upload(database, daxlab, tmp_path):
    def restart(*parts, **options):
        return add_study(database, load_study(str(write_study(tmp_path, *parts))), **options).number

    assert restart(READING) == 1
    daxlab("accounts", "add", "ada")
    (tmp_path / "new").mkdir()
    upload = ("upload", write_study(tmp_path / "new", BETS), "--account", "ada", "--version-of", "tiny")
    daxlab(*upload)
    assert [restart(READING), restart(READING, BETS)] == [2, 2]
    said = daxlab("study", tmp_path / "tiny.toml", "--status", "open").output
    assert "version 2, open" in said
    assert "Your file differs from it in: instructions block, betting block." in said
    assert [restart(READING, BETS, force=True), restart(READING)] == [3, 1]
    daxlab(*upload)
    # A file that has caught up with the upload leads again.
    assert [restart(BETS), restart(READING)] == [2, 1]


def test_an_upgrade_does_not_part_versions_whose_tasks_are_the_same(database, tmp_path):
    add_study(database, load_study(str(write_study(tmp_path, learning()))))
    with database.writing() as session:
        session.scalars(select(Version)).one().design = "named-by-another-release"
    designs = [
        add_study(database, load_study(str(write_study(tmp_path, READING, learning(keys))))).design
        for keys in ("order_seed = 2", "same_order = true", "same_order = true\norder_seed = 2")
    ]
    assert designs[0] == "named-by-another-release"
    assert len(set(designs)) == 3


def test_links_are_printed_for_the_address_that_was_served(daxlab, serve):
    server = serve()
    assert f"{server.url}/s/demo" in daxlab("study", "demo").output
    assert f"{server.url}/console/welcome" in daxlab("accounts", "add", "ada").output


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ("", 200),
        ("recruiters.prolific = {}", 400),
        ("recruiters.sona.credit_url = 'https://sona.example/credit'", 400),
        ("recruiters = { prolific = {}, link.admit = true }", 200),
    ],
)
@pytest.mark.parametrize("either_database", ["sqlite"])
def test_naming_a_recruiter_closes_the_plain_link(database, client, tmp_path, keys, status):
    add_study(database, load_study(str(write_study(tmp_path, keys, READING))))
    assert client.get("/s/tiny").status_code == status
    assert client.get("/s/tiny?PROLIFIC_PID=a").status_code == 200


def test_model_participants_are_not_excluded_by_their_answers(tmp_path):
    question = (
        "[[block]]\nkind = 'questionnaire'\nquestions.notes = { prompt = 'Notes?', options = ['Yes', 'No'] }"
    )
    api.simulate(write_study(tmp_path, "exclude.answers.notes = ['Yes']", question), 2, seed=1)
    assert [row["excluded"] for row in exported()["participants"]] == ["0", "0"]


@pytest.mark.parametrize("either_database", ["sqlite"])
def test_every_layout_gives_the_same_report(database, client, tmp_path):
    add_study(database, load_study(str(write_study(tmp_path, "analysis.compare.round = 1", learning()))))
    for seed in range(3):
        Visitor(client, participant=SimulatedParticipant(seed)).enrol().finish()
    tables = []
    for out, layout in (
        ("usual", "csv"),
        ("shared", "psych-ds"),
        ("shared.zip", "psych-ds"),
        ("book.xlsx", "xlsx"),
    ):
        api.export_study("tiny", tmp_path / out, layout=layout)
        tables.append(api.report(tmp_path / out, fits="none").tables)
    assert tables[0]["planned"][0]["plan"] == "fixed"
    assert tables[0] == tables[1] == tables[2] == tables[3]


@pytest.mark.parametrize("either_database", ["sqlite"])
def test_the_report_counts_those_who_withdrew(database, client, tmp_path):
    add_study(database, load_study(str(write_study(tmp_path, BETS))))
    Visitor(client).enrol().finish()
    Visitor(client).enrol()
    erase(database, Visitor(client).enrol().token)
    api.simulate("tiny", 2, seed=1)
    api.export_study("tiny", tmp_path / "data", include="simulated")
    said = "1 participant, of 3 who began, of whom 1 withdrew"
    assert said in api.report(tmp_path / "data", fits="none").html


def test_check_explains_the_length_and_notices_a_target_short_of_the_plan(daxlab, tmp_path):
    plan = "target_sample = 5\nanalysis = { compare.condition = '1v2', participants = 36 }"
    said = daxlab("check", write_study(tmp_path, plan, BETS)).output
    assert "consent 0.5, betting 1.3." in said
    assert "closes at 5 participants, but [analysis] plans 36" in said
