"""The usual layout: the tables, the codebook, and each version of the study as it was run."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from .codebook import codebook
from .tidy import TidyStudy


class Files(NamedTuple):
    """What a layout consists of: each text by its path, and each table's path by its name."""

    texts: dict[str, str]
    tables: dict[str, str]


def usual_files(tidy: TidyStudy) -> Files:
    texts = {"codebook.md": codebook(tidy)}
    for version, study in tidy.versions.items():
        home = f"study/version-{version.number}"
        texts |= placed(home, version.texts)
        texts[f"{home}/resolved.json"] = json.dumps(study.model_dump(mode="json"), ensure_ascii=False)
    stored = tidy.stored
    history = {
        "opened_version": stored.opened_version,
        "opened_at": stored.opened_at and datetime.fromtimestamp(stored.opened_at // 1000, UTC).isoformat(),
        "current_version": stored.version_number,
    }
    texts["study/history.json"] = json.dumps(history)
    return Files(texts, {name: f"{name}.csv" for name in tidy.chosen})


def placed(home: str, texts: Mapping[str, str]) -> dict[str, str]:
    """A study may name files above its own folder. Their copies stay under `home`, each with its own name."""
    copies = {}
    for typed, text in texts.items():
        parts = PurePosixPath(typed.replace("\\", "/").replace(":", "/")).parts
        copies["/".join([home, *(part if part.strip("./") else "_" for part in parts)])] = text
    return copies
