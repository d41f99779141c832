"""`daxlab predict`."""

import json
from pathlib import Path

import click

from ._columns import print_columns
from ._options import json_option, param_option, seed_option
from ._progress import announce_compiling

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("order", type=_FILE)
@click.option("--model", help="A learner's name, or a .py file with your own. By default, guess-weigh-watch.")
@param_option
@click.option("--choices", type=_FILE, help="A table of test trials, with `word` and `choices` columns.")
@click.option("--trajectory", "by_trial", is_flag=True, help="Also give the accuracy after every trial.")
@seed_option
@json_option
def command(
    order: Path,
    model: str | None,
    params: dict[str, float],
    choices: Path | None,
    by_trial: bool,
    seed: int,
    as_json: bool,
) -> None:
    """Predict a learner's accuracy for each word after training on ORDER, a file with a trial a line."""
    from ..episodes import objects_in
    from ..errors import InputError
    from ..models import ITEM_PREDICTOR, find_learner, predict_accuracy, trajectory
    from ..orders import read_order, tested_words, untested_words
    from ..wording import some_of

    learner, trials = find_learner(model or ITEM_PREDICTOR), read_order(order)
    if choices:
        from ..analysis.reading.responses_table import read_questions

        questions = read_questions(choices, trials)
    else:
        objects = list(objects_in(trials))
        questions = [(word, objects) for word in tested_words(trials)]
        if not questions:
            raise InputError(f"{order}: no word has an object of the same number, so nothing can be tested.")
        if untested := untested_words(trials):
            click.echo(f"Words left out, since their objects are never shown: {some_of(untested)}.", err=True)
    words = [word for word, _ in questions]
    with announce_compiling():
        accuracy = predict_accuracy(learner, params, trials, questions, seed)
        course = trajectory(learner, params, trials, questions, seed) if by_trial else None
    if as_json:
        result = {"model": learner.name, "words": words, "accuracy": accuracy}
        click.echo(json.dumps(result if course is None else {**result, "trajectory": course.tolist()}))
        return
    rows = [[str(word), f"{right:.3f}"] for word, right in zip(words, accuracy, strict=True)]
    print_columns(
        ["word", "accuracy"], [*rows, ["mean", f"{sum(accuracy) / len(accuracy):.3f}"]], numeric=(0, 1)
    )
    if course is not None:
        click.echo()
        rows = [[str(trial), f"{right:.3f}"] for trial, right in enumerate(course.mean(axis=1), 1)]
        print_columns(["trial", "mean accuracy"], rows, numeric=(0, 1))
