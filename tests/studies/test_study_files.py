"""Reading study files: what is accepted, and how mistakes are reported."""

import tomllib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from daxlab.errors import InputError
from daxlab.studies import Study, bundled_studies, load_study
from tests.support.studies import BETS, COMMENTS, HEADER, QUIZ, READING, bundled, learning, write_study

LEARNING = '[[block]]\nkind = "word-learning"\n'
QUESTION = '[[block]]\nkind = "questionnaire"\n[block.questions.q]\nprompt = "?"\n'


def test_the_bundled_studies():
    papers = [f"frank2014-exp{n}" for n in (1, 2, 3, 4)] + [f"kachergis2017-exp{n}" for n in (1, 2, 3)]
    papers += ["kachergis-yu2017", "yurovsky2015-exp1", "yurovsky2015-exp2"]
    assert bundled_studies() == sorted(["demo", *papers])
    assert not bundled("demo").study.placeholders
    assert all(bundled(name).study.placeholders for name in papers)


@pytest.mark.parametrize("name", bundled_studies())
def test_a_stored_study_reads_back_the_same(name):
    study = bundled(name).study
    assert Study.model_validate_json(study.model_dump_json()).model_dump() == study.model_dump()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("titel = 'x'\n" + BETS, "line 3, titel: There is no such key. Did you mean 'title'?"),
        (READING + '[[block]]\nkind = "beting"', "line 7, block[2].kind: There is no kind of block called"),
        (READING + "[[block]]\ntext = 'x'", "line 6, block[2].kind: The block needs a kind."),
        (READING + "[[block]]\nkind = 'instructions'", "line 6, block[2].text: This key is required."),
        ("[block]\nkind = 'betting'", "line 3, block: Give a list"),
        (learning("timing = { gap_ms = '2 s' }"), "line 5, block[1].timing.gap_ms: Give a whole number"),
        (learning("timing.gapms = 1"), "line 5, block[1].timing.gapms: There is no such key. Did you mean"),
        (LEARNING + "[block.conditions.a]\nPairs = 6", "line 6, block[1].conditions.a.Pairs: There is no"),
        (LEARNING + "conditions.a = { pairs = 4, frequency = 9 }", "line 5, block[1].conditions.a: "),
        (LEARNING + "conditions.'=a' = {}", "'=a' cannot be a name"),
        (LEARNING + "conditions.a = { pairs = 60 }", "Set test.choices to 40 or fewer"),
        (LEARNING + "conditions.a.known_order = [[[1], [1]]]", "daxlab works this out by itself"),
        (LEARNING + "conditions.a.order_file = 'lost.txt'", "order_file: 'lost.txt' does not exist"),
        (learning("test.choices = 7"), "The test needs 7 objects, but there are 6."),
        (learning("attention_checks = 6"), "room for only 5 attention checks"),
        (learning("conditions_each = 2"), "block[1].conditions_each: There are only 1 conditions"),
        (learning("timing.word_ms = 300"), "block[1].words: A word's slot is 300 ms, too short for '"),
        (learning("words = [['a', 'b.wav', 1]]"), "block[1].words: Give this as text"),
        (learning("objects = 'bundled:toy'"), "needs 6 different objects, but the folder has 5"),
        (learning(conditions=[f"c{n}" for n in range(11)]) * 2, "needs 132 different words"),
        (learning("only_for = { pace = 'fast' }"), "only_for.pace: This is not a factor under [between]"),
        ("between.pace = ['fast', 'slow']\n" + learning("only_for.pace = 'fsat'"), "Did you mean 'fast'?"),
        ("between.pace = ['fast', 'slow']\n" + learning("only_for.pace = 'fast'"), "would get no block"),
        ("between.condition = ['a', 'b']\n" + BETS, "already has a column of this name"),
        ("strings.contnue = 'x'\n" + BETS, "strings.contnue: There is no such string. Did you mean"),
        ("strings.bet_title = '{n}'\n" + BETS, "This string takes {question} and {questions}."),
        ("exclude.answers.coments = ['x']\n" + COMMENTS, "Did you mean 'comments'?"),
        ("exclude.answers.q = ['yes']\n" + QUESTION + "options = ['No', 'Yes']", "'yes' is not a possible"),
        (COMMENTS + COMMENTS, "block[2].questions.comments: An earlier question has this name"),
        (QUESTION, "block[1].questions.q.options: A choice needs two or more options"),
        (QUIZ.replace('answer = "No"', 'answer = "no"'), "questions[1].answer: This is not one of the"),
        (BETS + "words = ['a', 'a', 'b', 'c']", "List at least 4 words, all different."),
        (BETS + "conditions = ['1/2']", "block[1].conditions[1]: This should be '1v1'"),
        ("recruiters.sona.credit_url = 'javascript:go()'\n" + BETS, "Paste the whole address"),
        ("debrief = “Thanks”\n" + BETS, "(at line 3, column 11). Use straight quotes"),
        ("debrief =\u00a0'x'\n" + BETS, "one is a no-break space"),
        (learning('objects = "C:\\Users\\me"'), "write / for each backslash"),
        (learning("same_order = TRUE"), "Write true or false in lower case."),
        (learning("objects = pictures"), "Put text in quotes."),
        (learning("timing.gap_ms = 2 s"), "Give a number with no unit."),
        (BETS + "[bonus]\nmost = 1,50", "Write a number as 0.5"),
        (learning("timing.gap_ms = 2"), "timing.gap_ms: This is in milliseconds. Write 2000 for 2 s"),
        (learning("conditions.b.timing.lead_ms = 1"), "lead_ms: This is in milliseconds."),
        (BETS + "target_sample = 60", "A key of this name goes at the top of the file"),
        (learning("gap_ms = 500"), "goes under block.timing, or under block.conditions.timing, or"),
        ("debrief = 'My debrief.docx'\n" + BETS, "line 3, debrief: 'My debrief.docx' cannot be shown."),
        ("a = " + "[" * 5000, "nests its lists or tables too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_place(tmp_path, text, expected):
    with pytest.raises(InputError) as refusal:
        load_study(str(write_study(tmp_path, text)))
    assert str(refusal.value).startswith(str(tmp_path / "tiny.toml"))
    assert expected in str(refusal.value)


def test_an_unknown_study_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'frank2014-exp1'"):
        load_study("frank2014exp1")


def test_a_text_named_without_its_ending_is_not_shown_as_its_name(tmp_path):
    (tmp_path / "thanks.md").write_text("Thank you")
    with pytest.raises(InputError, match=r"whole name, 'thanks\.md'"):
        load_study(str(write_study(tmp_path, "debrief = 'thanks'\n", READING)))


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_a_file_saved_elsewhere_is_the_same_study(tmp_path, line_end):
    path = write_study(tmp_path, 'debrief = """\nOne\n\nTwo"""\n', READING)
    clean = load_study(str(path)).study
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", line_end))
    assert load_study(str(path)).study == clean


def test_a_folder_names_its_study(tmp_path):
    (folder := tmp_path / "my study (2)").mkdir()
    write_study(folder, READING, name="study")
    assert load_study(str(folder)).study.name == "my-study-2"


def test_markdown_keeps_its_pictures_and_runs_no_script(tmp_path):
    (tmp_path / "texts").mkdir()
    Image.new("RGB", (9, 9), "red").save(tmp_path / "texts" / "a picture.png")
    page = "![Ours](a%20picture.png) <script>go()</script> [a](javascript:go()) [b](https://example.org)"
    (tmp_path / "texts" / "page.md").write_text(page)
    loaded = load_study(str(write_study(tmp_path, 'debrief = "texts/page.md"\n', READING)))
    (digest,) = loaded.stimuli
    assert f'<img src="../media/{digest}.' in loaded.study.debrief
    assert "&lt;script&gt;" in loaded.study.debrief
    assert loaded.study.debrief.count("<a ") == loaded.study.debrief.count('rel="noopener noreferrer"') == 1


@pytest.mark.parametrize("typed", ["../private.md", "link.md", "bundled:../README.md"])
def test_an_uploaded_study_cannot_read_outside_its_folder(tmp_path, typed):
    (tmp_path / "private.md").write_text("private")
    (folder := tmp_path / "upload").mkdir()
    (folder / "link.md").symlink_to(tmp_path / "private.md")
    with pytest.raises(InputError, match="outside the study's folder"):
        load_study(str(write_study(folder, f'debrief = "{typed}"\n', READING)), confined=True)


def test_the_design_changes_with_the_tasks_and_not_with_the_texts(tmp_path):
    def design(*parts):
        return load_study(str(write_study(tmp_path, *parts))).study.design

    assert design(learning()) == design(READING, learning(), COMMENTS) != design(learning("rounds = 2"))


WHOLE = HEADER + READING + QUIZ + COMMENTS + BETS + "conditions = ['1v2']\n"
VALUES = st.sampled_from(
    ["0", "-1", "1e99", "nan", "true", "''", "'x'", "'.'", "[]", "[[]]", "{}", "{ a = 1 }", "1979-05-27"]
)
KEYS = st.sampled_from([*Study.model_fields, "kind", "text", "questions", "items", "words", "only_for"])


@settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(place=st.integers(0, WHOLE.count("\n")), key=KEYS, value=VALUES, replaces=st.booleans())
def test_any_edit_loads_or_is_refused_by_name(tmp_path, place, key, value, replaces):
    lines = WHOLE.split("\n")
    lines[place : place + replaces] = [f"{lines[place].split('=')[0] if replaces else key} = {value}"]
    (path := tmp_path / "edited.toml").write_text("\n".join(lines))
    try:
        study = load_study(str(path)).study
    except InputError as refusal:
        assert str(refusal).startswith(str(path))  # noqa: PT017
    else:
        assert len(study.block) == len(tomllib.loads(path.read_text())["block"])
