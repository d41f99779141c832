"""Seconds by the clock for each step in the console's editor: `python -m benchmarks.editor`."""

import io
import json
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.commands import SIZES, seconds, write_own_study, write_table_study
from daxlab.store.database import open_database
from daxlab.web import create_app
from tests.console.researcher import Researcher

EDIT = "/console/studies/table/edit"


def time_steps(folder: Path, pairs: int) -> dict[str, float]:
    write_own_study(folder / "own", pairs)
    write_table_study(study := folder / "table", folder / "own/words", pairs)
    researcher = Researcher(create_app(open_database()), "ada")
    draft = {}

    def get(path: str) -> str:
        response = researcher.get(path)
        assert response.status_code == 200, path
        return response.text

    def open_editor() -> None:
        draft["revision"] = int(re.findall(r'"revision": ?(\d+)', get(EDIT))[0])

    def save(route: str, **fields: Any) -> None:
        key = f"change-{draft['revision']}"
        draft.update(
            researcher.post(f"{EDIT}/{route}", key=key, revision=draft["revision"], **fields).json["draft"]
        )

    def change(route: str, **described: Any) -> None:
        save(route, change=(io.BytesIO(json.dumps(described).encode()), "change"))

    def drop_files() -> None:
        paths = [path for path in study.rglob("*") if path.is_file()]
        save(
            "uploads", file=[(io.BytesIO(path.read_bytes()), str(path.relative_to(study))) for path in paths]
        )

    def check() -> None:
        assert json.loads(get(f"{EDIT}/check"))["mistakes"] == []

    def preview() -> None:
        assert researcher.post(f"{EDIT}/preview", follow=False, start="0").location.startswith("/r/")

    def publish() -> None:
        page = researcher.post(f"{EDIT}/publish", revision=draft["revision"], replacing=1)
        assert "New participants get version 2" in page.text

    rows = [line.split(",") for line in (study / "trials.csv").read_text().splitlines()]
    steps = {
        "New study": lambda: researcher.post("/console/new/demo", name="table"),
        "Opening the editor": open_editor,
        "Dropping the files": drop_files,
        "Saving a setting": lambda: change("values", action="set", keys=["title"], value="Another"),
        "Saving the table": lambda: change("texts", path="trials.csv", rows=rows),
        "The check": check,
        "Preview": preview,
        "Forecast": lambda: get(f"{EDIT}/outlook?of=forecast"),
        "Power": lambda: get(f"{EDIT}/outlook?of=power"),
        "Publish": publish,
    }
    return {name: seconds(step) for name, step in steps.items()}


def main() -> None:
    columns = []
    for _, pairs in SIZES:
        with TemporaryDirectory() as folder:
            os.environ.update(DAXLAB_HOME=f"{folder}/home", DATABASE_URL="")
            columns.append(time_steps(Path(folder), pairs))
    print("| Step | Usual | Ten times |\n|---|--:|--:|")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(f'{column[name]:.2f}' for column in columns)} |")


if __name__ == "__main__":
    main()
