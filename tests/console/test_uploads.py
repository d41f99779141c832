import re
import stat
import zipfile
from collections import namedtuple
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daxlab.errors import InputError
from daxlab.store.console import uploads
from daxlab.store.studies import add_study, study_names
from tests.console.researcher import TINY, Researcher, database_of, rows_of, zipped
from tests.support.studies import BETS, HEADER, study_from

FILE = HEADER + BETS


@pytest.fixture
def upload(owner, daxlab, tmp_path):
    """Runs the command that the console starts."""

    def run(content, *options, name="mine.zip", account="ada", fails=False):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else zipped(content))
        return daxlab("upload", tmp_path / name, "--account", account, *options, fails=fails).output

    return run


def test_the_console_adds_a_draft_and_then_a_version(app, owner):
    bo = Researcher(app, "bo")
    padded = zipped({"study.toml": FILE, "notes.bin": bytes(3_000_000)}, zipfile.ZIP_STORED)
    assert "Added wörter as a draft" in bo.upload("/console/upload", "../wörter.zip", padded)
    assert rows_of(bo.get("/console"), "Studies") == [["wörter", "A test", "Draft", "0", "Owner"]]
    assert "wörter" not in owner.get("/console").text
    assert app.test_client().get("/s/wörter").status_code == 403
    assert owner.get("/console/jobs/1").status_code == 404
    said = owner.upload(f"{TINY}/versions", "tiny.toml", FILE.replace("betting", "beting").encode())
    assert "That did not work tiny.toml, line 4" in said
    assert "get version 2" in owner.upload(f"{TINY}/versions", "tiny (1).zip", zipped({"study.toml": FILE}))
    assert re.search(r'class="wraps">[^<]*block', owner.get(f"{TINY}/versions").text)
    assert rows_of(owner.get("/console"), "Studies")[0][:3] == ["tiny", "A test", "Open"]
    assert "Please choose a file" in owner.post("/console/upload").text


@pytest.mark.parametrize(
    "files",
    [
        {"study.toml": FILE},
        {"mine/": "", "mine/study.toml": FILE, "mine/old.toml": "", "mine/speech/script.toml": ""},
        {"Folder/mine.toml": FILE, "__MACOSX/Folder/._mine.toml": "", "Folder/.DS_Store": ""},
        {"a\\mine.toml": 'debrief = "texts/end.md"\n' + FILE, "a\\texts\\end.md": "Thanks."},
    ],
)
def test_zips_as_people_make_them(upload, files):
    assert "Added mine as a draft" in upload(files)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"not a zip", "not a readable zip"),
        (zipped({"study.toml": FILE}).replace(b"PK\x03\x04", b"PK\x03\x05"), "not a readable zip"),
        ({"notes.txt": ""}, "holds no study file"),
        ({"a.toml": FILE, "b.toml": FILE}, "several study files: a.toml, b.toml"),
        ({"study.toml": FILE, "../escaped": ""}, "leads outside its folder"),
        ({"study.toml": FILE, "a\\..\\..\\escaped": ""}, "leads outside its folder"),
        ({"study.toml": FILE, "/escaped": ""}, "leads outside its folder"),
        ({"a/" * 9 + "study.toml": FILE}, "folders deep"),
        ({"a": "", "a/study.toml": FILE}, "cannot be unpacked at a:"),
        ({"study.toml": 'debrief = "../notes.md"\n' + FILE}, "outside the study's folder"),
        (zipped({"study.toml": FILE}, zipfile.ZIP_BZIP2), "unusual compression"),
        ({"study.toml": FILE, "zeros": bytes(1_000_001)}, "limit of 1 MB"),
        ({str(number): "" for number in range(21)}, "limit of 20 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_with_its_cause(app, upload, monkeypatch, content, cause):
    monkeypatch.setattr(uploads, "MOST_UNPACKED_MEGABYTES", 1)
    monkeypatch.setattr(uploads, "MOST_FILES", 20)
    assert cause in upload(content, fails=True)
    assert study_names(database_of(app)) == ["tiny"]


NAMES = st.lists(
    st.sampled_from(["..", ".", "/", "\\", "a", "é", " ", "C:", "x" * 300]), min_size=1, max_size=6
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(NAMES.map("".join), max_size=3), st.none() | st.tuples(st.integers(0), st.integers(0, 255)))
def test_any_zip_is_refused_or_unpacked_inside_its_folder(names, damage):
    content = bytearray(zipped(dict.fromkeys(names, "text")))
    if damage:
        content[damage[0] % len(content)] = damage[1]
    with TemporaryDirectory() as scratch:
        folder, packed = Path(scratch, "1/2/3/inside"), Path(scratch, "any.zip")
        folder.mkdir(parents=True)
        packed.write_bytes(content)
        with suppress(InputError):
            uploads._unpack(packed, folder)
        assert [
            path for path in Path(scratch).rglob("*") if path.is_file() and folder not in path.parents
        ] == [packed]


def test_a_link_in_a_zip_is_refused(tmp_path):
    (tmp_path / "private.md").write_text("Private words")
    link = zipfile.ZipInfo("end.md")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {"study.toml": 'debrief = "end.md"\n' + FILE, link: str(tmp_path / "private.md")}
    (tmp_path / "mine.zip").write_bytes(zipped(files))
    with pytest.raises(InputError, match=r"'end\.md' is only a link"):
        uploads.load_upload(tmp_path / "mine.zip")


def test_the_last_of_the_disk_is_kept_for_participants(upload, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: namedtuple("Usage", "free")(400e6))
    assert "disk is too full" in upload({"study.toml": FILE}, fails=True)


def test_an_upload_over_the_limit_is_refused(owner, monkeypatch):
    monkeypatch.setattr("daxlab.web.console.access.MOST_MEGABYTES", 1)
    assert "limit of 1,000,000 bytes" in owner.upload("/console/upload", "big.zip", bytes(1_000_001))


def test_no_upload_replaces_a_study_by_accident_or_takes_over_a_name(app, database, upload):
    Researcher(app, "bo", "read-only")
    assert "is taken" in upload({"tiny.toml": FILE}, account="bo", fails=True)
    assert "is taken" in upload({"tiny.toml": FILE}, "--version-of", "tiny", account="bo", fails=True)
    assert "You already have a study" in upload({"tiny.toml": FILE}, fails=True)
    assert 'Put name = "tiny"' in upload({"other.toml": FILE}, "--version-of", "tiny", fails=True)
    assert "version 2" in upload({"tiny.toml": FILE}, "--version-of", "tiny")


def test_not_after_says_nothing_of_other_peoples_studies(app, database, upload):
    Researcher(app, "bo")

    def naming(study, **options):
        return upload({"study.toml": f'not_after = ["{study}"]\n{FILE}'}, **options)

    said = [naming(name, account="bo", fails=True).replace(name, "X") for name in ("tiny", "tinny")]
    assert said[0] == said[1]
    assert "Added mine" in naming("tiny")


def test_a_new_version_may_keep_the_not_after_that_its_study_has(app, upload, daxlab):
    Researcher(app, "bo")
    add_study(database_of(app), study_from('not_after = ["tiny"]', BETS, name="mine"))
    daxlab("accounts", "grant", "bo", "mine", "--role", "owner")
    changed = {"study.toml": f'debrief = "Bye."\nnot_after = ["tiny"]\n{FILE}'}
    assert "version 2" in upload(changed, "--version-of", "mine", account="bo")
