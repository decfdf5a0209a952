"""The fields that are typed or chosen in one input."""

import json
import math
import re
from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal
from uuid import UUID

from pydantic_core import from_json

from functions.serve.console.forms.draft import Draft
from functions.serve.console.forms.field import Field
from functions.serve.console.forms.verbatim import as_typed
from ontology.values import as_text

_LONGEST_LINE = 80


class Typed(Field):
    """A field whose value is typed as text.

    An input cannot hold every value exactly, such as a time with microseconds. Such a value is kept
    in `name~was`, and is read back for as long as the input shows what it did.
    """

    request = "Fill this in."

    @abstractmethod
    def parse(self, text: str) -> Any:
        """Return the value of a text that is not blank. Raise `ValueError` if it has none."""

    def show(self, value: Any) -> str:
        return as_text(value)

    def write(self, draft: Draft, name: str, value: Any) -> None:
        if value is None:
            return
        draft.put(name, self._shown(value))
        with suppress(ValueError):
            if self.parse(self._shown(value)) == value:
                return
        draft.put(f"{name}~was", json.dumps(value))

    def read(self, draft: Draft, name: str) -> Any:
        try:
            text = self._typed(draft, name)
            was = self._original(draft, name)
            if was is not None and self._shown(was) == text:
                return was
            if isinstance(was, str) and "\r\n" in was:  # A changed text keeps its line endings.
                text = text.replace("\n", "\r\n")
            return self.parse(text) if text else self._blank(draft, name)
        except (ValueError, OverflowError):
            draft.complain(name, self.request)
            return None

    def _shown(self, value: Any) -> str:
        return as_typed(self.show(value)).replace("\0", "\ufffd")

    def _typed(self, draft: Draft, name: str) -> str:
        return draft.text(name).strip()

    def _original(self, draft: Draft, name: str) -> Any:
        return from_json(draft.text(f"{name}~was") or "null")

    def _blank(self, draft: Draft, name: str) -> Any:
        return self._missing(draft, name, self.request)


@dataclass(frozen=True, kw_only=True)
class Text(Typed):
    widget = "text"
    is_long: bool = False
    is_code: bool = False

    def parse(self, text: str) -> str:
        return text

    def write(self, draft: Draft, name: str, value: Any) -> None:
        super().write(draft, name, value)
        self._write_emptiness(draft, name, value)

    def press(self, draft: Draft, name: str, button: str) -> None:
        draft.put(f"{name}~long", "yes")

    def has_lines(self, draft: Draft, name: str) -> bool:
        """Return whether to show a box of several lines."""
        text = draft.text(name)
        is_long = "\n" in text or len(text) > _LONGEST_LINE
        return self.is_long or self.is_code or is_long or bool(draft.text(f"{name}~long"))

    def _typed(self, draft: Draft, name: str) -> str:
        return draft.text(name)

    def _blank(self, draft: Draft, name: str) -> Any:
        return "" if draft.text(f"{name}~empty") else super()._blank(draft, name)


class Integer(Typed):
    widget = "line"
    request = "Enter a whole number, such as 1200, with nothing between its digits."

    def parse(self, text: str) -> int:
        return int(_matching(r"[-+]?[0-9]+", text))


@dataclass(frozen=True, kw_only=True)
class Number(Typed):
    """A number with a fraction. A comma is refused, since countries read it differently."""

    widget = "line"
    request = "Enter a number such as 1200.50, with a point and no commas."
    kind: Literal["float", "int or float", "decimal"]

    def parse(self, text: str) -> float | str:
        _matching(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?", text)
        if self.kind == "decimal":
            return text
        if self.kind == "int or float" and text.lstrip("-+").isdecimal():
            return int(text)
        if math.isinf(number := float(text)):
            raise ValueError(text)
        return number


class Uuid(Typed):
    widget = "line"
    request = "Enter an id such as 123e4567-e89b-12d3-a456-426614174000."

    def parse(self, text: str) -> str:
        return str(UUID(text))


class Date(Typed):
    widget = "date"
    request = "Enter a date, with its day, month and year."

    def parse(self, text: str) -> str:
        return date.fromisoformat(text).isoformat()


class Timestamp(Typed):
    """A time on a clock that is `name~offset` seconds ahead of UTC. The page's script sets that."""

    widget = "timestamp"
    request = "Enter a date and a time of day."

    def parse(self, text: str) -> str:
        return f"{text}Z"

    def show(self, value: Any) -> str:
        with suppress(ValueError, OverflowError):  # A parameter's default may be anything.
            moment = datetime.fromisoformat(str(value))
            if moment.tzinfo:
                moment = moment.astimezone(UTC).replace(tzinfo=None)
            return moment.isoformat(timespec="seconds")
        return ""

    def _typed(self, draft: Draft, name: str) -> str:
        if not (text := super()._typed(draft, name)):
            return ""
        local = datetime.fromisoformat(_matching(r"[-0-9]{10}[T ][:.0-9]+", text))
        return (local - timedelta(seconds=int(draft.text(f"{name}~offset") or 0))).isoformat()


class Json(Typed):
    """A value that no other field can hold, such as one of several types."""

    widget = "json"
    request = 'Enter JSON, such as 12, true, ["a", "b"] or "text in double quotes".'

    def parse(self, text: str) -> Any:
        return from_json(text, allow_inf_nan=False)

    def show(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)


@dataclass(frozen=True, kw_only=True)
class Choice(Field):
    """One of a few values, each given with its label."""

    widget = "choice"
    choices: tuple[tuple[Any, str], ...]

    @property
    def options(self) -> dict[str, str]:
        """Each choice's label, by the text that the form sends for it."""
        return {json.dumps(value): label for value, label in self.choices}

    def write(self, draft: Draft, name: str, value: Any) -> None:
        sent = json.dumps(value)
        # The key of a map is text, even if it stands for a number.
        draft.put(name, sent if sent in self.options or value is None else as_text(value))

    def read(self, draft: Draft, name: str) -> Any:
        if draft.text(name) in self.options:
            return json.loads(draft.text(name))
        return self._missing(draft, name, "Choose one of these.")


class Checkbox(Field):
    widget = "checkbox"

    def write(self, draft: Draft, name: str, value: Any) -> None:
        draft.put(name, "yes" if value in (True, "true") else "")  # The key of a map is text.

    def read(self, draft: Draft, name: str) -> bool:
        return bool(draft.text(name))


def _matching(pattern: str, text: str) -> str:
    if not re.fullmatch(pattern, text):
        raise ValueError(text)
    return text
