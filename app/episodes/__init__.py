"""What one person saw and did with one vocabulary: the form that every other package speaks.

An `Episode` is a sequence of `Trial`s, with the `Meanings` of its words. A trial presents words and objects,
and may hold `Question`s. A question names its response format and, once it is answered, holds the response.
A test is just more trials, and a trial order is trials that ask nothing.

`formats/` has a module for each way to respond. Only a response's format knows what is inside it, whether it
is right, and how likely a learner is to give it. `response_format.py` lists what a format must say.

`history.py` follows an episode, to say what had gone before each question.

Words and objects are numbers, so that nothing can depend on how they are spelled. `Names` keeps the names.
"""

from .episode import AgeGroup, Episode, Feedback, Over, Phase, Question, Trial, objects_in, words_in
from .formats import FORMATS
from .meanings import Meanings
from .names import Names
from .response_format import Offer, Response, ResponseFormat

__all__ = [
    "FORMATS",
    "AgeGroup",
    "Episode",
    "Feedback",
    "Meanings",
    "Names",
    "Offer",
    "Over",
    "Phase",
    "Question",
    "Response",
    "ResponseFormat",
    "Trial",
    "objects_in",
    "words_in",
]
