"""Reads and validates `ontofn.toml`."""

import os
import re
import tomllib
import typing
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import sqlalchemy as sa
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from functions.folders import FILENAME, find_project
from ontology.errors import ProjectError, brief, no_such
from ontology.schema.access import Attributes, User
from ontology.uploads import UploadLimits

OWNER = "owner"

ModuleName = Annotated[str, Field(pattern=r"^[^\W\d]\w*(\.[^\W\d]\w*)*$")]


def is_web_address(text: str) -> bool:
    return re.fullmatch(r"https?://[^\s/]\S*", text) is not None


def _check_variable_name(name: str) -> str:
    # The value may be the secret itself, so the message does not repeat it.
    if not name.isidentifier() or name.startswith("whsec_"):
        raise ValueError("give the name of an environment variable, and not its value")
    return name


VariableName = Annotated[str, AfterValidator(_check_variable_name)]


class _Section(BaseModel):
    """A table of `ontofn.toml`. Unknown keys and values of the wrong type are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class Limits(_Section):
    """The `[limits]` table: what one call may use."""

    timeout_seconds: Annotated[PositiveFloat, Field(le=1_000_000)] = 60
    memory_mb: Annotated[PositiveInt, Field(le=2**30)] = 2048
    code_kb: PositiveInt = 1024
    output_kb: PositiveInt = 256
    max_edits: PositiveInt = 100_000
    request_mb: PositiveFloat = 8
    media_mb: PositiveFloat = 256
    uploads_mb: Annotated[PositiveFloat, Field(le=2**30)] = 2048

    @property
    def for_uploads(self) -> UploadLimits:
        return UploadLimits(self.media_mb, self.uploads_mb)


class FunctionSettings(_Section):
    """A `[functions.NAME]` table: who may call a function, and whether it is sandboxed."""

    sandbox: bool = True
    previewable: bool = False
    roles: list[str] | None = None


class ActionSettings(_Section):
    """An `[actions.NAME]` table: who may apply an action, what it may edit, and who approves."""

    roles: list[str] | None = None
    edits: list[str] | None = None
    max_edits: PositiveInt | None = None
    approvers: list[str] = []
    on_loss: Literal["warn", "refuse", "repair"] = "warn"


class FolderSettings(_Section):
    """A `[folders.TYPE]` table: the folder that a type's files are kept in step with."""

    path: str
    property: str | None = None
    ignore: list[str] = []
    allow_executable: list[str] = []


class NotifySettings(_Section):
    """A `[[notify]]` table: a webhook, and the events that are posted to it."""

    url: str | None = None
    url_env: VariableName | None = None
    secret_env: VariableName | None = None
    console_url: str | None = None
    on: list[Literal["proposed", "applied", "rejected", "conflict"]] = [
        "proposed",
        "applied",
        "rejected",
        "conflict",
    ]

    @field_validator("url", "console_url")
    @classmethod
    def _check_address(cls, url: str) -> str:
        if not is_web_address(url):
            raise ValueError("the address must start with https:// or http://, and have no spaces")
        return url

    @model_validator(mode="after")
    def _check_one_address(self) -> Self:
        if (self.url is None) == (self.url_env is None):
            raise ValueError("give either `url`, or `url_env` for the variable that holds it")
        return self


class UserSettings(_Section):
    """A `[users.NAME]` table: a user's roles, and the attributes that grants can refer to."""

    roles: list[str] = []
    attributes: dict[str, Any] = {}


class DependencySettings(_Section):
    """A `[dependencies.NAME]` table: a resolver, and the arguments of its runner."""

    class_name: str
    properties: dict[str, Any] = {}


class SandboxSettings(_Section):
    """The `[sandbox]` table: the backend, and further paths and libraries for workers."""

    backend: Literal["auto", "landlock", "nono", "none"] = "auto"
    read: list[str] = []
    preload: list[ModuleName] = []


class CodeSettings(_Section):
    """The settings that importing a project's modules needs. The sandbox is given these."""

    modules: list[ModuleName]
    sdk_names: list[Annotated[str, Field(pattern=r"^[^\W\d]\w*$")]] = []
    aliases: dict[str, str] = {}


