"""A zip, folder or workbook is read as what it is, or refused with the doubt."""

import zipfile
from io import BytesIO
from unicodedata import normalize

import openpyxl
import pytest
from PIL import Image

from daxlab.errors import InputError
from daxlab.store.console.uploads import load_upload
from daxlab.studies import load_study
from daxlab.tables import read_table, tables_in

NAMES = ["búho", "käse", "piña", "sol"]
STUDY = """title = "T"
consent = "Voluntary."
[[block]]
kind = "word-learning"
objects = "imágenes"
conditions.a = { pairs = 4, frequency = 1, pairs_per_trial = 1 }
"""


def picture(shade):
    file = BytesIO()
    Image.new("L", (4, 4), shade).save(file, "PNG")
    return file.getvalue()


def study_files(names=NAMES):
    pictures = {f"año/imágenes/{name}.png": picture(shade) for shade, name in enumerate(names)}
    return {"año/study.toml": STUDY.encode(), **pictures}


def zip_of(path, files, spell=str.encode):
    """With no flag for the names' spelling. zipfile would set it, so they are put in afterwards."""
    stand_ins = {name: chr(ord("A") + at) * len(spell(name)) for at, name in enumerate(files)}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(stand_ins[name], content)
    for name, stand_in in stand_ins.items():
        path.write_bytes(path.read_bytes().replace(stand_in.encode(), spell(name)))
    return path


@pytest.mark.parametrize("form", ["NFD", "NFC"])
def test_a_zip_from_a_mac_or_linux_keeps_its_accents(tmp_path, form):
    loaded = load_upload(
        zip_of(tmp_path / "a.zip", study_files(), lambda name: normalize(form, name).encode())
    )
    assert [each.name for each in loaded.study.block[0].objects] == NAMES
    assert (loaded.study.name, list(loaded.notes())) == ("año", [])


def test_a_zip_from_windows_is_read_with_its_doubt_named(tmp_path):
    loaded = load_upload(zip_of(tmp_path / "a.zip", study_files(), lambda name: name.encode("cp850")))
    assert [each.name for each in loaded.study.block[0].objects] == NAMES
    assert "año/imágenes/búho.png" in next(loaded.notes())


@pytest.mark.parametrize(("name", "code_page"), [("кошка", "cp866"), ("ねこ", "cp932"), ("pão", "cp850")])
def test_names_that_would_be_garbled_are_refused(tmp_path, name, code_page):
    upload = zip_of(tmp_path / "a.zip", {f"{name}.png": picture(0)}, lambda name: name.encode(code_page))
    with pytest.raises(InputError, match="an alphabet that the zip does not state"):
        load_upload(upload)


def test_a_folder_copied_from_a_mac_is_found(tmp_path):
    for name, content in study_files().items():
        path = tmp_path / normalize("NFD", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    study = load_study(str(path.parent.parent)).study
    assert [each.name for each in study.block[0].objects] == NAMES


@pytest.mark.parametrize("folder", ["bundled:words", "."])
def test_a_refused_upload_names_no_path_on_the_server(tmp_path, folder):
    with pytest.raises(InputError, match="holds no pictures") as refusal:
        load_upload(zip_of(tmp_path / "a.zip", {"study.toml": STUDY.replace("imágenes", folder)}))
    assert "/" not in str(refusal.value)


def cell(readers, title):
    return readers[title](["x"]).texts("x")[0]


def test_an_export_zipped_by_powershell_is_found(tmp_path):
    assert cell(tables_in(zip_of(tmp_path / "a.zip", {"data\\responses.csv": "x\n1"})), "responses") == "1"


def test_an_older_export_inside_lends_no_table(tmp_path):
    files = {"responses.csv": "x\nnew", "old/responses.csv": "x\nold", "old/training.csv": "x\nold"}
    readers = tables_in(zip_of(tmp_path / "a.zip", files))
    assert (list(readers), cell(readers, "responses")) == (["responses"], "new")


def test_two_exports_in_one_zip_are_refused(tmp_path):
    readers = tables_in(
        zip_of(tmp_path / "a.zip", {"may/responses.csv": "x\n1", "june/responses.csv": "x\n2"})
    )
    with pytest.raises(InputError, match=r"both may/responses\.csv and june/responses\.csv"):
        cell(readers, "responses")


def test_an_edited_copy_beside_a_table_is_not_passed_over(tmp_path):
    (tmp_path / "responses.csv").write_text("x\n1")
    (tmp_path / "Responses.tsv").write_text("x\n2")
    with pytest.raises(InputError, match=r"both Responses\.tsv and responses\.csv"):
        cell(tables_in(tmp_path), "responses")


def test_a_second_sheet_of_the_same_table_is_not_dropped(tmp_path):
    book = openpyxl.Workbook()
    for title, header in (("Notes", "about"), ("Group A", "x"), ("Group B", "x")):
        sheet = book.create_sheet(title)
        sheet.append([header])
        sheet.append([1])
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx", ["about"]).frame.height == 1
    with pytest.raises(InputError, match="sheets 'Group A' and 'Group B'"):
        read_table(tmp_path / "a.xlsx", ["x"])
