"""Edits by the forms change what they say in a study file's text, and nothing else."""

import re
import tomllib
from random import Random

import pytest

from daxlab.editing.edits import Edit, edited
from daxlab.editing.forms import study_form
from daxlab.editing.gallery import gallery
from daxlab.errors import InputError
from daxlab.tasks import KINDS

VALUES = [
    "a",
    'say "hi"\\',
    "two\nlines '''\"\"\"",
    "\nled",
    "né ✓",
    3,
    0.5,
    True,
    [],
    ["x", "y"],
    {},
    {"a b": {"c": 1}},
]


def places(value, keys=()):
    if keys:
        yield list(keys), value
    inside = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, each in inside:
        yield from places(each, (*keys, key))


def any_edit(values, random):
    keys, value = random.choice(list(places(values)))
    edits = [Edit(action="remove", keys=keys)] if keys != ["block"] and len(values) > 3 else []
    if isinstance(keys[-1], str) and keys[-1] not in ("block", "stage"):
        edits.append(Edit(action="rename", keys=keys, value=f"name-{random.randrange(10**6)}"))
    if isinstance(value, dict):
        edits.append(
            Edit(action="set", keys=[*keys, f"key{random.randrange(10**6)}"], value=random.choice(VALUES))
        )
        if keys[:-1] == ["block"]:
            stage = [*keys, "stage", len(value.get("stage", []))]
            edits.append(Edit(action="set", keys=stage, value={"name": "s"}))
    elif isinstance(value, list) and value:
        edits.append(Edit(action="set", keys=[*keys, len(value)], value=value[0]))
        if len(value) > 1:
            edits.append(Edit(action="move", keys=[*keys, random.randrange(len(value) - 1)]))
    else:
        edits.append(Edit(action="set", keys=keys, value=random.choice(VALUES)))
    return random.choice(edits)


@pytest.mark.parametrize("name", gallery())
def test_the_forms_can_make_any_edit_to_any_study_of_the_gallery(name):
    random, source = Random(name), gallery()[name].files()["study.toml"].decode()
    for _ in range(15):
        before = tomllib.loads(source)
        edit = any_edit(before, random)
        outside_texts = re.sub(r'(?s)""".*?"""', "", source)
        comments, source = re.findall(r"(?m)(?:^| )# .*", outside_texts), edited(source, edit)
        if edit.action != "remove":
            assert [each for each in comments if each.strip() not in source] == [], edit
        if edit.action == "set":
            assert (edit.keys, edit.value) in list(places(tomllib.loads(source)))


def test_only_the_edited_line_changes():
    source = '# About\ntitle = "A"  # short\n\n[[block]]\nkind = "quiz"\ntest.choices = 4 # few\n'
    assert edited(
        source, Edit(action="set", keys=["block", 0, "test", "choices"], value=6)
    ) == source.replace("4", "6")


def test_a_renamed_condition_keeps_its_place():
    source = "[[block]]\nconditions.a = { pairs = 6 }\nconditions.b = { pairs = 8 }\n"
    renamed = edited(source, Edit(action="rename", keys=["block", 0, "conditions", "a"], value="c"))
    assert list(tomllib.loads(renamed)["block"][0]["conditions"].items()) == [
        ("c", {"pairs": 6}),
        ("b", {"pairs": 8}),
    ]


@pytest.mark.parametrize(
    "written",
    [
        "questions = { a = { n = 1 }, b = { n = 2 }, c = { n = 3 } }",
        "questions.a = { n = 1 }\nquestions.b = { n = 2 }\nquestions.c = { n = 3 }",
        "[block.questions]\na = { n = 1 }\nb = { n = 2 }\nc = { n = 3 }",
        "[block.questions.a]\nn = 1\n[block.questions.b]\nn = 2\n[block.questions.c]\nn = 3",
    ],
)
def test_a_question_can_be_moved_however_it_is_written(written):
    moved = edited(f"[[block]]\n{written}", Edit(action="move", keys=["block", 0, "questions", "a"]))
    questions = tomllib.loads(moved)["block"][0]["questions"]
    assert [(name, each["n"]) for name, each in questions.items()] == [("b", 2), ("a", 1), ("c", 3)]


def test_new_questions_get_a_line_each():
    source = '[[block]]\nkind = "questionnaire"\n'
    for name in "ab":
        source = edited(source, Edit(action="set", keys=["block", 0, "questions", name], value={"n": 1}))
    assert {"[block.questions]", "a = {n = 1}", "b = {n = 1}"} <= set(source.splitlines())


@pytest.mark.parametrize(("typed", "value"), [("[1, 2]", [1, 2]), ("none", "none"), ('1\ntitle = "B"', 1)])
def test_a_typed_value_sets_only_its_own_key(typed, value):
    text = edited('title = "A"', Edit(action="set", keys=["x"], value=typed, typed=True))
    assert tomllib.loads(text) == {"title": "A", "x": value}


@pytest.mark.parametrize(
    ("source", "edit", "cause"),
    [
        ("title = ", Edit(action="remove", keys=["title"]), "text view"),
        ("block = []", Edit(action="set", keys=["block", 3, "kind"], value="quiz"), "no longer there"),
        ("a = 1\nb = 2", Edit(action="rename", keys=["a"], value="b"), "already one called 'b'"),
        ("a = 1", Edit(action="set", keys=["a"], value=None), "text view"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(source, edit, cause):
    with pytest.raises(InputError, match=cause):
        edited(source, edit)


def test_every_documented_key_of_every_kind_has_a_field():
    [blocks] = [field for field in study_form()["fields"] if field["key"] == "block"]
    for name, kind in KINDS.items():
        documented = {key for key, field in kind.model_fields.items() if field.description}
        assert {field["key"] for field in blocks["of"]["kinds"][name]["fields"]} == documented
    types = {field["key"]: field["type"] for field in blocks["of"]["kinds"]["questionnaire"]["fields"]}
    assert (types["text"], types["questions"]) == ("markdown", "named")
