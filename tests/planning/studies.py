"""Small studies to plan."""

from tests.support.studies import BETS, learning

TWO = ("one", "two")
AGAINST_CHANCE = '[analysis]\ncompare = { condition = "small" }\n'
ONE_AGAINST_TWO = '[analysis]\ncompare = { condition = "one" }\nagainst = { condition = "two" }\n'
FREQUENCIES = """
[analysis]
compare = { frequency = 4 }
against = { frequency = 2 }

[[block]]
kind = "word-learning"
conditions.mixed = { frequency = [2, 2, 2, 2, 4, 4, 4, 4], pairs_per_trial = 2 }
"""
BETWEEN = """
[between]
dose = ["low", "high"]

[analysis]
compare = { levels = { dose = "high" }, round = 2 }
against = { levels = { dose = "low" }, round = 2 }

[[block]]
kind = "word-learning"
rounds = 2
test = { choices = 3, foils = "companions" }
conditions.few = { pairs = 6, frequency = 2, pairs_per_trial = 2, levels = { dose = "low" } }
conditions.many = { pairs = 6, frequency = 4, pairs_per_trial = 2, levels = { dose = "high" } }
"""
TWO_OF_THREE = ONE_AGAINST_TWO + learning("conditions_each = 2", (*TWO, "three"))
ONE_BET = '[analysis]\ncompare = { condition = "1v2" }\n' + BETS
NINE_PAIRS = (
    '[[block]]\nkind = "word-learning"\nconditions.nine = { pairs = 9, frequency = 4, pairs_per_trial = 2 }\n'
)

FOLLOWS_CHOICES = """
[[block]]
kind = "word-learning"
stage = [{ name = "learn", trials = "follows.csv", respond = "choose", objects_per_trial = 4 }]
"""


def write_trials_that_follow_choices(folder):
    """Each word's second trial keeps the object that was chosen for it, or one that was not."""
    rows = ["phase,words,objects,answer,trial_type"]
    for word, (kind, kept) in zip("abcd", [("same", "chosen"), ("switch", "unchosen")] * 2, strict=True):
        rows += [f"training,{word},,none,{kind}", f"test,{word},{kept}({word}),{kept}({word}),{kind}"]
    (folder / "follows.csv").write_text("\n".join(rows))
