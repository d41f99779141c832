"""The usual layout: the tables, the codebook, and each version of the study as it was run."""

import json
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path, PurePosixPath

from .codebook import codebook
from .tidy import TidyStudy


def write_folder(tidy: TidyStudy, folder: Path) -> Counter[str]:
    texts = {"codebook.md": codebook(tidy)}
    for version, study in tidy.versions.items():
        home = f"study/version-{version.number}"
        texts[f"{home}/resolved.json"] = json.dumps(study.model_dump(mode="json"), ensure_ascii=False)
        texts |= placed(home, version.texts)
    write_texts(folder, texts)
    return write_tables(tidy, {name: folder / f"{name}.csv" for name in tidy.chosen})


def placed(home: str, texts: Mapping[str, str]) -> dict[str, str]:
    """A study may name files above its own folder. Their copies stay under `home`, each with its own name."""
    copies = {}
    for typed, text in texts.items():
        parts = PurePosixPath(typed.replace("\\", "/").replace(":", "/")).parts
        copies["/".join([home, *(part if part.strip("./") else "_" for part in parts)])] = text
    return copies


def write_texts(folder: Path, texts: Mapping[str, str]) -> None:
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def write_tables(tidy: TidyStudy, paths: Mapping[str, Path]) -> Counter[str]:
    with ExitStack() as stack:
        return tidy.write_csv(
            {name: stack.enter_context(path.open("wb", buffering=2**18)) for name, path in paths.items()}
        )
