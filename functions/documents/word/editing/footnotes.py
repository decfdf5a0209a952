"""Writes a new footnote that looks like a document's others, or else as Word would make it."""

from copy import deepcopy

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.editing.new_paragraphs import inherited, paragraph_like
from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    append_child,
    namespace_of,
    parent_of,
    qualified,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.word.parts import append_word_child, part_of, root_of_part, style_id

_SEPARATORS = {"-1": "separator", "0": "continuationSeparator"}
_AFTER_FOOTNOTE_SETTINGS = (
    *("endnotePr", "compat", "docVars", "rsids", "mathPr", "attachedSchema", "themeFontLang"),
    *("clrSchemeMapping", "doNotIncludeSubdocsInStats", "doNotAutoCompressPictures"),
    *("forceUpgrade", "captions", "readModeInkLockDown", "smartTagType", "schemaLibrary"),
    *("shapeDefaults", "doNotEmbedSmartTags", "decimalSymbol", "listSeparator"),
)


def write_footnote(package: Package, lines: list[str]) -> Element:
    """Store a footnote with a paragraph for each line, and return a run that refers to it."""
    notes = _footnotes_of(package)
    marks = notes.iterfind("{*}footnote/{*}p/{*}r/{*}footnoteRef")
    opening = next((parent_of(parent_of(each)) for each in marks), None)
    model = _first_of_its_kind(package, notes) if opening is None else opening
    id = str(next(unused_numbers((word_attribute(x, "id") or "" for x in notes), start=1)))
    note = append_word_child(notes, "footnote", id=id)
    gap = "\t" if text_of(model).startswith("\t") else " "
    note.extend(paragraph_like(model, each) for each in (gap + lines[0], *lines[1:]))
    number = _mark(package, "footnoteRef", like=model)
    note[0].insert(len(note[0].findall("{*}pPr")), number)
    reference = _mark(package, "footnoteReference", like=package.xml(package.main))
    reference[-1].set(qualified(reference, "id"), id)
    return reference


def _footnotes_of(package: Package) -> Element:
    """Return the root of the footnotes' part. A new one gets the lines that go above the notes."""
    namespace = namespace_of(package.xml(package.main))
    notes = root_of_part(package, "footnotes", "footnotes", "w", namespace)
    if not len(notes):
        for id, type in _SEPARATORS.items():
            paragraph = append_child(append_word_child(notes, "footnote", type=type, id=id), "p")
            _set_close(append_child(paragraph, "pPr"))
            append_child(append_child(paragraph, "r"), type)
        if part := part_of(package, "settings"):
            _list_separators(package.changed(part))
    return notes


def _list_separators(settings: Element) -> None:
    if (listed := settings.find("{*}footnotePr")) is None:
        later = [
            each
            for each in settings.iterchildren("{*}*")
            if tag_of(each) in _AFTER_FOOTNOTE_SETTINGS
            or namespace_of(each) != namespace_of(settings)
        ]
        listed = append_child(settings, "footnotePr")
        if later:
            later[0].addprevious(listed)
    listed[:] = [each for each in listed if tag_of(each) != "footnote"]
    for id in _SEPARATORS:
        append_word_child(listed, "footnote", id=id)


def _first_of_its_kind(package: Package, notes: Element) -> Element:
    """Return a paragraph to look like: in Word's style for footnotes, or else in 10 points."""
    paragraph = notes.makeelement(qualified(notes, "p"))
    properties = append_child(paragraph, "pPr")
    if style := style_id(package, "footnote text"):
        append_word_child(properties, "pStyle", val=style)
    else:
        _set_close(properties)
        font = append_child(properties, "rPr")
        append_word_child(font, "sz", val="20")
        append_word_child(font, "szCs", val="20")
    return paragraph


def _set_close(properties: Element) -> None:
    append_word_child(properties, "spacing", after="0", line="240", lineRule="auto")


def _mark(package: Package, name: str, like: Element) -> Element:
    """Return a run with a footnote's number, in the format of the first such run in `like`."""
    run = like.makeelement(qualified(like, "r"))
    if (other := next(like.iter(f"{{*}}{name}"), None)) is not None:
        run.extend(map(inherited, parent_of(other).iterfind("{*}rPr")))
    elif style := style_id(package, "footnote reference") or _add_number_style(package):
        append_word_child(append_child(run, "rPr"), "rStyle", val=style)
    else:
        run.extend(map(deepcopy, like.iterfind("{*}pPr/{*}rPr")))
        properties = run[0] if len(run) else append_child(run, "rPr")
        append_word_child(properties, "vertAlign", val="superscript")
    append_child(run, name)
    return run


def _add_number_style(package: Package) -> str | None:
    """Add Word's style for the numbers, without which LibreOffice does not raise a note's own."""
    id, part = "FootnoteReference", part_of(package, "styles")
    if part is None or id in (word_attribute(each, "styleId") for each in package.xml(part)):
        return None
    style = append_word_child(package.changed(part), "style", type="character", styleId=id)
    append_word_child(style, "name", val="footnote reference")
    append_word_child(append_child(style, "rPr"), "vertAlign", val="superscript")
    return id
