"""The prompts that empty content controls show, which Word keeps among its building blocks."""

import re
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified, word_attribute
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.word.editing.controls import Control
from functions.documents.word.reading.styles import Styles, child_value

_SAYS_NOTHING = re.compile(r"(Click|Choose an item|Enter any content)\b")
_LONGEST_NAME = 40
_GREY = "808080"


class Prompt(NamedTuple):
    text: str = "\xa0" * 5
    """Word shows five spaces in a control that has no prompt."""
    properties: Element | None = None
    is_default: bool = True
    """Whether it is Word's own, such as "Click or tap here to enter text"."""

    @property
    def name(self) -> str:
        """What it asks for, such as "Job title", or "" if it is too long or too vague to say."""
        words = " ".join(self.text.split()).strip("[]<>.: ")
        is_telling = not (self.is_default or _SAYS_NOTHING.match(words))
        return words if is_telling and len(words) <= _LONGEST_NAME else ""


def prompt_of(control: Control, package: Package) -> Prompt:
    """Return what a control shows while it is empty."""
    name = word_attribute(control.element.find("{*}sdtPr/{*}placeholder/{*}docPart"))
    return package.view(_prompts).get(name, Prompt()) if name else Prompt()


def _prompts(package: Package) -> dict[str, Prompt]:
    prompts = {}
    for part in package.related(package.main, "glossaryDocument"):
        for block in package.xml(part).iterfind("{*}docParts/{*}docPart"):
            name = word_attribute(block.find("{*}docPartPr/{*}name")) or ""
            if text := "\n".join(map(text_of, block.iter("{*}p"))):
                properties = _usable(block.find(".//{*}r/{*}rPr"), package)
                prompts[name] = Prompt(text, properties, name.startswith("DefaultPlaceholder"))
    return prompts


def _usable(properties: Element | None, package: Package) -> Element | None:
    """Return a prompt's format, or plain grey if only the building blocks have its style."""
    style = child_value(properties, "rStyle")
    known = [
        word_attribute(each, "styleId") for each in package.view(Styles).chain("character", style)
    ]
    if properties is None or style is None or style in known:
        return properties
    grey = properties.makeelement(properties.tag)
    grey.append(grey.makeelement(qualified(grey, "color"), {qualified(grey, "val"): _GREY}))
    return grey
