import shutil
import subprocess
import sys

import pytest
from PIL import Image

from daxlab.errors import InputError
from daxlab.materials import BUNDLED, folders, load_pictures, load_words


def fill(folder, *names):
    for shade, name in enumerate(names):
        Image.new("L", (4, 4), shade * 30).save(folder / name)


def test_files_are_named_as_people_name_them(tmp_path):
    fill(tmp_path, "tool v1.2.PNG", "arbo\u0301l.jpeg", "arbol 2.webp")
    for clutter in ".DS_Store", "._tool v1.2.PNG", "Thumbs.db", "desktop.ini", "notes.txt", "dax.wav":
        (tmp_path / clutter).write_text("not a picture")
    (tmp_path / "old").mkdir()
    assert [picture.name for picture in load_pictures(tmp_path)] == ["arbol 2", "arb\u00f3l", "tool v1.2"]


def test_words_are_sorted_by_name_not_by_file_name(tmp_path):
    shutil.copy(BUNDLED / "sound-check/taxi.wav", tmp_path / "a b.wav")
    shutil.copy(BUNDLED / "sound-check/piano.wav", tmp_path / "a.WAV")
    assert [word.name for word in load_words(tmp_path)] == ["a", "a b"]


def test_two_files_with_one_name_are_refused(tmp_path):
    fill(tmp_path, "Cup.png", "cup.jpg")
    with pytest.raises(InputError, match=r"Cup\.png and cup\.jpg would both be called 'cup'"):
        load_pictures(tmp_path)


def test_a_file_that_is_edited_is_loaded_afresh(tmp_path):
    fill(tmp_path, "cup.png")
    before = load_pictures(tmp_path)
    Image.new("L", (4, 4), 200).save(tmp_path / "cup.png")
    assert load_pictures(tmp_path) != before


def test_a_copy_is_refused(tmp_path):
    fill(tmp_path, "cup.png")
    shutil.copy(tmp_path / "cup.png", tmp_path / "cup copy.png")
    with pytest.raises(InputError, match=r"cup\.png and cup copy\.png are the same picture"):
        load_pictures(tmp_path)


@pytest.mark.parametrize(("load", "name"), [(load_words, "memo.wma"), (load_pictures, "IMG_1.HEIC")])
def test_an_unsupported_format_is_refused_not_skipped(tmp_path, load, name):
    (tmp_path / name).write_text("media")
    with pytest.raises(InputError, match=f"{name} is not a .* Save it as"):
        load(tmp_path)


def test_a_missing_or_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no folder .*words"):
        load_words(tmp_path / "words")
    with pytest.raises(InputError, match="holds no sounds"):
        load_words(tmp_path)


@pytest.mark.parametrize(("limit", "value"), [("MOST_FILES", 1), ("MOST_LOADED_MEGABYTES", 0.0001)])
def test_a_folder_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value):
    fill(tmp_path, "a.png", "b.png")
    monkeypatch.setattr(folders, limit, value)
    with pytest.raises(InputError, match=f"limit (is|of) {value}"):
        load_pictures(tmp_path)


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / "a.wav").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(InputError, match="limit of 50 MB"):
        load_words(tmp_path)


def test_importing_loads_no_media_library():
    code = "import sys, daxlab.materials; print(*{'numpy', 'PIL', 'soundfile'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
