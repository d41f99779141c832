"""From trying a study out to opening it and analysing it."""

import pytest

import daxlab as api
from daxlab.errors import InputError
from daxlab.orders import write_order
from daxlab.store.console.progress import count_kept
from daxlab.store.database import open_database
from daxlab.store.endings import erase
from daxlab.store.studies import TRY_OUT, add_study, find_study
from daxlab.studies import load_study
from tests.support.studies import BETS, READING, exported, learning, write_study
from tests.support.visitor import Visitor


def test_try_outs_under_a_placeholder_consent_are_set_aside(database, client, tmp_path):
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
    assert api.load_data(table, tmp_path).orders == (order, order * 2)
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
@pytest.mark.parametrize("out", ["data", "data.zip"])
def test_the_servers_data_survive_an_export_from_the_pilot(database, client, tmp_path, monkeypatch, out):
    study = load_study(str(write_study(tmp_path, READING)))
    add_study(database, study)
    leaver, _ = Visitor(client).enrol(), Visitor(client).enrol()
    api.export_study("tiny", tmp_path / out)
    erase(database, leaver.token)
    assert api.export_study("tiny", tmp_path / out)["participants"] == 1

    monkeypatch.setenv("DAXLAB_HOME", str(tmp_path / "laptop"))
    add_study(laptop := open_database(), study)
    laptop.engine.dispose()
    with pytest.raises(InputError, match="1 participant that this database lacks"):
        api.export_study("tiny", tmp_path / out)
