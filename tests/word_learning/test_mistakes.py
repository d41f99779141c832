"""Trial tables as people save them, and what is said of a mistake."""

import subprocess
import sys

import openpyxl
import pytest

from daxlab.editing.starting import start_study
from daxlab.errors import InputError
from daxlab.studies import load_study
from tests.support.studies import write_study
from tests.word_learning.designs import BLOCK, TEST, load, stage

ASK = 'respond = "choose"'
# A small folder loads faster than the usual one.
FEW = 'words = "bundled:familiar-words"\nobjects = "bundled:shapes"\n'
FIRST = "words,objects,answer\nmip,mip tove,\n"
CLEAN = "words,objects,answer,kind\n1 2,1 2 3,none,a\n1,chosen(1) new,chosen(1),b\n"


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("mip,chosen(mipp) new,", "unknown name: no trial has the word 'mipp'. Did you mean 'mip'?"),
        ("mipp,mip tove,", "'mipp' is an unknown name: no object has it. Did you mean 'mip'?"),
        ("Mip,mip tove,", "'Mip' is 'mip' elsewhere."),
        (
            "tove,chosen(tove) new,",
            "chosen(tove) refers to a choice that has not been made yet. Put this row",
        ),
        ("mip,mip tove,river", "The answer river is not offered. Add it to the objects (mip tove)"),
        ("mip,chosen(mip) new,unchosen(mip)", "The answer unchosen(mip) is not offered."),
        ("mip,tove x,", "The answer for 'mip', mip, is not offered."),
        ("mip tove,mip tove,mip", "one answer, but a question about each of 2 words"),
        ("mip,mip mip,", "mip is among the objects twice."),
        ("mip,mip,", "needs at least 2 objects"),
        ("mip,chose(mip) new,", "Write chosen(WORD) or unchosen(WORD)."),
        ("mip,=SUM x,", "'=SUM' cannot be a name."),
        ("mip,unknown mip,", "'unknown' has a meaning of its own"),
        ("mip,06-Jan,", "is a date, as a spreadsheet makes of a range"),
        *((f"mip,{date},", "is a date") for date in ("01-févr", "01. Feb", "Jan-18", "1/2", "1月2日")),
        ("mip,1.2,", "'1.2' is a number, as a spreadsheet makes of a list"),
        ("mip,mip tove,NA", "answer is NA, as programs write an empty cell."),
        ("mip,1-999999999,", "at most 5,000"),
        ("Total,,", "a row of totals"),
        ("mip,mip new.,", "'new.' cannot be a name."),
        ("mip,mip new,new", "answer cannot be `new`"),
    ],
)
def test_a_mistake_in_a_table_names_its_file_row_and_fix(rest, expected):
    with pytest.raises(InputError) as refusal:
        load(FEW, stage(ASK), trials=FIRST + rest)
    assert "trials.csv, row 3: " in str(refusal.value)
    assert expected in str(refusal.value)


@pytest.mark.parametrize(
    ("parts", "table", "expected"),
    [
        ([stage(f"{ASK}\nshuffle = true")], FIRST + "mip,chosen(mip) new,", "The stage is shuffled."),
        ([stage()], "words,objects,condition\na,a,hard", "row 2: There is no condition 'hard'."),
        ([stage()], "words,objects,respond\na,a b,chose", "Did you mean 'choose'?"),
        ([stage()], "words,objects,lag\na,a,1", "the export has its own column 'lag'"),
        ([stage()], "word,objects\na,a", "no column 'words'"),
        ([stage()], "words,objects\n", "has no trials"),
        ([stage()], "words,objects\na,a:3", "There is no a:3"),
        ([stage("objects_per_trial = 12")], FIRST, "needs 12 different objects, but the folder has 9"),
        ([stage("pairs = 6")], FIRST, "stage[1].pairs: The trial table already decides this."),
        ([stage("choices = 2")], FIRST, "stage[1].choices: This needs a test that has no trials of its own."),
        ([stage(f"{ASK}\nrepeat = 3\nuntil_correct = 0.8")], FIRST, "until_correct: This needs `feedback`"),
        ([stage("talkers = 'anna'")], FIRST, "None of the words has 'anna' among its talkers."),
        ([stage("feedback = 'answer'")], FIRST, "stage[1].feedback: This needs a response. Set `respond`."),
        (
            [stage('respond = "select"')],
            "words,objects\na,a\na,unchosen(a) b",
            "a trial with only one object",
        ),
        ([stage("pick = 1")], FIRST, "0 of the words name tove."),
        ([stage(), stage()], FIRST, "An earlier stage is called 'trials'."),
        ([TEST, stage()], FIRST, "No earlier training has a word to test."),
        ([stage(), TEST, "tested = 'mp'"], FIRST, "No earlier training has 'mp'. Did you mean 'mip'?"),
        (["meanings.mip = 'tov'", stage()], FIRST, "meanings.mip: No trial has the object 'tov'."),
        (["items = [{ names = 'mop', text = 'x' }]", stage()], FIRST, "No trial has the name 'mop'."),
        (
            ["items = [{ names = 'mip', object_tags.colour = 'pink' }]", stage()],
            FIRST,
            "None has colour 'pink'",
        ),
        (
            ["conditions.a.stage.trial.repeat = 2", stage()],
            FIRST,
            "no stage of this name. Did you mean 'trials'?",
        ),
        (
            ["for_children = true", stage("prompt = 'Look!'")],
            FIRST,
            "a written prompt, which children cannot",
        ),
    ],
)
def test_a_mistake_in_a_stage_is_named(parts, table, expected):
    with pytest.raises(InputError) as refusal:
        load(FEW, *parts, trials=table)
    assert expected in str(refusal.value)


