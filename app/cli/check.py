"""`daxlab check`."""

from collections import Counter

import click


@click.command()
@click.argument("study")
def command(study: str) -> None:
    """Validate a study with its stimuli, and estimate its length."""
    from ..studies import load_study
    from ..studies.preparation import minutes_by_part
    from ..studies.strings import untranslated
    from ..wording import count

    loaded = load_study(study)
    checked = loaded.study
    media = Counter(stimulus.media_type.partition("/")[0] for stimulus in loaded.stimuli.values())
    videos = f", with {count(media['video'], 'video')}" if media["video"] else ""
    click.echo(f"{checked.name} is valid.")
    click.echo(f"Stimuli: {count(media['audio'], 'sound')} and {count(media['image'], 'picture')}{videos}.")
    for note in loaded.notes():
        click.echo(f"  {note}")
    click.echo(
        f"Length: about {checked.minutes:g} minutes. A place is held for {checked.minutes_allowed:.0f}."
    )
    parts = (f"{part} {minutes:.1f}" for part, minutes in minutes_by_part(checked).items())
    click.echo(f"Minutes, with reading and answering at a usual pace: {', '.join(parts)}.")
    planned = checked.analysis and checked.analysis.participants
    if planned and checked.target_sample and checked.target_sample < planned:
        click.echo(f"It closes at {checked.target_sample:,} participants, but [analysis] plans {planned:,}.")
    if checked.placeholders:
        click.echo(
            "The consent still has placeholder text, so recruiters' participants will be turned away: "
            + ", ".join(checked.placeholders)
        )
    if checked.language[:2].lower() != "en" and (english := untranslated(checked)):
        click.echo(f"These strings are still in English; set them under [strings]: {', '.join(english)}.")
