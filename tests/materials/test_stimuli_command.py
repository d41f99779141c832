import shutil
import sys

import pytest
from click.testing import CliRunner
from PIL import Image
from playwright.sync_api import expect

from daxlab.cli import main
from daxlab.materials import BUNDLED, Stimulus, load_pictures
from daxlab.materials.sheet import stimulus_sheet


def stimuli(*arguments):
    return CliRunner().invoke(main, ["stimuli", *map(str, arguments)], catch_exceptions=False)


def test_objects_follow_the_seed_and_replace_nothing_unasked(tmp_path):
    for folder, seed in ("a", 7), ("b", 7), ("c", 8):
        assert stimuli("objects", "--count", 3, "--seed", seed, "--out", tmp_path / folder).exit_code == 0
    first = load_pictures(tmp_path / "a")
    assert len(first) == 3
    assert first == load_pictures(tmp_path / "b") != load_pictures(tmp_path / "c")

    again = ("objects", "--count", 3, "--seed", 7, "--out", tmp_path / "a")
    edited = tmp_path / "a" / f"{first[-1].name}.svg"
    edited.write_text("mine")
    assert "already exists" in stimuli(*again).stderr
    assert edited.read_text() == "mine"
    assert stimuli(*again, "--force").exit_code == 0
    assert load_pictures(tmp_path / "a") == first


@pytest.mark.parametrize("arguments", [["words"], ["speak", BUNDLED / "children/script.toml"]])
def test_without_the_extra_speech_commands_say_how_to_install_it(tmp_path, monkeypatch, arguments):
    monkeypatch.setitem(sys.modules, "piper", None)
    result = stimuli(*arguments, "--out", tmp_path / "new")
    assert result.exit_code == 1
    assert "pip install '.[speech]'" in result.stderr
    assert not (tmp_path / "new").exists()


def test_speak_does_not_replace_a_recording(tmp_path):
    (tmp_path / "taxi.wav").write_text("mine")
    result = stimuli("speak", BUNDLED / "sound-check/words.txt", "--out", tmp_path)
    assert "taxi.wav already exists" in result.stderr


def test_a_folders_page_shows_and_plays_everything_by_itself(tmp_path, new_page):
    (tmp_path / "set/words").mkdir(parents=True)
    shutil.copy(BUNDLED / "sound-check/taxi.wav", tmp_path / "set/words")
    shutil.copy(BUNDLED / "children/hello.mp3", tmp_path / "set/words/welcome.mp3")
    Image.new("RGB", (30, 20), "red").save(tmp_path / "set/cup.png")
    assert stimuli("show", tmp_path / "set", "--out", tmp_path / "page.html").exit_code == 0
    assert "already exists" in stimuli("show", tmp_path / "set", "--out", tmp_path / "page.html").stderr
    shutil.rmtree(tmp_path / "set")
    page = new_page()
    page.set_content((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert page.locator("img").evaluate("image => image.naturalWidth") == 30
    page.get_by_role("button", name="Play all").click()
    # The second sound starts only when the first has played to its end.
    expect(page.get_by_role("button", name="words/welcome")).to_have_attribute("aria-pressed", "true")


def test_a_studys_page_has_its_sounds_and_pictures(tmp_path):
    assert stimuli("show", "demo", "--out", tmp_path / "page.html").exit_code == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "data:audio/wav" in page
    assert "data:image/svg+xml" in page


def test_names_stay_text():
    page = stimulus_sheet("<i>", [Stimulus("<b>", b"", "image/png"), Stimulus("<u>", b"", "audio/wav", 1)])
    assert all(f"<{tag}>" not in page and f"&lt;{tag}&gt;" in page for tag in "ibu")
