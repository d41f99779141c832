import shutil

import pytest
from openpyxl import Workbook
from PIL import Image
from pydantic import TypeAdapter

from daxlab.errors import InputError
from daxlab.materials import BUNDLED, load_object_items, load_word_items
from daxlab.tasks.base.study_files import ObjectItems, Pictures, StudyFiles, WordItems


def paint(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shade = len(list(folder.rglob("*.png")))
        Image.new("L", (4, 4), shade * 20).save(folder / name)


def record(folder, **sources):
    folder.mkdir(parents=True)
    for name, source in sources.items():
        shutil.copy(BUNDLED / f"sound-check/{source}.wav", folder / f"{name}.wav")


def variants(items):
    return {item.name: list(item.variants) for item in items}


def test_a_subfolder_of_words_is_a_talker(tmp_path):
    record(tmp_path / "ben", bosa="taxi")
    record(tmp_path / "anna", bosa="piano", toma="radio")
    (tmp_path / "notes").mkdir()
    assert variants(load_word_items(tmp_path)) == {"bosa": ["anna", "ben"], "toma": ["anna"]}


def test_a_subfolder_of_pictures_is_an_object_unless_pictures_lie_beside_it(tmp_path):
    paint(tmp_path / "set", "dog/a.png", "dog/b.png", "cup/a.png")
    assert variants(load_object_items(tmp_path / "set")) == {"cup": ["a"], "dog": ["a", "b"]}
    paint(tmp_path / "set", "ball.png")
    assert variants(load_object_items(tmp_path / "set")) == {"ball": ["set"]}


def test_two_objects_cannot_share_an_exemplar(tmp_path):
    paint(tmp_path, "dog/a.png")
    shutil.copytree(tmp_path / "dog", tmp_path / "wolf")
    with pytest.raises(InputError, match="'dog' and 'wolf' have the same file"):
        load_object_items(tmp_path)


def test_a_list_of_folders_is_merged_by_name_and_survives_storage(tmp_path):
    record(tmp_path / "ben", bosa="taxi")
    record(tmp_path / "anna", Bosa="piano", toma="radio")
    files, adapter = StudyFiles(tmp_path), TypeAdapter(WordItems)
    words = adapter.validate_python(["ben", "anna"], context=files)
    assert variants(words) == {"bosa": ["ben", "anna"], "toma": ["anna"]}
    assert len(files.stimuli) == 3
    assert adapter.validate_json(adapter.dump_json(words)) == words


def test_a_plain_folder_gives_the_files_that_it_gives_as_pictures(tmp_path):
    items = TypeAdapter(ObjectItems).validate_python("bundled:toy", context=StudyFiles(tmp_path))
    pictures = TypeAdapter(Pictures).validate_python("bundled:toy", context=StudyFiles(tmp_path))
    assert [item.variants["toy"] for item in items] == pictures


def test_a_file_may_be_named_without_its_ending_unless_that_is_ambiguous(tmp_path):
    paint(tmp_path, "cup.png")
    shutil.copy(BUNDLED / "sound-check/taxi.wav", tmp_path / "cup.wav")
    files = StudyFiles(tmp_path)
    assert files.picture("cup") == files.picture("cup.png")
    assert files.sound("cup").file.endswith(".wav")
    paint(tmp_path, "cup.jpg")
    with pytest.raises(InputError, match=r"could be cup\.jpg or cup\.png"):
        files.picture("cup")


def test_an_uploaded_study_cannot_reach_outside_by_leaving_out_an_ending(tmp_path):
    paint(tmp_path, "private.png", "study/cup.png")
    with pytest.raises(InputError, match="outside the study's folder"):
        StudyFiles(tmp_path / "study", confined=True).picture("../private")


def test_tags_are_read_as_people_save_them(tmp_path):
    paint(tmp_path, "cup.png", "dog.png", "hat.png")
    expected = [{"kind": "thing"}, {"kind": "animal", "size": "big"}, {}]
    (tmp_path / "Tags.csv").write_bytes(
        b"\xef\xbb\xbfName;Kind;Size\r\nCup.PNG;thing;\r\ndog;animal; big\r\n"
    )
    assert [item.tags for item in load_object_items(tmp_path)] == expected
    (tmp_path / "Tags.csv").unlink()
    workbook = Workbook()
    for row in ("name", "kind", "size"), ("cup", "thing"), ("dog", "animal", "big"):
        workbook.active.append(row)
    workbook.save(tmp_path / "tags.xlsx")
    assert [item.tags for item in load_object_items(tmp_path)] == expected


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("cpu,a", r"line 2: the folder has no 'cpu'\. Did you mean 'cup'"),
        ("cup,thing\ndog,Thing.", "line 3: kind 'Thing.' is nearly 'thing'"),
        ("cup,a\ncup,b", "line 3: .*already"),
    ],
)
def test_a_mistake_in_the_tags_names_its_line(tmp_path, rows, problem):
    paint(tmp_path, "cup.png", "dog.png")
    (tmp_path / "tags.csv").write_text(f"name,kind\n{rows}\n")
    with pytest.raises(InputError, match=problem):
        load_object_items(tmp_path)
