"""What the manual shows is true."""

import re

import pytest

from daxlab.studies import load_study
from tests.docs.pages import PAGES, code_blocks
from tests.support.studies import READING, write_study


@pytest.mark.parametrize(
    "text", code_blocks("docs/study-file.md", "toml") + code_blocks("docs/recruiters.md", "toml"), ids=len
)
def test_a_study_file_in_the_manual_loads(tmp_path, text):
    path = write_study(tmp_path, text, READING)
    if text.startswith("title"):
        path.write_text(text)
    assert len(load_study(str(path)).study.block) >= max(1, text.count("[[block]]"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, section in re.findall(
        r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")
    ):
        linked = page.parent / (target or page.name)
        assert linked.exists(), target
        if section:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert section in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
