"""A page's scripts are joined from their sources, with no build step."""

import os
import shutil

import pytest

from daxlab.store.database import open_database
from daxlab.web import bundles, create_app


@pytest.fixture
def player(tmp_path, monkeypatch):
    static = shutil.copytree(bundles.STATIC, tmp_path / "static")
    # An edit must differ in time from the copy, however coarse the file system's clock.
    for path in static.rglob("*"):
        os.utime(path, (0, 0))
    monkeypatch.setattr(bundles, "STATIC", static)
    monkeypatch.setattr(bundles, "_made", {})
    monkeypatch.setattr(bundles, "SECONDS_BETWEEN_CHECKS", 0)
    return static / "player"


def test_an_edit_or_a_new_block_shows_at_once_under_a_new_address(player):
    client, first = create_app(open_database()).test_client(), bundles.bundle("main.js").digest
    assert "immutable" in client.get(f"/static/bundles/{first}/main.js").headers["Cache-Control"]
    (player / "blocks/spelling.js").write_text("export const play = 'a new block';")
    second = bundles.bundle("main.js").digest
    (player / "icons.js").write_text("export const icon = 'an edit';")
    assert len({first, second, bundles.bundle("main.js").digest}) == 3
    stale = client.get(f"/static/bundles/{first}/main.js")
    assert ("a new block" in stale.text, "an edit" in stale.text) == (True, True)
    assert stale.headers["Cache-Control"] == "no-store"
    assert client.get(f"/static/bundles/{first}/other.js").status_code == 404


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("export default 1;", "icons.js has `export default 1;`"),
        ("export let count = 0;", "icons.js has `export let"),
        ('import icon from "./screen.js";', "icons.js has `import icon from"),
        ("await import(name);", r"icons.js has `import\(name"),
        ('import { badge } from "./format.js";', "import each other: .*icons.js"),
    ],
)
def test_a_module_that_would_not_work_when_joined_is_named(player, source, cause):
    (player / "icons.js").write_text(source)
    with pytest.raises(bundles.UnjoinableError, match=cause):
        bundles.bundle("main.js")
