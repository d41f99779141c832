import csv
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daxlab.errors import InputError
from daxlab.tables import formats, parse_records, parse_table, plain_csv, read_table, tables_in

COLUMNS = ["word", "mean_accuracy"]


def parse(text, layout=COLUMNS):
    return parse_table("t.csv", text.encode(), layout)


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (b"word,mean_accuracy\n1,0.5\n2,0.25\n", [2, 3]),
        (b"\xef\xbb\xbfWord;Mean Accuracy\r\n1;0,5\r\n2;0,25\r\n;\r\n", [2, 3]),
        (b'"My study", 2024\n\n WORD \tnote\tmean-accuracy\t\n1\ta, b\t50%\n\n2.0\t\t.25\t\n', [4, 6]),
        (b'sep=;\n"word";"mean.accuracy";note\n"1";"0,5";"two\nlines"\n2;0.25', [3, 5]),
        (b"word, mean_accuracy\r1, 0.5\r2, 0.25\r", [2, 3]),
        (b'"Pilot" data\nword,mean_accuracy\n1,0.5\n2,0.25\n', [3, 4]),
        (
            workbook(
                data=[["Title"], [], [None, "Word", "Mean accuracy"], [None, 1, 0.5], [None, 2.0, 0.25]]
            ),
            [4, 5],
        ),
    ],
    ids=["clean", "european", "tabs", "quoted", "spaced", "quoted-title", "xlsx"],
)
def test_files_as_people_save_them_read_alike(content, lines):
    table = parse_table("t", content, COLUMNS)
    assert table.integers("word").to_list() == [1, 2]
    assert table.numbers("mean_accuracy", 0, 1).to_list() == [0.5, 0.25]
    assert table.lines.to_list() == lines


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text('ab,;\t"\n é', max_size=8), max_size=5), st.sampled_from(",;\t"))
def test_any_text_survives(cells, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([["word", "note"], *enumerate(cells)])
    notes = parse(saved.getvalue(), ["word", "note"]).texts("note", required=False)
    assert notes.to_list() == [cell.strip() or None for cell in cells]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header row with the columns word, mean_accuracy"),
        ("title\nword,score\n1,1", "line 2: the header has no column 'mean_accuracy'"),
        ("word,Word,mean_accuracy\n1,1,1", "line 1: there are two columns called 'word'"),
        ("word,mean_accuracy\n1,0,5", "line 2: there are 3 cells under 2 headings"),
        ('word,mean_accuracy\n1,1\n2,"1\n3,1', "line 3: .*quotation marks"),
        ("word,mean_accuracy\n\n1,1\n,1", "line 4: word is empty"),
        ("word,mean_accuracy\n1.5,1", "line 2: word must be a whole number from 1, not '1.5'"),
        ("word,mean_accuracy\n1,nan", "line 2: mean_accuracy must be a number from 0 to 1, not 'nan'"),
        ("word,mean_accuracy\n1,45", "not '45'"),
    ],
)
def test_faults_are_named_with_their_line(text, message):
    def read():
        table = parse(text)
        return table.integers("word"), table.numbers("mean_accuracy", 0, 1)

    with pytest.raises(InputError, match=message):
        read()


def test_a_comma_that_could_be_thousands_is_not_guessed():
    assert parse("a;rt\n;1,234\n;2,5", ["rt"]).numbers("rt").to_list() == [1.234, 2.5]
    with pytest.raises(InputError, match=r"line 2: .*thousands"):
        parse("a;rt\n;1,234\n;900", ["rt"]).numbers("rt")


def test_a_single_column_keeps_its_commas_apart():
    assert parse("Word\nbosa\n\nmanu\n", ["word"]).texts("word").to_list() == ["bosa", "manu"]


def test_lists_flags_and_missing_cells():
    table = parse('choices,kept\n1 2  3,TRUE\n"4, 5",0\nNA,\n,no', ["choices"])
    assert table.integer_lists("choices", required=False).to_list() == [[1, 2, 3], [4, 5], None, None]
    assert table.flags("kept", required=False).to_list() == [True, False, None, False]
    assert table.integers("absent", required=False).to_list() == [None] * 4


def test_other_encodings_and_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="line 2: this is not UTF-8"):
        parse_table("t.csv", "word\né".encode("latin-1"), ["word"])
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w") as archive:
        archive.writestr("notes.txt", "")
    with pytest.raises(InputError, match="not a readable xlsx"):
        read_table(tmp_path / "t.xlsx", ["word"])


