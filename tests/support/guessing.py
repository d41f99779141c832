"""A study with practice, guesses during training, a test, a tag and a questionnaire."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from daxlab.studies import load_study
from tests.support.studies import write_study

TABLES = {
    "practice.csv": "words,objects\np,p q\n",
    "learn.csv": """words,objects,answer,kind
a,a b c,,near
b,a b c,,far
c,a b c,none,far
a,a b,,near
b,b c,,far
a,a c,,near
b,a b,,=far
""",
}
TRAINING = """
[[block]]
kind = "word-learning"
[[block.stage]]
name = "warm-up"
trials = "practice.csv"
respond = "choose"
practice = true
[[block.stage]]
name = "learn"
trials = "learn.csv"
respond = "choose"
confidence = 4
"""
TEST = '[[block.stage]]\nname = "final"\nphase = "test"\n'
ABOUT = """
[[block]]
kind = "questionnaire"
questions.Bilingual = { prompt = "Bilingual?", options = ["Yes", "No"] }
questions.age = { prompt = "Age?", type = "number", least = 18, most = 80 }
questions.comments = { prompt = "Comments?", type = "text" }
"""


@cache
def guessing(*parts):
    """Without `parts`, the whole study."""
    with TemporaryDirectory() as folder:
        for name, text in TABLES.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        return load_study(str(write_study(folder, *(parts or (TRAINING, TEST, ABOUT)))))
