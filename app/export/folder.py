"""The usual layout: the tables, the codebook, and each version of the study as it was run."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from ..store.masking import PaymentSecrets
from ..store.tables import Version
from ..studies import Study
from .codebook import codebook
from .tidy import TidyStudy


class Files(NamedTuple):
    """What a layout consists of: each text by its path, and each table's path by its name."""

    texts: dict[str, str]
    tables: dict[str, str]


def usual_files(tidy: TidyStudy) -> Files:
    return Files(study_files(tidy, "study"), {name: f"{name}.csv" for name in tidy.chosen})


def study_files(tidy: TidyStudy, home: str) -> dict[str, str]:
    """The codebook and, under `home`, each version and the study's history."""
    texts = {"codebook.md": codebook(tidy)}
    for version, study in tidy.versions.items():
        texts |= _version_files(f"{home}/version-{version.number}", version, study, tidy.secrets)
    stored = tidy.stored
    history = {
        "opened_version": stored.opened_version,
        "opened_at": stored.opened_at and datetime.fromtimestamp(stored.opened_at // 1000, UTC).isoformat(),
        "current_version": stored.version_number,
        "erased": tidy.erased,
    }
    return texts | {f"{home}/history.json": json.dumps(history)}


def _version_files(home: str, version: Version, study: Study, secrets: PaymentSecrets) -> dict[str, str]:
    """Exports get shared, so they hold nothing that claims payment or credit."""
    texts = {typed: secrets.hide(text) for typed, text in version.texts.items()}
    resolved = secrets.hide_within(study.model_dump(mode="json", exclude={"recruiters"}))
    return placed(home, texts) | {f"{home}/resolved.json": json.dumps(resolved)}


def placed(home: str, texts: Mapping[str, str]) -> dict[str, str]:
    """A study may name files above its own folder. Their copies stay under `home`, each with its own name."""
    copies = {}
    for typed, text in texts.items():
        parts = PurePosixPath(typed.replace("\\", "/").replace(":", "/")).parts
        copies["/".join([home, *(part if part.strip("./") else "_" for part in parts)])] = text
    return copies
