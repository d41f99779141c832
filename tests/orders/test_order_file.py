import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daxlab.episodes import Trial
from daxlab.errors import InputError
from daxlab.orders import parse_order, read_order, write_order
from daxlab.orders.limits import MOST_TRIALS
from tests.reference_data import DATA, needs_reference_data

PLAIN = tuple(Trial(pairs, pairs) for pairs in [(4, 7, 16), (2, 11, 1), (3, 5, 6)])
UNEQUAL = (Trial((4, 7), (4, 7, 16)), Trial((2, 1), (1, 2, 9)))


@pytest.mark.parametrize(
    "text",
    [
        "4 7 16\n2 11 1\n3 5 6",
        "4\t7\t16\r\n2\t11\t1\r\n3\t5\t6\r\n",
        "4 7 16\r2 11 1\r3 5 6\r",
        "4,7,16,,\n,,,,\n2,11,1,,\n\n3,5,6,,\n",
        '"4";"7";"16"\n"2";"11";"1"\n"3";"5";"6"\n',
        "  4,  7, 16 \n2.0, 11.0, 1.0\n03,\N{NO-BREAK SPACE}5, 6, NA\n",
        "   4.0000000e+00   7.0000000e+00   1.6000000e+01\n2E0 1.1E+001 1e+00\n3.000000 5.0000 6.00\n",
        "trial,pair1,pair2,pair3\n1.0e+00,4,7,16\n2.0e+00,2,11,1\n3.0e+00,3,5,6\n",
        "# pilot\n4 7 16  # first\n2 11 1\n3 5 6\n",
        "Experiment 3\n2024-05-01 pilot order\n\nV1,V2,V3\n4,7,16\n2,11,1\n3,5,6\n",
        "Trials of the first block\n4 7 16\n2 11 1\n3 5 6\n",
        "Pairs for Monday\n4 7 16\n2 11 1\n3 5 6\n",
        "Trials,,\n4,7,16\n2,11,1\n3,5,6\n",
        "pairs\n4 7 16\n2 11 1\n3 5 6\n",
        "Trial;Pair 1;Pair 2;Pair 3\n1;4;7;16\n2;2;11;1\n3;3;5;6\n",
        "condition,pair1,pair2,pair3\n-,-,-,-\nlow,4,7,16\nLow,2,11,1\n,3,5,6\n",
        "trial pairs\n1 4 7 16\n2 2 11 1\n3 3 5 6\n",
        "trial a b c\n1 4 7 16\n2 2 11 1\n3 3 5 6\n",
        "block,trial,pairs\n1,1,4 7 16\n1,2,2 11 1\n1,3,3 5 6\n",
        '"","V1","V2","V3"\n"1",4,7,16\n"2",2,11,1\n"3",3,5,6\n',
        "trial,pair1,pair2,pair3,status\n1.0,4,7,16,ok\n2.0,2,11,1,ok\n3.0,3,5,6,ok\n",
        ",a,b,c\n,4,7,16\n,2,11,1\n,3,5,6\n",
    ],
)
def test_reads_files_as_people_save_them(text):
    assert parse_order(text, "order.txt") == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        "4 7 | 4 7 16\n2 1|1 2 9\n",
        "words | objects\n4,7,|,4,7,16\n2,1,|,1,2,9\n",
        "trial,words,objects,rater\n1,4 7,4 7 16,x\n2,2 1,1 2 9,y\n",
        "Word1\tWord2\tObject1\tObject2\tObject3\n4\t7\t4\t7\t16\n2\t1\t1\t2\t9\n",
        'objects,words\n"4,7,16","4,7"\n"1,2,9","2,1"\n',
    ],
)
def test_reads_words_apart_from_objects(text):
    assert parse_order(text, "order.txt") == UNEQUAL


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("condition,pair1,pair2\nlow,1,2\nlow,3,4\nhigh,1,3", "line 4: a second condition starts here"),
        ("Title only\n", "holds no trials"),
        ("1 2 x3\n4 5 6", "line 1: 'x3'"),
        ("l 2 3\n4 5 6", "line 1: 'l'"),
        ("NaN 7\n4 5", "line 1: 'NaN'"),
        ("about 4 7 16\n1 2 3", "line 1: 'about'"),
        ("1,2,3\n4,#REF!,6", "line 2: '#REF!'"),
        ("#N/A,2,3\n4,5,6", "line 1: '#N/A'"),
        ("1o\n4", "line 1: '1o'"),
        ("1 2\n\nBlock two\n3 4", "line 3: 'Block'"),
        ("0 1 2", "line 1: '0' is not a whole number from 1 to 5,000"),
        ("1 2\n3 -4", "line 2: '-4'"),
        ("1 2.5", "line 1: '2.5'"),
        ("1 2.000", "line 1: '2.000'"),
        ("1 1.25e+01", "line 1: '1.25e"),
        ("1 1e999", "line 1: '1e999'"),
        ("about 4.0e+00 7.0e+00\n1 2", "line 1: 'about'"),
        ("1 5001", "line 1: '5001'"),
        ("1 2\n3 3", "line 2: pair 3 is on this trial twice"),
        ("1 2 |", "line 1: this trial has no objects"),
        ("1 | 2 | 3", "line 1: there is more than one"),
        (" ".join(map(str, range(1, 22))), "line 1: a trial has at most 20 pairs"),
        ("1 " * 5_000, "line 1: this line is too long"),
        ("2 1\n" * (MOST_TRIALS + 1), "line 20001: an order has at most 20,000 trials"),
        ("1 2 3\n2 1 3\n3 1 2\n4 2 3", "seems to number the trials"),
        ("trial,pair\n1,4\n1,7\n2,3", "line 3: the column 'trial' must count upwards"),
        ("words,objects\n1,2,1,2", "line 2: there are more cells than the header has names"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_name_the_file_and_the_line(text, message):
    with pytest.raises(InputError, match=rf"^order\.txt.*{message}"):
        parse_order(text, "order.txt")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*'0123 \t,;|"#\n\n\r\0²', "trial", "words", "objects", "pair", "NA"])))
def test_any_text_gives_trials_or_a_message(pieces):
    try:
        order = parse_order("".join(pieces), "order.txt")
    except InputError:
        return
    assert all(trial.words and trial.objects for trial in order)


def test_reads_what_numpy_saves(tmp_path):
    np.savetxt(tmp_path / "order.txt", [trial.words for trial in PLAIN], header="pairs")
    assert read_order(tmp_path / "order.txt") == PLAIN


def test_a_written_order_reads_back(tmp_path):
    write_order(PLAIN + UNEQUAL, tmp_path / "order.txt")
    assert read_order(tmp_path / "order.txt") == PLAIN + UNEQUAL


def test_an_unwritable_path_is_named(tmp_path):
    with pytest.raises(InputError, match=r"missing.*cannot be written"):
        write_order(PLAIN, tmp_path / "missing" / "order.txt")


@needs_reference_data
def test_every_published_order_loads_whole():
    paths = list(DATA.glob("*/orders/*.txt"))
    assert len(paths) == 53
    for path in paths:
        sides = [line.split("|") for line in path.read_text().splitlines()]
        expected = [Trial(*(tuple(map(int, side[end].split())) for end in (0, -1))) for side in sides]
        assert list(read_order(path)) == expected, path.name
