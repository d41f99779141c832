"""Trying an edit on a second port, while people take part on the first."""

from urllib.request import urlopen

from daxlab.store.database import open_database
from daxlab.store.links import last_address
from tests.support.studies import COMMENTS, write_study


def page(address):
    with urlopen(address, timeout=30) as response:
        return response.read().decode()


def test_a_draft_of_an_open_study_reaches_only_its_test_link(serve, tmp_path):
    study = write_study(tmp_path, COMMENTS)
    live = serve(study, "--workers", 1)
    study.write_text(study.read_text().replace("A test", "An edit"))
    draft = serve(study, "--draft", "--workers", 1)
    assert "Your file is version 2, for the test run only" in draft.output
    links = (f"{live.url}/s/tiny", f"{draft.url}/s/tiny", live.test_link("tiny"), draft.test_link("tiny"))
    assert ["An edit" in page(link) for link in links] == [False, False, False, True]
    assert last_address(open_database()) == live.url
