"""The texts that the player shows in a word-learning block. Each response format adds its own."""

from collections.abc import Sequence

from ...episodes import FORMATS
from .settings import Stage

_IN_ANY_BLOCK = {
    "part_title": "Part {part} of {parts}",
    "round_title": "Round {round} of {rounds}",
    "training_title": "Watch and listen",
    "training_prompt": "Try to work out which word goes with which object. There is nothing to click.",
    "training_break": "Take a short break if you like. The next part has new words and new objects.",
    "training_again": "You will now see and hear the same objects and words again.",
    "training_attention": "Now and then a star will appear. Click or tap it as soon as you see it.",
    "attention_star": "Star",
    "test_title": "Now the test",
    "test_intro": "You will hear each word once. Choose the object it goes with. If unsure, guess.",
    "test_object": "Object {number}",
    "confidence_prompt": "How sure are you?",
    "confidence_least": "Just guessing",
    "confidence_most": "Certain",
}
_WITH_STAGES = {
    "ready_title": "Ready?",
    "practice_title": "First, some practice",
    "reading_title": "Watch and read",
    "training_questions": "Try to work out which word goes with which object. You will be asked as you go. "
    "If unsure, guess.",
    "test_questions": "You will be asked about the words. If unsure, guess.",
    "test_word": "Word {number}",
    "marked_object": "The object in question",
    "play_again": "Play again",
    "done": "Done",
    "time_limit": "Seconds for each answer: {seconds}",
    "time_up": "Time is up",
    "feedback_right": "Right",
    "feedback_wrong": "Not right",
    "feedback_option": "The right answer",
    "feedback_answer": "The answer is {answer}",
    "pick_intro": "You will pick the objects that are named next.",
    "pick_prompt": "Pick {count} to learn about next",
    "pick_count": "Picked: {picked} of {count}",
    "wait_title": "A short wait",
    "wait_prompt": "The study goes on when the time is up.",
}
_OF_FORMATS = {key: text for each in FORMATS.values() for key, text in each.strings.items()}
STRINGS = _IN_ANY_BLOCK | _WITH_STAGES | _OF_FORMATS
# The adult reads these, which are worded once for every children's task.
_FOR_CHILDREN = ("child_title", "child_prompt", "child_pause")


def strings_shown(stages: Sequence[Stage], *, for_children: bool) -> list[str]:
    """The keys that a translation needs, given the stages and changes to them that a block writes."""
    keys = [*_IN_ANY_BLOCK, "test_prompt"]
    if stages:
        rows = [row for stage in stages if stage.trials for row in stage.trials.rows]
        used = {"choose", *(each.respond for each in stages), *(row.respond for row in rows)}
        keys += [*_WITH_STAGES, *(key for name in FORMATS if name in used for key in FORMATS[name].strings)]
    return [*keys, *_FOR_CHILDREN] if for_children else keys
