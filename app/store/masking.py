"""Finding recruiters' ids and completion codes by their values, wherever they were typed or pasted."""

import re
from collections.abc import Iterable, Mapping
from typing import get_args

from sqlalchemy.orm import Session

from ..recruiters import Outcome
from .codes import shared_code
from .database import Database
from .studies import study_of, versions_of
from .tables import LaterSession, Run, StoredStudy

HIDDEN = "HIDDEN"
_HIDDEN_ADDRESS = "https://hidden.invalid/"
# Prolific's ids are 24 hexadecimal digits. This finds one that the study never saw in a link.
_HEXADECIMAL_ID = re.compile(r"[0-9a-f]{24,}", re.IGNORECASE)
# Prolific's and SONA's, in an address that was pasted into a text.
_CODE_IN_ADDRESS = re.compile(r"[?&;](?:cc|credit_token)=([A-Za-z0-9]+)")
# Anything shorter could be an age or a rating, and anything this long is no part of a word by chance.
_SHORTEST, _UNMISTAKABLE = 4, 8


def ids_of(run: Run | LaterSession) -> set[str]:
    ids = (value for given in (run.recruiter_ids, *run.earlier_ids) for value in given.values())
    # Mechanical Turk's link also names its own address.
    return {each for each in (*ids, run.code) if each and "://" not in each}


def find_ids(text: str, known: Iterable[str]) -> list[str]:
    """The known ids that are in the text, in any letter case, and whatever is shaped like Prolific's."""
    found = [each for each in _HEXADECIMAL_ID.findall(text) if not (each.isdigit() or each.isalpha())]
    lowered = text.lower()
    for each in sorted(known):
        could_be_a_word = each.isalpha() and len(each) < _UNMISTAKABLE
        if each.lower() in lowered and len(each) >= _SHORTEST and not could_be_a_word:
            found += re.findall(_pattern(each), text, re.IGNORECASE)
    return list(dict.fromkeys(found))


def hide(text: str, values: Iterable[str]) -> str:
    for value in sorted(values, key=len, reverse=True):
        if value in text:
            text = re.sub(_pattern(value), HIDDEN, text)
    return text


def _pattern(value: str) -> str:
    if len(value) >= _UNMISTAKABLE:
        return re.escape(value)
    if len(value) >= _SHORTEST:
        # A word of its own, which in a study file may follow the escape for a new line.
        return rf"(?:(?<![A-Za-z0-9])|(?<=\\n)){re.escape(value)}(?![A-Za-z0-9])"
    return f"""(?<=["']){re.escape(value)}(?=["'])"""


class PaymentSecrets:
    """What would get anyone paid or credited for a study, in any of its versions."""

    def __init__(self, database: Database, session: Session, stored: StoredStudy) -> None:
        self._codes: set[str] = set()
        self._addresses: set[str] = set()
        for version in versions_of(session, stored.id):
            study = study_of(database, version.id)
            self._codes.update(_CODE_IN_ADDRESS.findall("\n".join(version.texts.values())))
            for number in (1, *study.sessions):
                recruiters = study.recruiters_in(number)
                self._codes.update(
                    shared_code(database, stored.name, each, number) for each in get_args(Outcome)
                )
                self._codes.update(recruiters.prolific.codes.values())
                settings = (value for recruiter in recruiters.in_use().values() for _, value in recruiter)
                self._addresses.update(each for each in settings if isinstance(each, str))
        for address in self._addresses:
            # A text may give an address's key alone, or within another form of the address.
            keys = re.findall(rf"(?<=[/=])[A-Za-z0-9-]{{{_UNMISTAKABLE},}}(?=[/&?]|$)", address)
            self._codes.update(key for key in keys if re.search("[0-9]", key))

    def hide(self, text: str) -> str:
        for address in sorted(self._addresses, key=len, reverse=True):
            text = text.replace(address, _HIDDEN_ADDRESS)
        return hide(text, self._codes)

    def hide_within(self, value: object) -> object:
        """In every text of a JSON value."""
        if isinstance(value, Mapping):
            return {key: self.hide_within(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.hide_within(each) for each in value]
        return self.hide(value) if isinstance(value, str) else value

    def hide_with_ids(self, text: str, known: Iterable[str]) -> str:
        return self.hide(hide(text, find_ids(text, known)))
