"""Finds the names of a chart's series and its categories, and changes them in its workbook too."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from functions.documents.addresses import Named, Numbered, Step
from functions.documents.errors import CannotEdit, UnreadableFile
from functions.documents.labels.label import Label, string_of
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, parent_of, tag_of
from functions.documents.paragraphs.editor import listed_places
from functions.documents.paragraphs.story import Story
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.reading.locating import ranges_in
from functions.documents.workbook.strings import text_of

_SOURCES = ("strRef", "multiLvlStrRef", "strLit", "datalabelsRange", "strDim", "txData", "tx")
_CATEGORIES = ("cat", "xVal", "strDim")


class _Point(NamedTuple):
    """One place in which a chart keeps a text."""

    node: Element
    formula: str | None
    occurrence: int
    """How many earlier points of the same formula have this text."""


def chart_labels_in(story: Story) -> Iterator[Label]:
    """Yield a label for each text among a chart's data. A category has one for all its series.

    In a workbook, a text that comes from a cell has none, since it follows that cell.
    """
    if tag_of(story.root) != "chartSpace":
        return
    chart, counts = _Chart(story), Counter[str]()
    for (noun, text, *_), points in _points_by_label(story.root).items():
        counts[noun] += 1
        if story.package.kind == "workbook" and any(each.formula for each in points):
            continue
        step: Step = Named(noun, text) if noun == "series" else Numbered(noun, counts[noun])
        locate = partial(story.address.inner, step)
        yield Label(locate, string_of(text), partial(chart.store, points), chart.finish)


def _points_by_label(root: Element) -> dict[tuple[str, str, object], list[_Point]]:
    labels: dict[tuple[str, str, object], list[_Point]] = defaultdict(list)
    for source in root.iter(*(f"{{*}}{name}" for name in _SOURCES)):
        formula = source.findtext("{*}f") or source.findtext("{*}extLst//{*}sqref")
        noun, seen = _noun_for(source), Counter[str]()
        for node in _text_nodes(source):
            text = node.text or ""
            which = seen[text] if noun == "category" else (formula or source, seen[text])
            labels[noun, text, which].append(_Point(node, formula, seen[text]))
            seen[text] += 1
    return labels


def _noun_for(source: Element) -> str:
    if tag_of(source) in _CATEGORIES or tag_of(parent_of(source)) in _CATEGORIES:
        return "category"
    name = source if tag_of(source) == "tx" else parent_of(source)
    is_name = tag_of(name) == "tx" and ancestor_of(name, "title", "dLbl") is None
    return "series" if is_name else "label"


def _text_nodes(source: Element) -> list[Element]:
    if tag_of(source) in ("tx", "txData"):
        nodes = source.findall("{*}v")
    else:
        nodes = list(source.iter("{*}pt" if tag_of(source) == "strDim" else "{*}v"))
    return [each for each in nodes if each.text]


class _Chart:
    """Writes a chart's labels. Office reloads them from its workbook when its data are edited."""

    def __init__(self, story: Story) -> None:
        self._story = story
        self._changes: list[tuple[_Point, str, Element]] = []

    def store(self, points: list[_Point], string: Element) -> None:
        self._story.package.changed(self._story.part)
        for point in points:
            if point.formula:
                self._changes.append((point, point.node.text or "", string))
            point.node.text = text_of(string)

    def finish(self) -> Iterator[str]:
        changes, self._changes = self._changes, []
        package, part = self._story.package, self._story.part
        missed = [old for _, old, _ in changes]
        for workbook in package.related(part, "package") if changes else ():
            missed = self._write_cells(workbook, changes)
        if missed and self._story.root.find(".//{*}externalData") is not None:
            texts = listed_places([repr(each) for each in missed])
            yield (
                f"{self._story.address} shows new text for {texts}, but its workbook does not: "
                "that is linked, or has no cell with just this text. The old text comes back when "
                "the chart's data are edited or refreshed in Office."
            )

    def _write_cells(self, part: str, changes: list[tuple[_Point, str, Element]]) -> list[str]:
        """Write new texts to an embedded workbook, and return the old ones that it lacks."""
        try:
            workbook = Package(self._story.package.read(part))
            editor = workbook.view(BookEditor)
        except (UnreadableFile, CannotEdit):
            return [old for _, old, _ in changes]
        formulas = {point.formula or "" for point, _, _ in changes}
        cells = {each: _cells_by_text(editor.book, each) for each in formulas}
        missed = []
        for point, old, string in changes:
            places = cells[point.formula or ""][old][point.occurrence :]
            if places:
                editor.put_string(places[0], string_of(text_of(string)))
            else:
                missed.append(old)
        try:
            editor.finish()
        except CannotEdit as error:
            raise CannotEdit(f"In the workbook of {self._story.address}: {error.message}") from None
        if (snapshot := workbook.snapshot()).is_edited:
            self._story.package.write(part, snapshot.zipped())
        return missed


def _cells_by_text(book: Book, formula: str) -> dict[str, list[Place]]:
    found: dict[str, list[Place]] = defaultdict(list)
    for cells in ranges_in(book, formula):
        rows = sorted(each for each in book.grid(cells.sheet).rows if each in cells.area.rows)
        for cell in book.cells(cells.sheet, rows):
            if cell.column in cells.area.columns and cell.formula is None:
                found[cell.text].append(cell.place)
    return found
