"""An own task's folder, as people save it."""

import pytest

from daxlab.errors import InputError
from daxlab.studies import load_study
from tests.support.studies import write_study

PAGE = "<!doctype html>\n<p>Été</p><script>daxlab.finish()</script>"


def load(folder, files):
    (folder / "task").mkdir()
    for name, content in ({"index.html": PAGE.encode()} | files).items():
        (folder / "task" / name).write_bytes(content)
    return load_study(str(write_study(folder, '[[block]]\nkind = "own-task"\nname = "t"\nfolder = "task"')))


@pytest.mark.parametrize(
    ("name", "encoding", "line"),
    [("index.html", "cp1252", 2), ("main.js", "utf-16", 1), ("a.csv", "cp1252", 2)],
)
def test_text_that_would_be_garbled_is_refused(tmp_path, name, encoding, line):
    with pytest.raises(InputError, match=f"task/{name}, line {line}: this is not UTF-8 text"):
        load(tmp_path, {name: PAGE.encode(encoding)})


def test_a_full_path_is_pointed_out(tmp_path):
    outside = ["file:///C:/My pictures/a.png", "C:\\pictures\\a.png", "/img/a.png"]
    page = "".join(f'<img src="{path}">' for path in (*outside, "img/a.png", "data:,"))
    [block] = load(tmp_path, {"other.html": page.encode()}).study.block
    assert block.folder.outside_files == [("other.html", path) for path in outside]
