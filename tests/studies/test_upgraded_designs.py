import sqlite3
from contextlib import closing

from daxlab.studies import read_study
from tests.store.keep_format import RELEASED
from tests.store.test_released import unpack
from tests.support.studies import learning, study_from


def test_the_bundled_words_of_a_released_study_make_the_same_design_as_todays(tmp_path):
    with closing(sqlite3.connect(unpack(RELEASED / "0002", tmp_path))) as connection:
        (definition,) = connection.execute("SELECT definition FROM versions ORDER BY id").fetchone()
    [then] = [block for block in read_study(definition).block if block.kind == "word-learning"]
    today = then.model_copy(update={"words": study_from(learning()).study.block[0].words})
    assert then.words != today.words
    assert then.as_designed() == today.as_designed()
