"""An order file is read as it was meant, or refused with the doubt."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daxlab.episodes import Trial
from daxlab.errors import InputError
from daxlab.orders import Design, generate_order, parse_order, read_order, write_order
from tests.reference_data import DATA, needs_reference_data

TWO_TRIALS = (Trial((1,), (1, 2, 3)), Trial((2,), (2, 4, 1)))
PAIRS = tuple(Trial(pairs, pairs) for pairs in [(4, 7), (2, 11), (3, 5)])
SIX = ["11 12", "13 14", "15 11", "12 13", "14 15", "11 13"]


@pytest.mark.parametrize(
    "text",
    [
        "w\to1\to2\to3\n1\t1\t2\t3\n2\t2\t4\t1\n",
        "w o1 o2 o3\n1 1 2 3\n2 2 4 1\n",
        "w o1 o2 o3\n1,1,2,3\n2,2,4,1\n",
        "Label;Picture 1;Picture 2;Picture 3\n1;1;2;3\n2;2;4;1\n",
        "word,object,foil1,foil2\n1,1,2,3\n2,2,4,1\n",
        "pair,distractor_1,distractor_2\n1,2,3\n2,4,1\n",
        "objects | words\n1 2 3 | 1\n2 4 1 | 2\n",
        "# objects | words\n1 2 3 | 1\n2 4 1 | 2\n",
        "trial | words | objects\n1 | 1 | 1 2 3\n2 | 2 | 2 4 1\n",
        "trial words | objects\n1 1 | 1 2 3\n2 2 | 2 4 1\n",
        '"w" "o1" "o2" "o3"\n"1" 1 1 2 3\n"2" 2 2 4 1\n',
        "note,word,objects\nthe very first easy warm-up trial,1,1 2 3\n,2,2 4 1\n",
    ],
)
def test_headers_say_which_numbers_are_words(text):
    assert parse_order(text, "order.txt") == TWO_TRIALS


@pytest.mark.parametrize(
    "text",
    [
        "4 7\x0c2 11\N{LINE SEPARATOR}3 5",
        "Pilot, second try\n4 7\n2 11\n3 5",
        "Experiment 3 block 2\n4 7\n2 11\n3 5",
        "left,right,trial\n4,7,1\n2,11,2\n3,5,3",
        "block,a,b\n1,4,7\n1,2,11\n2,3,5",
        "block,trial,pair1,pair2\n1,1,4,7\n1,2,2,11\n2,1,3,5",
        "pair1,pair2,duration\n4,7,2000\n2,11,2000\n3,5,2000",
        ",V1,V2\n0,4,7\n1,2,11\n2,3,5",
    ],
)
def test_nothing_else_is_taken_for_a_pair(text):
    assert parse_order(text, "order.txt") == PAIRS


@pytest.mark.parametrize("title", ["Trials for Monday", "Block A", "Word object pairs", "Trial list"])
def test_a_title_takes_no_column_away(title):
    assert parse_order(f"{title}\n1 2 3\n4 5 6", "order.txt")[0] == Trial((1, 2, 3), (1, 2, 3))


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("1 2\r\n2 1 5\r\n3 4\r\n3 6 4\r\n5 6\r\n1 6 5\r\n", r"alternate lines.*words \| objects"),
        ("1 2\n2 1\n3 4\n4 3\n", "alternate lines"),
        ("1 2\n2 1 5\n\n3 4\n3 6 4\n\n5 6\n1 6 5\n\n", r"each paragraph.*words \| objects"),
        ("1\n2\n3\n\n4\n5\n6\n\n1\n4\n7\n", "each paragraph"),
        ("1 2\n3 4\n5 6\n\n2 1 5\n3 6 4\n1 6 5\n", "one table and their objects in the next"),
        ("1 2 3; 4 5 6; 7 8 9", "several lists"),
        ("1,024\t5\n6\t7", "several lists"),
        ("1 2 first trial\n3 4\n5 6", "line 1: this could be a title or a trial"),
        ("practice only: 1 2\n3 4\n5 6", "line 1: this could be a title or a trial"),
        ("4 seven\n3 5", "line 1: this could be a title or a trial"),
        ("NA NA\n3 5", "line 1: this trial has no pairs"),
        ("pair1,pair2\nfour,seven\n3,5", "line 2: 'four'"),
        ("\n".join(f"{n} {line}" for n, line in enumerate(SIX, 1)), "first column counts from 1 to 6"),
        ("\n".join(f"{line} {n}" for n, line in enumerate(SIX, 37)), "last column counts from 37 to 42"),
        ("\n".join(f"301 {line}" for line in SIX), "first column is always 301"),
        ("word,object,lure\n1,1,2\n2,2,3", "what the column 'lure' holds"),
        ("left,right,seconds\n1,2,5\n3,4,8", "what the column 'seconds' holds"),
        ("word,target,foil\n1,1,2\n2,2,3", "what the column 'target' holds"),
        ("words,,objects\n1,2,1\n3,4,3", "what column 2 holds"),
        (",a,b\n9,1,2\n8,3,4", "what column 1 holds"),
        ("w1 w2 o1 o2\n1 2 1 2\n3 3 4", "line 3: it is not clear which of the header's columns is empty"),
        ("word,object,trial\n1,1,1\n2,2,1\n3,3,2", "line 3: the column 'trial' must count upwards"),
        ("pair1,pair2,trial\n1,2,2\n3,4,1", "line 3: the column 'trial' must count upwards"),
        ("subject,pair1,pair2\na,1,2\nb,3,4", "line 3: a second subject starts here"),
        ("phase,words,objects\ntrain,1,1 2\ntest,1,1 2 3", "line 3: a second phase starts here"),
    ],
)
def test_a_doubt_is_named(text, doubt):
    with pytest.raises(InputError, match=rf"^order\.txt.*{doubt}"):
        parse_order(text, "order.txt")


@pytest.mark.parametrize("header", ["pairs", "words | objects"])
def test_a_header_settles_the_doubt(header):
    assert len(parse_order(f"{header}\n1 2\n2 1\n3 4\n4 3\n", "order.txt")) == 4


SIDES = st.lists(st.integers(1, 6), min_size=1, max_size=3, unique=True).map(tuple)
TRIALS = SIDES.map(lambda pairs: Trial(pairs, pairs))
UNEQUAL_TRIALS = st.tuples(SIDES, SIDES).map(lambda sides: Trial(*sides))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(TRIALS, min_size=1, max_size=8) | st.lists(UNEQUAL_TRIALS, min_size=1))
def test_whatever_is_written_reads_back(tmp_path_factory, trials):
    path = tmp_path_factory.getbasetemp() / "written.txt"
    write_order(tuple(trials), path)
    assert read_order(path) == tuple(trials)


@pytest.mark.parametrize("pairs", [6, 9, 18])
def test_plain_orders_raise_no_doubt(pairs):
    for seed in range(60):
        order = generate_order(Design(pairs=pairs, least_gap=0), seed)
        lines = [" ".join(map(str, random.Random(seed).sample(words, 3))) for words, *_ in order]
        assert len(parse_order("\n".join(lines), "order.txt")) == len(order)


@needs_reference_data
def test_no_published_order_is_misread_on_alternate_lines():
    for path in DATA.glob("*/orders/*.txt"):
        text = "\n".join(" ".join(map(str, side)) for trial in read_order(path) for side in trial[:2])
        with pytest.raises(InputError, match="alternate lines"):
            parse_order(text, path.name)
