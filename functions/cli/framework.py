"""What all commands share: the options -C, --as and --json, and how failures are shown."""

from __future__ import annotations

import errno
import os
import stat
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from functions.folders import find_project
from ontology.disk import is_full, is_out_of_space
from ontology.errors import OntologyError, ProjectError, how_to_install

if TYPE_CHECKING:
    from functions.loading.config import Config
    from functions.project import Project


@dataclass
class Options:
    """The values of -C, --as and --json, which may come before or after the command's name."""

    directory: Path | None = None
    user: str | None = None
    json: bool = False

    def folder(self) -> Path:
        """Return the project's folder: the one that -C names, or else the nearest."""
        return self.directory.expanduser().resolve() if self.directory else find_project()

    def config_if_any(self) -> Config:
        """Return the project's settings, or the default settings if there is no project."""
        from functions.loading.config import Config, read_config

        try:
            folder = self.folder()
        except ProjectError:
            return Config(modules=[])
        return read_config(folder)

    def owned_folder(self) -> Path:
        """Return the project's folder for a command that only the owner may run. Refuse --as."""
        if self.user not in (None, "owner"):
            raise click.ClickException("Only the project's owner can do this. Leave out --as.")
        return self.folder()

    def open_project(self) -> Project:
        """Open the project as the user that --as names. The caller must close it."""
        from functions.project import Project

        return Project.open(self.directory, user=self.user)

    @contextmanager
    def project(self) -> Iterator[Project]:
        """Yield the open project.

        What its modules print in this process goes to standard error, to keep results apart.
        """
        with redirect_stdout(sys.stderr), self.open_project() as project:
            yield project


pass_options = click.make_pass_decorator(Options, ensure=True)


class Ontofn(click.Group):
    """The `ontofn` command, whose help lists the subcommands in sections."""

    def __init__(self, sections: dict[str, list[click.Command]]) -> None:
        super().__init__(
            "ontofn",
            help="Run Python on your objects and Office files, and apply its edits safely.",
            commands=[command for commands in sections.values() for command in commands],
            context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        )
        self._sections = sections
        for command in (self, *self.commands.values()):
            command.params += _common_options()
        click.version_option(package_name="ontofn")(self)

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        with _failures_as_messages():  # --help and --version print from here.
            return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> Any:
        warnings.formatwarning = lambda message, *_where, **_line: f"Warning: {message}\n"
        with _failures_as_messages():
            result = super().invoke(context)
            if sys.stdout is not None and not sys.stdout.closed:
                sys.stdout.flush()  # A failure here can still be explained; one at exit cannot.
            return result

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in self._sections.items():
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:9}", c.get_short_help_str(80)) for c in commands])


@contextmanager
def _failures_as_messages() -> Iterator[None]:
    """Show our errors, and those of a full or read-only disk, without a traceback."""
    try:
        yield
    except OntologyError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        if not is_out_of_space(error) and error.errno != errno.EROFS:
            raise
        raise click.ClickException(_explain_failed_write(error)) from None


def _explain_failed_write(error: OSError) -> str:
    if error.filename or not _is_output_unwritable():
        return f"{error.filename or 'A file'} cannot be written: {error.strerror}."
    # Discard the unwritten output, or Python would try to write it again at exit, and fail.
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
    return (
        f"Standard output cannot be written: {error.strerror}. Send it somewhere else. If the "
        "command changes data, it may have done so: see `ontofn log`."
    )


def _is_output_unwritable() -> bool:
    try:
        descriptor = sys.stdout.fileno()
        sys.stdout.flush()
        os.write(descriptor, b"")
    except OSError as error:
        return is_out_of_space(error)
    return stat.S_ISREG(os.fstat(descriptor).st_mode) and is_full(descriptor)


def _common_options() -> list[click.Parameter]:
    """Return new copies of -C, --as and --json, which store their values in `Options`."""

    def remember(context: click.Context, option: click.Parameter, value: object) -> None:
        if value:
            setattr(context.find_root().ensure_object(Options), str(option.name), value)

    declarations: dict[tuple[str, ...], dict[str, Any]] = {
        ("-C", "directory"): {
            "type": click.Path(path_type=Path),
            "metavar": "DIR",
            "help": "The project's folder. By default, the nearest with an ontofn.toml.",
        },
        ("--as", "user"): {"metavar": "USER", "help": "Act as this user, not as the owner."},
        ("--json",): {"is_flag": True, "help": "Print the result as JSON."},
    }
    return [
        click.Option(names, expose_value=False, callback=remember, **settings)
        for names, settings in declarations.items()
    ]


def require_server_extra() -> None:
    """Stop the command, saying what to install, if the server's packages are missing."""
    if not all(map(find_spec, ("fastapi", "fastapi_offline", "uvicorn"))):
        raise click.ClickException(f"The server needs an extra. {how_to_install('server')}")


folder_argument = click.argument(
    "folder", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), required=False
)
