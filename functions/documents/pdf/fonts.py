"""Tells which of an Office file's fonts were replaced in its PDF, and which letters had none."""

import re
import unicodedata
from collections.abc import Iterator

from functions.documents.editing.notes import Routine
from functions.documents.fonts.installed import installed_face, is_in_any_font
from functions.documents.fonts.metrics import SAME_METRICS, SIMILAR_METRICS
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    parent_of,
    qualified,
    whole_number,
    word_attribute,
)
from functions.documents.pdf.document import Pdf
from functions.documents.pdf.reading import fonts_of
from functions.documents.slides.deck import slides_of
from functions.documents.slides.reading.scene import scene_of
from functions.documents.stories import stories_of
from functions.documents.word.reading.styles import Styles, child
from ontology.errors import listing

_STAND_INS = SAME_METRICS | SIMILAR_METRICS
_SYMBOL_FONT = "OpenSymbol"  # LibreOffice draws bullets with it.
_HOW_TO_INSTALL = "Fonts can be added under /usr/share/fonts on the server."


def replaced_font_notes(package: Package, pdf: Pdf) -> Iterator[str]:
    """Yield notes on the file's fonts that are neither installed nor in its PDF."""
    wanted = {"document": _in_document, "deck": _in_deck, "workbook": _in_workbook}[package.kind]
    embedded = fonts_of(pdf.data)
    names = sorted(set(filter(None, wanted(package))))
    absent = [x for x in names if not _is_among(x, embedded) and not installed_face(x)]
    stand_ins = {x: _STAND_INS[x.lower()] for x in absent if x.lower() in _STAND_INS}
    alike = {name: each for name, each in stand_ins.items() if _is_among(each, embedded)}
    if alike:
        pairs = [f"{name} by {each}" for name, each in alike.items()]
        yield Routine(f"Fonts were replaced by ones of like widths: {listing(pairs)}.")
    families = sorted({each.partition("-")[0] for each in embedded} - {_SYMBOL_FONT})
    if families and (others := [repr(each) for each in absent if each not in alike]):
        yield (
            "Fonts were replaced in the PDF, so lines and pages may break elsewhere. It lacks "
            f"{listing(others)}, and uses {listing(families)}. {_HOW_TO_INSTALL}"
        )


def missing_script_notes(pdf: Pdf) -> Iterator[str]:
    """Yield a note if a PDF has letters that no installed font has. Its text hides that."""
    letters = dict.fromkeys("".join(page.text for page in pdf.pages))
    # One letter stands for its script, which its name starts with, as in "THAI CHARACTER KO KAI".
    samples = {
        unicodedata.name(each, "").partition(" ")[0]: each
        for each in reversed(letters)
        if each.isalpha() and not each.isascii()
    }
    if missing := [f"{x!r} ({name})" for name, x in samples.items() if not is_in_any_font(x)]:
        yield (
            f"The PDF shows empty boxes in place of letters such as {listing(missing)}, since no "
            f"installed font has them. {_HOW_TO_INSTALL} Debian has fonts-noto-core and "
            "fonts-noto-cjk."
        )


def _is_among(family: str, embedded: set[str]) -> bool:
    return any(_letters(each).startswith(_letters(family)) for each in embedded)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _in_document(package: Package) -> Iterator[str | None]:
    """Yield the font of each run that has Latin letters."""
    styles, theme = Styles(package), _theme_fonts(package)
    run_tag = qualified(package.xml(package.main), "r")
    for story in package.view(stories_of):
        if not story.address.has("comments"):
            for run in filter(_has_latin_letters, story.root.iter(run_tag)):
                paragraph = child(ancestor_of(run, "p"), "pPr")
                properties = styles.of_run(child(run, "rPr"), paragraph)
                nearest = properties.find("rFonts")
                role = word_attribute(nearest, "asciiTheme")
                if not role and not word_attribute(nearest, "ascii"):
                    role = properties.value("rFonts", "asciiTheme")
                yield theme.get(role[:5]) if role else properties.value("rFonts", "ascii")


def _in_deck(package: Package) -> Iterator[str | None]:
    """Yield the font of each run that has Latin letters."""
    for scene in (scene_of(package, each) for each in slides_of(package)):
        for shape in (each for each in scene.shapes if each.kind != "grpSp"):
            styles = scene.text_of(shape).styles
            for run in filter(_has_latin_letters, shape.element.iter("{*}r")):
                yield styles.typeface(styles.of_run(run.find("{*}rPr"), parent_of(run)), "latin")


def _in_workbook(package: Package) -> Iterator[str | None]:
    """Yield the font of each format that a cell with a value has."""
    used = set()
    for sheet in package.related(package.main, "worksheet"):
        used |= {whole_number(x.get("s"), 0) for x in package.xml(sheet).iter("{*}c") if len(x)}
    for part in package.related(package.main, "styles"):
        styles = package.xml(part)
        formats = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        ids = {whole_number(each.get("fontId"), 0) for index, each in formats if index in used}
        for index, font in enumerate(styles.iterfind("{*}fonts/{*}font")):
            if index in ids:
                yield from (each.get("val") for each in font.iterchildren("{*}name"))


def _theme_fonts(package: Package) -> dict[str, str | None]:
    """Return the "major" and "minor" fonts of a document's theme."""
    return {
        role: font.get("typeface")
        for theme in package.related(package.main, "theme")
        for role in ("major", "minor")
        for font in package.xml(theme).iterfind(f".//{{*}}{role}Font/{{*}}latin")
    }


def _has_latin_letters(run: Element) -> bool:
    return re.search("[A-Za-z]", run.findtext("{*}t") or "") is not None
