from pathlib import Path

from tests.conftest import lacking

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


def assert_accessible(page):
    """axe-core finds nothing serious or critical."""
    if not AXE.exists():
        lacking("axe-core is not installed; run `npm ci`")
    # Evaluated, since the pages' policy refuses a script tag.
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in serious] == []