class Config(CodeSettings):
    """The whole of `ontofn.toml`."""

    database: str = "sqlite:///ontofn.db"
    media: str | None = None
    manage_schema: bool = True
    limits: Limits = Limits()
    functions: dict[str, FunctionSettings] = {}
    actions: dict[str, ActionSettings] = {}
    folders: dict[str, FolderSettings] = {}
    notify: list[NotifySettings] = []
    users: dict[str, UserSettings] = {}
    dependencies: dict[str, DependencySettings] = {}
    sandbox: SandboxSettings = SandboxSettings()

    @field_validator("users")
    @classmethod
    def _refuse_owner_name(cls, users: dict[str, UserSettings]) -> dict[str, UserSettings]:
        if any(OWNER in (name, *each.roles) for name, each in users.items()):
            raise ValueError(
                f"{OWNER!r} means whoever holds the folder, and is no user or role. Rename it"
            )
        return users

    def user_named(self, name: str | None) -> User | None:
        """Return a user, or None for the owner. Raise `ProjectError` if there is no such user."""
        if name is None or name == OWNER:
            return None
        if name not in self.users:
            raise ProjectError(no_such("The project", "user", name, self.users))
        settings = self.users[name]
        return User(name, frozenset(settings.roles), Attributes(settings.attributes))

    @property
    def code(self) -> CodeSettings:
        """Only the settings that the sandbox is given, without the database or the users."""
        return CodeSettings(**{name: getattr(self, name) for name in CodeSettings.model_fields})

    def database_url(self, folder: Path) -> sa.URL:
        """Return the database's URL. `ONTOFN_DATABASE` overrides the setting."""
        return database_url(os.environ.get("ONTOFN_DATABASE") or self.database, folder)

    def media_location(self, folder: Path) -> str | Path | None:
        """Return where files are stored. `ONTOFN_MEDIA` overrides the setting."""
        return media_location(os.environ.get("ONTOFN_MEDIA") or self.media, folder)


def database_url(written: str, folder: Path) -> sa.URL:
    """Parse a database URL, taking an SQLite file's path as relative to `folder`."""
    try:
        url = sa.make_url(written)
    except (sa.exc.ArgumentError, ValueError):
        raise ProjectError(
            f"`database` in {FILENAME}, or what stands in for it, is not a database URL. "
            "Write one like sqlite:///ontofn.db."
        ) from None
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(database=str(folder / str(url.database)))
    return url


def media_location(written: str | None, folder: Path) -> str | Path | None:
    """Parse the `media` setting into a bucket's URL, a folder, or None for the database."""
    written = (written or "").removeprefix("file://")
    if not written:
        return None
    if "://" not in written:
        return folder / Path(written).expanduser()
    if not re.fullmatch(r"s3://[\w.-]+(/[^?#@]*)?", written):
        raise ProjectError(
            "`media` must be a folder, or a URL like s3://bucket/prefix. Its keys go in "
            "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and not in the URL."
        )
    return written


def nearest_config() -> Config:
    """Return the settings of the project that `find_project` finds."""
    return read_config(find_project())


def read_config(folder: Path) -> Config:
    """Return a project's settings. Raise `ProjectError`, naming each fault, if they are invalid."""
    path = folder / FILENAME
    try:
        return Config.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (FileNotFoundError, NotADirectoryError):
        raise ProjectError(
            f"There is no {FILENAME} in {folder}. Check the path, or run `ontofn init` there."
        ) from None
    except OSError as error:
        raise ProjectError(f"{FILENAME} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ProjectError(f"{FILENAME} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise ProjectError(f"{FILENAME} is not valid TOML: {error}. Correct that line.") from None
    except ValidationError as error:
        raise ProjectError(
            "\n".join(f"{FILENAME}: {_explain(e)}" for e in error.errors())
        ) from None


def _explain(fault: ErrorDetails) -> str:
    """Word one of pydantic's faults for the person who wrote `ontofn.toml`."""
    *parents, key = map(str, fault["loc"])
    dotted = ".".join([*parents, key])
    if fault["type"] == "missing":
        example = '["objects", "tools"]' if key == "modules" else '"..."'
        return f"`{dotted}` is missing. Add a line like {key} = {example}."
    if fault["type"] == "string_pattern_mismatch":
        return f"{brief(fault['input'])} is not a module's name. Write it as `import` takes it."
    if fault["type"] == "value_error":
        return f"In `{dotted}`, {fault['ctx']['error']}."
    if dotted == "notify":
        return "Write [[notify]], with two pairs of brackets, above each receiver's settings."
    if fault["type"] != "extra_forbidden":
        return f"`{dotted}` cannot be {brief(fault['input'])}. {fault['msg']}."
    owner = f"[{'.'.join(parents)}]" if parents else "The top level"
    return no_such(owner, "key", key, _section_at(parents).model_fields)


def _section_at(path: list[str]) -> type[_Section]:
    """Return the model of the table that these keys lead to."""
    section: Any = Config
    for step in path:
        if typing.get_origin(section) in (dict, list):
            section = typing.get_args(section)[-1]
        else:
            section = section.model_fields[step].annotation
    return section  # type: ignore[no-any-return]