def study_with(folder, name, keys=""):
    return load_study(
        str(write_study(folder, BLOCK, FEW, f'[[block.stage]]\ntrials = "{name}"\n{ASK}\n{keys}'))
    )


def test_a_table_as_people_save_it_is_the_same_design(tmp_path):
    (tmp_path / "clean.csv").write_text(CLEAN)
    saved = "\ufeffMy trials;;;\r\n\r\nKind; Words ;OBJECTS;Answer\r\n"
    saved += 'a;1, \uff12;1-3;None\r\n;;;\r\nb;1.0;"Chosen (1); NEW";chosen(1)'
    (tmp_path / "saved.csv").write_bytes(saved.encode())
    book = openpyxl.Workbook()
    book.active.append(["words", "objects", "answer", "kind"])
    book.active.append(["x", "x y"])
    sheet = book.create_sheet("Learn")
    for line in CLEAN.splitlines():
        sheet.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(tmp_path / "book.xlsx")
    forms = [("clean.csv",), ("saved.csv",), ("book.xlsx", "sheet = 'learn'")]
    assert len({study_with(tmp_path, *form).study.design for form in forms}) == 1
    with pytest.raises(InputError, match="same columns on the sheets"):
        study_with(tmp_path, "book.xlsx")
    (tmp_path / "edited.csv").write_text(CLEAN.replace("1 2 3", "1 2 4"))
    assert study_with(tmp_path, "edited.csv").study.design != study_with(tmp_path, "clean.csv").study.design


def test_a_study_that_starts_from_another_gets_its_own_table(tmp_path):
    (tmp_path / "clean.csv").write_text(CLEAN)
    model = study_with(tmp_path, "clean.csv")
    written = start_study(tmp_path / "mine" / "next.toml", model)
    assert [path.name for path in written] == ["next.toml", "next-clean.csv"]
    assert load_study(str(written[0])).study.design == model.study.design


def test_a_server_reads_a_table_without_polars(tmp_path):
    (tmp_path / "clean.csv").write_text(CLEAN)
    study_with(tmp_path, "clean.csv")
    code = "import sys, daxlab.studies as s; s.load_study(sys.argv[1]); sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "tiny.toml"], check=False).returncode == 0


@pytest.mark.parametrize(
    ("table", "note"),
    [
        ("words,objects\nmip,mip tove\nmpi,mip tove", "so mean nothing: mpi."),
        ("words,objects\ntove,tove\ntove,tvoe", "row 3, 'tove' lacks its object, and nothing names 'tvoe'"),
        ("words,objects,kind\na,a,Easy\nb,b,easy", "has both 'Easy' and 'easy'"),
        ("words,objects,kind\na,a,2\nb,b,2.0", "has both '2' and '2.0'"),
        ("words,objects,feedback\na,a b,answer", "the column 'feedback' does nothing"),
    ],
)
def test_a_likely_slip_in_a_valid_table_gets_a_note(table, note):
    [found] = load(stage(), trials=table).notes()
    assert note in found


@pytest.mark.parametrize(("modality", "is_noted"), [("spoken", True), ("both", False)])
def test_typing_words_that_were_never_written_gets_a_note(modality, is_noted):
    recall = 'over = "words"\nrespond = "type"'
    loaded = load(stage(f'modality = "{modality}"'), TEST, recall, trials="words,objects\na,a\nb,b")
    assert any("exact spelling" in note for note in loaded.notes()) == is_noted
