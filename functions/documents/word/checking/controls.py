"""Checks that what a content control shows agrees with what Word keeps behind it."""

import calendar
import re
from collections.abc import Iterator
from datetime import date

from lxml import etree

from functions.documents.findings import Fault, Finding, Version
from functions.documents.opc.xml import Element, is_true, qualified, word_attribute
from functions.documents.word.checking.content import elements, words_in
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

_PROPERTY_STORES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": ("core-properties",),
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": ("extended-properties", "extendedProperties"),
}
_PREFIX = re.compile(r"""xmlns:([\w.-]+)=["']([^"']+)["']""")
# Word writes only plain paths. Any other expression could take long to evaluate.
_PLAIN_PATH = re.compile(r"(/@?[\w.-]+(:[\w.-]+)?(\[\d+\])?)+")
_USUAL_PROMPT = re.compile(r"\s*($|\[|(Click|Choose|Enter|Pick|Select|Type)\b)")
_MONTHS = {name[:3].lower(): number for number, name in enumerate(calendar.month_name) if name}


def check_controls(version: Version) -> Iterator[Finding]:
    """Find content controls whose text was edited without their data, prompt flag or date."""
    controls = list(elements(version, "sdt"))
    if not controls:
        return
    stores, prompts = _stores(version), _prompts(version)
    for part, control in controls:
        properties, content = control.find("{*}sdtPr"), control.find("{*}sdtContent")
        if properties is None or content is None:
            continue
        shown = _text_in(content)
        day = _iso_date(word_attribute(properties.find("{*}date"), "fullDate"))
        if is_set(properties.find("{*}showingPlcHdr")):
            if not _is_prompt(shown, properties, prompts):
                yield _STILL_A_PROMPT.at(part, content, shown=brief(shown))
        elif day and not _shows_date(shown, day, properties):
            yield _STALE_DATE.at(part, content, str(day), shown=brief(shown))
        elif bound := _bound_value(properties, stores):
            source, value = bound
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


def _iso_date(text: str | None) -> date | None:
    try:
        return date.fromisoformat((text or "")[:10])
    except ValueError:
        return None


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


def _stores(version: Version) -> dict[str, tuple[str, Element]]:
    """Return the name and root of the part that holds each set of bound data, by its id."""
    stores = {id: each for id, types in _PROPERTY_STORES.items() for each in version.roots(*types)}
    for part, root in version.roots("customXml"):
        for each in version.package.related(part, "customXmlProps"):
            stores[(word_attribute(version.root(each), "itemID") or "").upper()] = part, root
    return stores


def _bound_value(
    properties: Element, stores: dict[str, tuple[str, Element]]
) -> tuple[str, str] | None:
    """Return the part from which Word reloads a control's text, and the value there."""
    binding = properties.find(qualified(properties, "dataBinding"))
    store = stores.get((word_attribute(binding, "storeItemID") or "").upper())
    path = word_attribute(binding, "xpath") or ""
    if store is None or not _PLAIN_PATH.fullmatch(path):
        return None
    part, root = store
    prefixes = dict(_PREFIX.findall(word_attribute(binding, "prefixMappings") or ""))
    try:
        exists = root.xpath(f"boolean({path})", namespaces=prefixes)
        return (part, str(root.xpath(f"string({path})", namespaces=prefixes))) if exists else None
    except etree.XPathError:
        return None


def _shows_value(shown: str, value: str, properties: Element) -> bool:
    """Return whether a control's text is what Word would show for a bound value."""
    if (box := properties.find("{*}checkbox")) is not None:
        return is_true(value.strip()) == is_true(word_attribute(box.find("{*}checked")))
    if properties.find("{*}picture") is not None or value.lstrip().startswith("<"):
        return True
    if properties.find("{*}date") is not None:
        day = _iso_date(value)
        return day is None or _shows_date(shown, day, properties)
    choices = properties.iterfind("*/{*}listItem")
    labels = [
        word_attribute(x, "displayText") for x in choices if word_attribute(x, "value") == value
    ]
    return words_in(shown) in {words_in(each or "") for each in (value, *labels)}
