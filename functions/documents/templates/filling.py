"""`fill`: Jinja2 inside a document, a deck or a workbook."""

import re
from collections.abc import Iterator, Mapping
from xml.sax.saxutils import escape

from lxml import etree

from functions.documents.addresses import Address, Numbered
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified, tag_of
from functions.documents.opening import Edit
from functions.documents.paragraphs.paragraph import Paragraph
from functions.documents.paragraphs.runs import NOT_IN_XML, overwrite, set_text, spans_in
from functions.documents.paragraphs.story import Story
from functions.documents.slides.deck import slides_of
from functions.documents.slides.editing import Deck
from functions.documents.stories import stories_of
from functions.documents.templates.cells import fill_cells
from functions.documents.templates.jinja import (
    TAG,
    Context,
    as_value,
    environment,
    evaluated,
    explaining,
    loop_in,
    straightened,
)
from ontology.errors import InvalidValue, brief

# A tag stands in the XML as its number between these, and in Jinja between control codes. So no
# text of the file's is ever read as Jinja.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_DELIMITERS = {
    f"{kind}_{end}_string": chr(code)
    for code, (kind, end) in enumerate(
        ((k, e) for k in ("block", "variable", "comment") for e in ("start", "end")), 1
    )
}
_UNIT = re.compile(r"^-?\s*(?:p|tr)\s")


def fill(template: File, context: Context) -> Edited:
    """A name that the context lacks is an error, and every value stays text."""
    if not isinstance(context, Mapping):
        raise InvalidValue(f"The context is a dict of names and values, not {brief(context)}.")
    edit = Edit(template)
    package = edit.package
    notes = fill_cells(package, context) if package.kind == "workbook" else []
    by_slide = dict(_repeated_slides(package, context)) if package.kind == "deck" else {}
    for story in stories_of(package):
        own = by_slide.get(Address(story.address.steps[:1]), context)
        tagged = [each for each in story.paragraphs if TAG.search(each.text)]
        if tagged:
            with explaining(str(story.address), own):
                _fill_part(package, story.part, tagged, own)
    return edit.result(notes)


def _repeated_slides(package: Package, context: Context) -> Iterator[tuple[Address, Context]]:
    """Makes the copies. Yields the label and context of each."""
    deck, number = Deck(package), 1
    while number <= len(slides := slides_of(package)):
        found = Story(package, part := slides[number - 1], Address()).paragraphs
        loops = [(each, loop) for each in found if (loop := loop_in(each.text, "slide"))]
        if not loops:
            number += 1
            continue
        passage, loop = loops[0]
        package.changed(part)
        overwrite(spans_in(passage.element, *loop.span()), "")
        with explaining(f"slide {number}", context):
            items = list(evaluated(loop[2], context))
        for _ in items[1:]:
            deck.copy(number)
        if not items:
            deck.delete(number)
        yield from (
            (Address.of(Numbered("slide", n)), {**context, loop[1]: x})
            for n, x in enumerate(items, number)
        )
        number += len(items)


