"""Checks that what a content control shows agrees with what Word keeps behind it."""

import calendar
import re
from collections.abc import Iterator
from datetime import date

from functions.documents.findings import Fault, Finding, Version
from functions.documents.opc.xml import Element, is_true, qualified, word_attribute
from functions.documents.word.checking.content import elements, words_in
from functions.documents.word.editing.bindings import BoundValue, Stores
from functions.documents.word.editing.dates import iso_moment
from functions.documents.word.reading.styles import is_set
from ontology.errors import brief

_STALE_DATA = Fault(
    "warning",
    "The content control shows {shown}, but is bound to data that says {subject}, so that text "
    "comes back when Word opens the file. Change the value in {source} too, or remove the "
    "control's <w:dataBinding>.",
)
_STILL_A_PROMPT = Fault(
    "warning",
    "The content control holds {shown}, but is still marked as showing its prompt, so Word treats "
    "it as empty. Give it that text with documents.fill_form.",
)
_STALE_DATE = Fault(
    "warning",
    "The date control shows {shown}, but its date is still {subject}. Set its w:fullDate too.",
)

# Word writes only plain paths. Any other expression could take long to evaluate.
_PLAIN_PATH = re.compile(r"(/@?[\w.-]+(:[\w.-]+)?(\[\d+\])?)+")
_USUAL_PROMPT = re.compile(r"\s*($|\[|(Click|Choose|Enter|Pick|Select|Type)\b)")
_MONTHS = {name[:3].lower(): number for number, name in enumerate(calendar.month_name) if name}


def check_controls(version: Version) -> Iterator[Finding]:
    """Find content controls whose text was edited without their data, prompt flag or date."""
    controls = list(elements(version, "sdt"))
    if not controls:
        return
    stores, prompts = Stores(version.package), _prompts(version)
    for part, control in controls:
        properties, content = control.find("{*}sdtPr"), control.find("{*}sdtContent")
        if properties is None or content is None:
            continue
        shown = _text_in(content)
        day = iso_moment(word_attribute(properties.find("{*}date"), "fullDate") or "")
        if is_set(properties.find("{*}showingPlcHdr")):
            if not _is_prompt(shown, properties, prompts):
                yield _STILL_A_PROMPT.at(part, content, shown=brief(shown))
        elif day and not _shows_date(shown, day, properties):
            yield _STALE_DATE.at(part, content, str(day.date()), shown=brief(shown))
        elif bound := _bound_value(properties, stores):
            source, value = bound.part, bound.read()
            if not _shows_value(shown, value, properties):
                yield _STALE_DATA.at(part, content, brief(value), shown=brief(shown), source=source)


def _text_in(element: Element) -> str:
    return "".join(each.text or "" for each in element.iter(qualified(element, "t")))


def _prompts(version: Version) -> dict[str | None, str]:
    """Return the text of each building block, by its name. A control's prompt is one."""
    return {
        word_attribute(block.find("{*}docPartPr/{*}name")): _text_in(block)
        for _, root in version.roots("glossaryDocument")
        for block in root.iterfind("{*}docParts/{*}docPart")
    }


def _is_prompt(shown: str, properties: Element, prompts: dict[str | None, str]) -> bool:
    prompt = prompts.get(word_attribute(properties.find("{*}placeholder/{*}docPart")))
    return words_in(shown) == words_in(prompt or "") or bool(_USUAL_PROMPT.match(shown))


def _shows_date(shown: str, day: date, properties: Element) -> bool:
    """Return whether text could be this date. Of month names, only English ones are compared."""
    if word_attribute(properties.find("{*}date/{*}calendar")) not in (None, "gregorian"):
        return True
    pattern = word_attribute(properties.find("{*}date/{*}dateFormat")) or "d M y"
    fields = set(re.findall(r"d+|M+|y+", re.sub(r"'[^']*'", "", pattern)))
    numbers = [int(each) for each in re.findall(r"\d{1,8}", shown)]
    if any(each > 9999 for each in numbers):  # Such as 20250131.
        return all(f"{each:02}" in shown for each in (day.day, day.month, day.year % 100))
    if (word_attribute(properties.find("{*}date/{*}lid")) or "en").startswith("en"):
        names = {_MONTHS.get(each[:3].lower()) for each in re.findall(r"[^\W\d]{3,}", shown)}
        if names - {None}:
            if day.month not in names:
                return False
            numbers.append(day.month)
    return (
        (day.day in numbers or not fields & {"d", "dd"})
        and (day.month in numbers or not fields & {"M", "MM"})
        and (day.year % 100 in [each % 100 for each in numbers] or "y" not in pattern)
    )


def _bound_value(properties: Element, stores: Stores) -> BoundValue | None:
    """Return the data from which Word reloads a control's text."""
    binding = properties.find(qualified(properties, "dataBinding"))
    if binding is None or not _PLAIN_PATH.fullmatch(word_attribute(binding, "xpath") or ""):
        return None
    return stores.find(binding)


def _shows_value(shown: str, value: str, properties: Element) -> bool:
    """Return whether a control's text is what Word would show for a bound value."""
    if (box := properties.find("{*}checkbox")) is not None:
        return is_true(value.strip()) == is_true(word_attribute(box.find("{*}checked")))
    if properties.find("{*}picture") is not None or value.lstrip().startswith("<"):
        return True
    if properties.find("{*}date") is not None:
        day = iso_moment(value)
        return day is None or _shows_date(shown, day, properties)
    choices = properties.iterfind("*/{*}listItem")
    labels = [
        word_attribute(x, "displayText") for x in choices if word_attribute(x, "value") == value
    ]
    return words_in(shown) in {words_in(each or "") for each in (value, *labels)}
