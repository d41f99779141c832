"""The `daxlab` command. Each public module here is one subcommand, named `command`.

A module imports the heavy parts of daxlab inside its function, so that `--help` is instant.
"""

import pkgutil
from importlib import import_module
from typing import Any

import click

from ..errors import InputError


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f".{cmd_name}", __name__).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except (BrokenPipeError, click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except OSError as error:
            place = "" if error.filename is None else f"{error.filename}: "
            raise click.ClickException(f"{place}{error.strerror or error}.") from None
        except Exception as error:
            from ..store.pools import UNAVAILABLE

            if not isinstance(error, UNAVAILABLE):
                raise
            raise click.ClickException(
                f"The database cannot be used: {getattr(error, 'orig', error)}."
            ) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="daxlab")
def main() -> None:
    """Run word-learning experiments in the browser, export the responses and fit models to them."""
