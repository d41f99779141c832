"""`daxlab stimuli`: make words, objects and narration, and show them."""

from collections.abc import Iterable
from pathlib import Path

import click

from .. import wording
from ..errors import InputError
from ..materials.folders import BUNDLED, load_everything

WORD_LIST = "pronunciations.txt"

count_option = click.option(
    "--count", type=click.IntRange(1, 500), default=18, show_default=True, help="How many to make."
)
seed_option = click.option(
    "--seed", type=click.IntRange(0), default=1, show_default=True, help="The same seed makes the same set."
)
folder_option = click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write to."
)
force_option = click.option("--force", is_flag=True, help="Replace files that are already there.")


@click.group()
def command() -> None:
    """Make words, objects and narration, or look at and listen to them."""


@command.command()
@count_option
@seed_option
@folder_option
@force_option
def words(count: int, seed: int, out: Path, force: bool) -> None:
    """Invent and speak pseudowords, unlike the bundled ones and each other."""
    from ..materials.pseudowords import Lexicon, invent_words
    from ..materials.scripts import read_word_list, word_list
    from ..materials.speaking import came_out_well, speak_word
    from ..materials.voice import Voice, english_lexicon

    _refuse_existing([out / WORD_LIST], force)
    voice = Voice()
    bundled = read_word_list(BUNDLED / "words" / WORD_LIST).pronunciations.values()
    made, pronunciations = {}, {}
    for word, ipa in invent_words(seed, Lexicon(*english_lexicon()), voice.phonemes, bundled):
        if came_out_well(voice, sound := speak_word(voice, ipa)):
            made[out / f"{word}.wav"], pronunciations[word] = sound.wav(), ipa
        if len(made) == count:
            break
    else:
        raise InputError(f"Only {len(made)} distinct words could be found. Lower --count.")
    _write(made | {out / WORD_LIST: word_list(pronunciations).encode()}, force)
    click.echo(f"Wrote {wording.count(count, 'word')} to {out}.")


@command.command()
@count_option
@seed_option
@folder_option
@force_option
def objects(count: int, seed: int, out: Path, force: bool) -> None:
    """Draw novel objects as SVG."""
    from ..materials.drawing import draw_objects

    _write({out / f"{name}.svg": svg.encode() for name, svg in draw_objects(count, seed).items()}, force)
    click.echo(f"Wrote {wording.count(count, 'object')} to {out}.")


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@folder_option
@click.option(
    "--voice", "voice_name", help="A Piper voice's name or .onnx file; by default the bundled sounds'."
)
@click.option("--natural", is_flag=True, help="Keep the words' own pitch instead of a monotone.")
@force_option
def speak(file: Path, out: Path, voice_name: str | None, natural: bool, force: bool) -> None:
    """Speak a list of words as WAV, or a script of sentences as MP3.

    FILE is text with a word on each line, or a .toml script with lines such as hello = "Hello there!"
    """
    from ..materials.scripts import read_script, read_word_list
    from ..materials.speaking import pronounce, speak_sentences, speak_word
    from ..materials.voice import DEFAULT_VOICE, Voice

    is_script = file.suffix.lower() == ".toml"
    script = read_script(file) if is_script else read_word_list(file)
    texts = {out / f"{name}.{'mp3' if is_script else 'wav'}": text for name, text in script.texts.items()}
    _refuse_existing(texts, force)
    voice = Voice(voice_name or DEFAULT_VOICE)

    def spoken(text: str) -> bytes:
        if is_script:
            return speak_sentences(voice, text, script.pronunciations).mp3()
        phonemes = script.pronunciations.get(text) or pronounce(voice, text, {})
        return speak_word(voice, phonemes, monotone=not natural).wav()

    _write({path: spoken(text) for path, text in texts.items()}, force)
    click.echo(f"Wrote {wording.count(len(texts), 'sound')} to {out}.")


@command.command()
@click.argument("source")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The page to write."
)
@force_option
def show(source: str, out: Path, force: bool) -> None:
    """Write one page on which to look and listen. SOURCE is a folder, a study file or a bundled study."""
    from ..materials.sheet import stimulus_sheet

    _refuse_existing([out], force)
    if Path(source).is_dir():
        page = stimulus_sheet(Path(source).resolve().name, load_everything(Path(source)))
    else:
        from ..studies import load_study

        loaded = load_study(source)
        page = stimulus_sheet(loaded.study.title, loaded.stimuli.values())
    _write({out: page.encode()}, force)
    click.echo(f"Wrote {out}. Open it in a browser.")


def _refuse_existing(paths: Iterable[Path], force: bool) -> None:
    if not force and (existing := next((path for path in paths if path.exists()), None)):
        raise InputError(f"{existing} already exists. Choose another --out, or add --force to replace it.")


def _write(contents: dict[Path, bytes], force: bool) -> None:
    _refuse_existing(contents, force)
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