def test_tables_in_a_folder_a_zip_and_a_workbook(tmp_path):
    (tmp_path / "Bets.CSV").write_text("word\n7")
    (tmp_path / "book.xlsx").write_bytes(workbook(Bets=[["word"], [7]]))
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("export/bets.csv", "word\n7")
        archive.writestr("export/old/bets.csv", "word\n8")
    for path in (tmp_path, tmp_path / "book.xlsx", tmp_path / "export.zip"):
        assert tables_in(path)["bets"](["word"]).integers("word").to_list() == [7]
    assert tables_in(tmp_path / "Bets.CSV") == {}


def test_a_zip_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("daxlab.tables.formats.MOST_MEGABYTES", 1)
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bets.csv", "0" * 2_000_000)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        tables_in(tmp_path / "export.zip")["bets"](["word"])


def cells_in(content):
    return [record.cells for record in parse_records("t", content, ["word", "kind"])]


def test_what_pasting_leaves_behind_is_dropped():
    pasted = "word,kind\ncafe\u0301\u200b,a_x000D_\nWord,Kind\n\ufeffdog,b\n"
    assert cells_in(pasted.encode()) == [{"word": "caf\u00e9", "kind": "a"}, {"word": "dog", "kind": "b"}]


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#NAME?", "#WERT!", "Err:502"])
def test_a_formulas_error_is_no_value(error):
    with pytest.raises(InputError, match=r"line 3: kind is .*, a formula's error"):
        cells_in(f"word,kind\ncup,#FF0000\ndog,{error}\n".encode())


def test_a_cell_merged_down_belongs_to_each_of_its_rows():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["word", "kind"], ["cup", "thing"], ["hat"], [], ["key"], ["dog"]):
        book.active.append(row)
    book.active.merge_cells("B2:B5")
    book.save(saved)
    assert [cells.get("kind") for cells in cells_in(saved.getvalue())] == ["thing", "thing", "thing", None]


def test_a_formula_without_its_result_is_not_taken_for_an_empty_cell():
    with pytest.raises(InputError, match="the formula in B2 was saved without its result"):
        cells_in(workbook(data=[["word", "kind"], ["cup", "=A2"]]))


def outcome(read):
    try:
        table = read()
    except InputError as error:
        return str(error)
    return table.frame.to_dicts(), table.lines.to_list()


@pytest.mark.parametrize(
    ("content", "is_plain"),
    [
        (b"word,mean_accuracy\n" + b"1,0.5\n 2 ,\n,\n#\xc3\xa9,NA\n" * 5, True),
        (b"\xef\xbb\xbfWord;;Mean Accuracy\r\n1;x;0,5\r\n2;;0,25\r\n\r\n", True),
        (b"word\tmean_accuracy\n1\t0.5", True),
        (b"word,mean_accuracy\n", True),
        (b"word,mean_accuracy\n" + b"1,0.5\n" * 20 + b'"2,3",1\n', False),
        (b"word,mean_accuracy\n1,0.5\n\n2,1\n", False),
        (b"word,mean_accuracy\n1,0,5\n2\n", False),
        (b"word,mean_accuracy\n1,0.5\r2\n", False),
        (b"word,mean_accuracy\n1,\xe9\n", False),
        (b"word,mean_accuracy,Word\n1,2,3\n", False),
    ],
)
def test_the_quick_reader_agrees_with_the_general_one(content, is_plain, tmp_path, monkeypatch):
    monkeypatch.setattr(plain_csv, "_BYTES_AT_ONCE", 32)
    (path := tmp_path / "t.csv").write_bytes(content)
    assert (plain_csv.read_plain("t", io.BytesIO(content), [COLUMNS], bool, 1) is not None) == is_plain
    assert outcome(lambda: read_table(path, COLUMNS)) == outcome(
        lambda: parse_table(str(path), content, COLUMNS)
    )


def test_only_the_columns_that_are_read_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MOST_MEGABYTES", 1)
    (path := tmp_path / "t.csv").write_text("word,mean_accuracy,note\n" + f"1,1,{'x' * 995}\n" * 1500)
    assert read_table(path, COLUMNS, wanted="word".__eq__).frame.shape == (1500, 1)
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        read_table(path, COLUMNS)
