"""Word learning: stages of trials on one vocabulary.

The parts follow a block from its study file to its export:

1. `block_keys`, `settings`, `cells` and `trial_table` read what the researcher wrote. When the study loads,
   `completing` and `stages` fill in each condition's stages, and `checks` and `row_checks` refuse mistakes.
2. At enrolment, `block` turns a condition into a `script`, `drawing` and `word_tests` draw its trials, and
   `dealing` gives their roles stimuli. The result is the data in `drawn`. What depends on a choice is there
   as a `Branch`, which is looked up and never worked out.
3. `view` is what the player gets, and `events` what it sends back. `acting` stands in for it in simulations.
4. `playthrough` follows the branches and the log to the `Episode`, and `rows` and `trial_rows` export it.
5. `scoring` makes scored trials of those rows, and `methods` and `replication` describe the block in words.

A *role* is a word or object of the design, before it has a stimulus. The rest of daxlab uses only
`block.WordLearning` and `plan.LearningPlan`.
"""

from .block import WordLearning
from .plan import LearningPlan
from .settings import Condition, Stage
from .word_tests import WordTests

__all__ = ["Condition", "LearningPlan", "Stage", "WordLearning", "WordTests"]
