"""Every text that daxlab itself shows to participants. Each kind of block adds its own."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..settings import SettingError
from ..tasks import KINDS
from ..wording import suggestion

if TYPE_CHECKING:
    from .study import Study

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
    "preview_run": "This is a preview. It is kept as a test run, which is neither counted nor paid.",
    "used_before": "Someone has already used this browser for this study. Each person may take part once.",
    "same_person": "That was me: go back to where I was",
    "next_person": "Someone else is taking part now",
    "needs_javascript": "This study needs JavaScript. Please switch it on, or use another browser.",
    "device_unsuitable": "This study cannot run on this device or browser. You can open the link on "
    "another, or leave the study.",
    "leave": "Leave the study",
    "leave_prompt": "If you leave, the study ends here and you cannot take it up again.",
    "leave_cancel": "Stay in the study",
    "last_try": "This is your last try: a wrong answer ends the study.",
    "clear_choice": "Clear my choice",
    "number_needed": "Please type a number, such as 7.5 or 1250, with nothing between the thousands.",
    "number_whole": "Please type a whole number.",
    "number_least": "Please type {least} or more.",
    "number_most": "Please type {most} or less.",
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
    "paused_often": "The study keeps being interrupted. Closing other tabs and programs may help, or open "
    "this page's address in another browser. Otherwise you can leave the study.",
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
    "exit_declined": "You chose not to take part. We keep only a scrambled form of your ID, to remember "
    "that choice. If it was a mistake, please contact the researcher.",
    "exit_repeated": "You have already taken part in this study, and cannot take part again.",
    "exit_screened_out": "We are sorry, but you are not eligible for this study.",
    "exit_failed_checks": "Your answers did not match the instructions, so the study ends here.",
    "exit_incompatible_device": "We are sorry, but the study cannot run on this device.",
    "exit_withdrawn": "You have withdrawn, and your answers are deleted.",
    "exit_withdrawal_requested": "Your request is recorded. The researcher will check that it came from "
    "you, and then delete your answers.",
    "exit_credit": "One step is left. Your payment or credit depends on the button below, which takes you "
    "back to {recruiter}.",
    "exit_code": "Your code",
    "exit_paste_code": "One step is left. To be paid, paste the code below into the task on {recruiter}.",
    "exit_code_elsewhere": "Your code is shown only in the browser in which you finished. The researcher "
    "can also find you by your ID.",
    "exit_return": "Return to {recruiter}",
    "exit_return_task": "Please return this task on {recruiter} without submitting it.",
    "exit_close": "You can close this page.",
    "withdraw": "Withdraw from the study",
    "withdraw_prompt": "Withdrawing deletes all your answers for good, and you cannot take part again. "
    "If you are owed payment, contact the researcher first.",
    "withdraw_confirm": "Withdraw and delete my answers",
    "withdraw_request_prompt": "This page was opened with your ID alone, so it cannot delete anything "
    "itself. You can ask the researcher to delete all your answers for good, or withdraw at once in the "
    "browser in which you agreed to take part.",
    "withdraw_request": "Ask to have my answers deleted",
    "withdraw_cancel": "Go back",
}
SESSION_STRINGS = {
    "consent_sessions": "About {minutes} minutes in all, over {sessions} sessions",
    "session_next": "This study has another session. Please come back between these times.",
    "session_return_here": "Keep this page's address, and open it again then.",
    "session_return_recruiter": "You will find it on {recruiter} as a study of its own.",
    "session_opens": "From",
    "session_closes": "Until",
    "session_start": "Start the next session",
    "session_early": "Thank you for coming back. This session is not open for you yet. Please come again "
    "between these times.",
    "session_missed": "Thank you for coming back. We are sorry, but the time for this session has passed. "
    "What you did before still helps us, and any payment for it stands.",
    "session_not_invited": "This session is only for people who finished the one before it.",
}
DEFAULT_STRINGS = (
    COMMON_STRINGS
    | SESSION_STRINGS
    | {key: text for kind in KINDS.values() for key, text in kind.strings.items()}
)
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


def untranslated(study: "Study") -> list[str]:
    """The keys that a study may show in daxlab's own words."""
    shown = [*COMMON_STRINGS, *(key for block in study.block for key in block.strings_shown())]
    if study.sessions:
        shown += SESSION_STRINGS
    return [key for key in dict.fromkeys(shown) if key not in study.strings]
