"""`daxlab stimuli`: make words, objects and narration, and show them."""

from collections.abc import Iterable
from pathlib import Path

import click

from .. import wording
from ..errors import InputError
from ..materials.folders import load_everything

count_option = click.option(
    "--count", type=click.IntRange(1, 300), default=18, show_default=True, help="How many to make."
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
    from ..materials.pseudowords import Lexicon
    from ..materials.speech import WORD_LIST, pseudoword_files
    from ..materials.voice import Voice, english_lexicon

    _refuse_existing(out, [WORD_LIST], force)
    _write(out, pseudoword_files(Voice(), Lexicon(*english_lexicon()), count, seed), force)
    click.echo(f"Wrote {wording.count(count, 'word')} to {out}.")


@command.command()
@count_option
@seed_option
@click.option(
    "--exemplars",
    type=click.IntRange(1, 50),
    default=1,
    show_default=True,
    help="How many of each kind. With more than one, each object gets a folder.",
)
@folder_option
@force_option
def objects(count: int, seed: int, exemplars: int, out: Path, force: bool) -> None:
    """Draw novel objects as SVG."""
    from ..materials.drawing import draw_exemplars

    files = {
        f"{name}.svg" if exemplars == 1 else f"{name}/{number}.svg": svg.encode()
        for name, drawings in draw_exemplars(count, exemplars, seed).items()
        for number, svg in enumerate(drawings, 1)
    }
    _write(out, files, force)
    click.echo(f"Wrote {wording.count(count, 'object')} to {out}.")


@command.command()
@folder_option
@force_option
def cartoons(out: Path, force: bool) -> None:
    """Draw the bundled familiar things, taxonomy, speakers and shapes, as SVG that you can edit."""
    from ..materials.drawing.cartoons import draw_cartoons

    files = {name: text.encode() for name, text in draw_cartoons().items()}
    _write(out, files, force)
    click.echo(f"Wrote {wording.count(len(files), 'file')} to {out}.")


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@folder_option
@click.option(
    "--voice", "voice_name", help="A Piper voice's name or .onnx file; by default the bundled sounds'."
)
@click.option("--natural", is_flag=True, help="Keep the words' own pitch instead of a monotone.")
@click.option("--flac", is_flag=True, help="Write words as FLAC, which is smaller than WAV and as exact.")
@force_option
def speak(file: Path, out: Path, voice_name: str | None, natural: bool, flac: bool, force: bool) -> None:
    """Speak a list of words as WAV, or a script of sentences as MP3.

    FILE is text with a word on each line, or a .toml script with lines such as hello = "Hello there!"
    """
    from ..materials.scripts import read_script, read_word_list
    from ..materials.speech import narration_files, word_files
    from ..materials.voice import DEFAULT_VOICE, Voice

    is_script = file.suffix.lower() == ".toml"
    script = read_script(file) if is_script else read_word_list(file)
    word_ending = ".flac" if flac else ".wav"
    _refuse_existing(out, [name + (".mp3" if is_script else word_ending) for name in script.texts], force)
    voice = Voice(voice_name or DEFAULT_VOICE)
    if is_script:
        files = narration_files(voice, script)
    else:
        files = word_files(voice, script, monotone=not natural, ending=word_ending)
    _write(out, files, force)
    click.echo(f"Wrote {wording.count(len(files), 'sound')} to {out}.")


@command.command()
@click.argument("source")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The page to write."
)
@force_option
def show(source: str, out: Path, force: bool) -> None:
    """Write one page on which to look and listen. SOURCE is a folder, a study file or a bundled study."""
    from ..materials.sheet import stimulus_sheet

    _refuse_existing(out.parent, [out.name], force)
    if Path(source).is_dir():
        page = stimulus_sheet(Path(source).resolve().name, load_everything(Path(source)))
    else:
        from ..studies import load_study

        loaded = load_study(source)
        page = stimulus_sheet(loaded.study.title, loaded.stimuli.values())
    _write(out.parent, {out.name: page.encode()}, force)
    click.echo(f"Wrote {out}. Open it in a browser.")


def _refuse_existing(folder: Path, names: Iterable[str], force: bool) -> None:
    for name in names:
        if not force and (folder / name).exists():
            raise InputError(
                f"{folder / name} already exists. Choose another --out, or add --force to replace it."
            )


def _write(folder: Path, files: dict[str, bytes], force: bool) -> None:
    _refuse_existing(folder, files, force)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
