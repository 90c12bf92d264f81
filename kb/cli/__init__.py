"""The `crashkb` command. Each command's module is imported only when it runs, so `parse` starts quickly."""

import sys
from importlib import import_module

import click

from ingest.errors import InputError
from kb.cli.failure import Failure

_MODULES = {
    "serve": "serving",
    "worker": "serving",
    "ingest": "ingesting",
    "sync": "sources",
    "repo": "sources",
    "parse": "parsing",
    "lookup": "looking_up",
    "run": "running",
    "token": "people",
    "admin": "people",
    **dict.fromkeys(("doctor", "reindex", "refingerprint", "export", "restore"), "upkeep"),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return (
            getattr(import_module(f"kb.cli.{_MODULES[cmd_name]}"), cmd_name) if cmd_name in _MODULES else None
        )

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            raise Failure(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="crashkb")
def commands() -> None:
    """Paste a backtrace, get the known bug.

    Example: crashkb serve --demo
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    commands(prog_name="crashkb")