def _fill_part(package: Package, part: str, tagged: list[Paragraph], context: Context) -> None:
    root, tags = package.changed(part), _Tags()
    for passage in tagged:
        tags.mark(passage)
    tags.lift()
    source = re.sub(
        f"{_OPEN}(\\d+){_CLOSE}",
        lambda m: tags.sources[int(m[1])],
        etree.tostring(root, encoding="unicode"),
    )
    rendered = environment(finalize=_as_xml, **_DELIMITERS).from_string(source).render(context)
    try:
        filled = etree.fromstring(rendered, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        raise CannotEdit(
            "A block's two tags are at different levels, such as one inside a table and one "
            "outside. Put each in a paragraph, or a table row, of its own."
        ) from None
    root[:] = list(filled)
    _tidy(root)


def _tidy(root: Element) -> None:
    """Put right what loops and values can leave, and Office would refuse."""
    for table in [each for each in root.iter("{*}tbl") if each.find("{*}tr") is None]:
        whole = next(table.iterancestors("{*}graphicFrame"), table)
        whole.getparent().remove(whole)
    drawings = list(root.iter("{*}docPr"))
    seen: set[int] = set()
    for each in drawings:
        if int(each.get("id", 0)) in seen:
            each.set("id", str(max(int(x.get("id", 0)) for x in drawings) + 1))
        seen.add(int(each.get("id", 0)))
    for node in [each for each in root.iter("{*}t") if re.search(r"[\n\t]", each.text or "")]:
        set_text(node, node.text)
    for holder in root.iter("{*}tc", "{*}txbxContent", "{*}txBody", "{*}hdr", "{*}ftr"):
        if holder.find("{*}p") is None and holder.find("{*}txBody") is None:  # Office needs one.
            like = holder[0] if tag_of(holder) == "txBody" else holder
            etree.SubElement(holder, qualified(like, "p"))


def _as_xml(value: object) -> str:
    text = str(as_value(value)).replace("\r\n", "\n")
    return escape(NOT_IN_XML.sub("", text))


class _Tags:
    def __init__(self) -> None:
        self.sources: list[str] = []
        self._blocks: list[tuple[Element, str]] = []

    def mark(self, passage: Paragraph) -> None:
        """Each tag, however many runs it is split over, becomes a mark in its first."""
        for tag in reversed(list(TAG.finditer(straightened(passage.text)))):
            is_block, inner = tag[0].startswith("{%"), tag[0][2:-2]
            self.sources.append(f"\1{_UNIT.sub('', inner)}\2" if is_block else f"\3{inner}\4")
            mark = f"{_OPEN}{len(self.sources) - 1}{_CLOSE}"
            overwrite(spans_in(passage.element, *tag.span()), mark)
            if is_block:
                self._blocks.append((passage.element, mark))

    def lift(self) -> None:
        """A block tag that is alone in its row or paragraph takes that one's place."""
        for paragraph, mark in self._blocks:
            row = next(paragraph.iterancestors("{*}tr"), None)
            unit = next(
                (x for x in (row, paragraph) if x is not None and _holds_only(x, mark)), None
            )
            if unit is not None:
                _put_before(unit, mark + (unit.tail or ""))
                unit.getparent().remove(unit)
            elif row is not None:
                self._around_row(row)

    def _around_row(self, row: Element) -> None:
        """A loop that opens in a row's first cell and ends in its last repeats the row."""
        cells = row.findall("{*}tc")
        ends = re.fullmatch(
            f"({_OPEN}(\\d+){_CLOSE}).*({_OPEN}(\\d+){_CLOSE})", _text_in(row), re.S
        )
        if not ends or ends[3] in _text_in(cells[0]):
            return
        opening, closing = (self.sources[int(ends[n])].strip("\1\2- ") for n in (2, 4))
        is_closed_early = any(
            self.sources[int(n)].strip("\1\2- ") == "endfor"
            for n in re.findall(f"{_OPEN}(\\d+)", _text_in(cells[0]))
        )
        if opening.startswith("for ") and closing == "endfor" and not is_closed_early:
            for node in row.iter("{*}t"):
                node.text = (node.text or "").replace(ends[1], "").replace(ends[3], "")
            _put_before(row, ends[1])
            row.tail = ends[3] + (row.tail or "")


def _holds_only(element: Element, mark: str) -> bool:
    others = element.iter("{*}drawing", "{*}pict", "{*}object", "{*}sectPr", "{*}br")
    return _text_in(element) == mark and next(others, None) is None


def _text_in(element: Element) -> str:
    return "".join(node.text or "" for node in element.iter("{*}t")).strip()


def _put_before(element: Element, text: str) -> None:
    if (previous := element.getprevious()) is None:
        element.getparent().text = (element.getparent().text or "") + text
    else:
        previous.tail = (previous.tail or "") + text
