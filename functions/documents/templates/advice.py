"""Says what to call in place of `fill`, for a file that has nothing for it to fill."""

import re

from functions.documents.opc.package import Package
from functions.documents.stories import paragraphs_of
from functions.documents.word.forms.form import form_of
from ontology.errors import listing

_BLANK = re.compile(r"\[[^\W\d][^\[\]]{0,40}\]|«[^«»]{1,40}»|<<[^<>]{1,40}>>|\{\w[^{}]{0,40}\}")


def nothing_to_fill(package: Package) -> str:
    """Return the note for a file without tags or merge fields."""
    sentences = ["Nothing was filled, since the file has no tags such as {{ name }}."]
    if package.kind == "document" and (names := list(package.view(form_of))):
        sentences.append(f"It has the form fields {listing(names)}: set them with fill_form.")
    blanks = (
        each for paragraph in paragraphs_of(package) for each in _BLANK.findall(paragraph.text)
    )
    if typed := list(dict.fromkeys(blanks)):
        sentences.append(f"It has typed blanks, {listing(typed)}: fill them in with replace.")
    return " ".join(sentences)
