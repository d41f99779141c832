import click


@click.command()
@click.argument("study")
def command(study: str) -> None:
    """Validate a study with its stimuli, and estimate its length."""
    from ..studies import load_study
    from ..studies.strings import untranslated
    from ..wording import count

    loaded = load_study(study)
    checked = loaded.study
    sounds = sum(stimulus.seconds is not None for stimulus in loaded.stimuli.values())
    click.echo(f"{checked.name} is valid.")
    click.echo(f"Blocks: {', '.join(block.kind for block in checked.block)}.")
    click.echo(f"Stimuli: {count(sounds, 'sound')} and {count(len(loaded.stimuli) - sounds, 'picture')}.")
    click.echo(
        f"Length: about {checked.minutes:g} minutes. A place is held for {checked.minutes_allowed:.0f}."
    )
    if checked.placeholders:
        click.echo(
            "The consent still has placeholder text, so recruiters' participants will be turned away: "
            + ", ".join(checked.placeholders)
        )
    if checked.language[:2].lower() != "en" and (english := untranslated(checked.strings, checked.block)):
        click.echo(f"These strings are still in English; set them under [strings]: {', '.join(english)}.")
