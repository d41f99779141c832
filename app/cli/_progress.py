"""A progress bar on standard error, which leaves standard output to the result."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from ..progress import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yields `report(label, done, total)`. The bar shows only on a terminal, and is erased at the end."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    label = progress.TextColumn("{task.description}", markup=False)
    columns = label, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda label, done, total: bar.update(task, description=label, completed=done, total=total)


@contextmanager
def announce_compiling() -> Iterator[None]:
    """Explain the wait, once, if Numba has to compile instead of loading from its cache."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        said = False

        def on_start(self, compilation: object) -> None:
            if not self.said:
                click.echo("Compiling learners for this computer. Later runs will skip this.", err=True)
            self.said = True

        def on_end(self, compilation: object) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield


@contextmanager
def stages() -> Iterator[Progress]:
    """A bar on a terminal. Elsewhere, as in a log, a line for each stage."""
    labels: set[str] = set()
    with announce_compiling(), progress_bar() as bar:

        def report(label: str, done: float, total: float) -> None:
            if label not in labels and not sys.stderr.isatty():
                click.echo(f"{label}...", err=True)
            labels.add(label)
            bar(label, done, total)

        yield report
