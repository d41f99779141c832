"""`serve` picks up the edits of a draft, and of nothing else."""

from urllib.request import urlopen

from daxlab.cli._watch import WatchedStudy
from daxlab.store.database import open_database
from daxlab.store.studies import add_study, find_study
from daxlab.studies import load_study
from tests.support.studies import READING, write_study


def test_a_saved_edit_is_served_without_a_restart(serve, tmp_path):
    study = write_study(tmp_path, READING)
    server = serve(study, "--draft", "--workers", 1)

    def edit_until(old, new, printed):
        study.write_text(study.read_text().replace(old, new))
        assert any(printed in line for line in server.process.stdout)

    edit_until('"A test"', "Untitled", "The edit is not served")
    edit_until("Untitled", '"Mended"', "is version 2")
    with urlopen(server.test_link("tiny")) as page:
        assert b"Mended" in page.read()


def test_an_open_studys_participants_get_no_edit(tmp_path, capsys):
    study, database = write_study(tmp_path, READING), open_database()
    add_study(database, load_study(str(study)))
    watched = WatchedStudy(database, str(study), 1, "http://127.0.0.1")
    watched.look()
    study.write_text(study.read_text().replace("A test", "Another"))
    watched.look()
    assert "&version=2" in capsys.readouterr().out
    with database.reading() as session:
        assert find_study(session, "tiny").version_number == 1
    database.close()
