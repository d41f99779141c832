"""Every text that daxlab itself shows to participants. Each kind of block adds its own."""

import re
from collections.abc import Iterable, Mapping

from ..settings import SettingError
from ..tasks import KINDS
from ..tasks.base import Block
from ..wording import suggestion

COMMON_STRINGS = {
    "consent_length": "About {minutes} minutes",
    "consent_agree": "I agree to take part",
    "consent_parent": "I am this child's parent or guardian, and I agree",
    "consent_decline": "I do not agree",
    "consent_id": "Your {recruiter} ID",
    "consent_age": "Your child's age in years",
    "consent_months": "And months",
    "consent_exposure": "What percentage of the time does your child hear English?",
    "preview": "This is a preview. Accept the HIT to take part.",
    "needs_javascript": "This study needs JavaScript. Please switch it on, or use another browser.",
    "device_unsuitable": "This study cannot run on this device or browser. You can open the link on "
    "another, or leave the study.",
    "leave": "Leave the study",
    "closed": "This study is not taking new participants.",
    "optional": "(optional)",
    "start": "Start",
    "continue": "Continue",
    "try_again": "Try again",
    "welcome_back": "Welcome back",
    "welcome_back_prompt": "You will carry on where you stopped.",
    "loading": "Loading sounds and pictures…",
    "loading_failed": "Some sounds or pictures could not be loaded",
    "loading_advice": "Please check your connection and try again. Your answers so far are kept.",
    "sound_blocked_title": "No sound",
    "sound_blocked": "The sound could not start. Check that speakers or headphones are connected.",
    "paused": "Paused",
    "paused_prompt": "Please keep this page in view. Continue when you are ready.",
    "saving": "Saving your answers…",
    "offline": "Waiting for the connection. Please keep this page open; nothing is lost.",
    "displaced": "The study is now open in another tab or window. Please carry on there.",
    "continue_here": "Continue here instead",
    "failure": "Something went wrong. Your answers so far are kept.",
    "progress": "Progress",
    "exit_completed_title": "Thank you",
    "exit_completed": "All your answers are saved.",
    "exit_title": "Thank you for your time",
    "exit_no_consent": "You chose not to take part. Nothing about you was stored.",
    "exit_screened_out": "We are sorry, but you are not eligible for this study.",
    "exit_failed_checks": "Your answers did not match the instructions, so the study ends here.",
    "exit_incompatible_device": "We are sorry, but the study cannot run on this device.",
    "exit_withdrawn": "You have withdrawn, and your answers are deleted.",
    "exit_code": "Your code",
    "exit_return": "Return to {recruiter}",
    "exit_return_task": "Please return this task on {recruiter} without submitting it.",
    "exit_close": "You can close this page.",
    "withdraw": "Withdraw from the study",
    "withdraw_prompt": "Withdrawing deletes all your answers for good, and you cannot take part again. "
    "If you are owed payment, contact the researcher first.",
    "withdraw_confirm": "Withdraw and delete my answers",
    "withdraw_cancel": "Go back",
}
DEFAULT_STRINGS = COMMON_STRINGS | {
    key: text for kind in KINDS.values() for key, text in kind.strings.items()
}
_BLANK = re.compile(r"\{(\w+)\}")


def fill(text: str, **values: object) -> str:
    return _BLANK.sub(lambda blank: str(values[blank[1]]), text)


def check_strings(strings: Mapping[str, str]) -> None:
    for key, text in strings.items():
        if key not in DEFAULT_STRINGS:
            raise SettingError(f"There is no such string. {suggestion(key, DEFAULT_STRINGS)}", key)
        known = _BLANK.findall(DEFAULT_STRINGS[key])
        for blank in set(_BLANK.findall(text)) - set(known):
            allowed = " and ".join(f"{{{name}}}" for name in known) or "no braces"
            raise SettingError(f"daxlab cannot fill in {{{blank}}}. This string takes {allowed}.", key)


def untranslated(strings: Mapping[str, str], blocks: Iterable[Block]) -> list[str]:
    """The keys that a study with these blocks may show in daxlab's own words."""
    shown = COMMON_STRINGS | {key: text for block in blocks for key, text in block.strings.items()}
    return [key for key in shown if key not in strings]
