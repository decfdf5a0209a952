"""`diff`: what changed between two files, and what was lost on the way."""

import difflib
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from functions.documents.addresses import Address, Only
from functions.documents.compare.changes import Diff, Difference
from functions.documents.features import features_of, other_content
from functions.documents.files import File
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import listing_of
from functions.documents.opc.xml import tag_of
from functions.documents.opening import open_package
from functions.documents.paragraphs.paragraph import Paragraph, pieces_of
from functions.documents.paragraphs.runs import format_of, properties_in
from functions.documents.paragraphs.story import Story
from functions.documents.slides.deck import slide_entries
from functions.documents.stories import stories_of
from functions.documents.workbook.areas import address_of
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.formulas.superseded import Formulas, Place
from ontology.errors import InvalidValue, counted


def _change(address, before, after):
    return Difference(Address.of(Only(address)), "text", before, after)


def diff(before: File, after: File) -> Diff:
    """The cells and paragraphs that differ, and the features that `after` has fewer of."""
    return compare(open_package(before), open_package(after))


def compare(old: Package, new: Package) -> Diff:
    if old.kind != new.kind:
        raise InvalidValue(f"A {old.kind} cannot be compared with a {new.kind}.")
    return _Comparison(old, new).run()


def _of_deleted_slides(old: Package, new: Package) -> set[str]:
    """No library drops a slide by accident, so that is a change, and its content no loss."""
    if old.kind != "deck":
        return set()
    listed = [slide_entries(each.xml(each.main)) for each in (old, new)]
    kept = {each.get("id") for each in listed[1]}
    pending = [old.target_of(old.main, each) for each in listed[0] if each.get("id") not in kept]
    parts: set[str] = set()
    while pending:
        if (part := pending.pop()) and part not in parts and part not in new:
            parts |= {part, listing_of(part)}
            pending += [each.target for each in old.relationships(part)]
    return parts


class _Comparison:
    def __init__(self, old: Package, new: Package) -> None:
        self._packages = old, new
        self._books = (Book(old), Book(new)) if old.kind == "workbook" else None
        self._lost: Counter[str] = Counter()

    def run(self) -> Diff:
        old, new = self._packages
        changes = [*(self._cells(*self._books) if self._books else ()), *self._paragraphs()]
        books = self._books or (None, None)
        deleted = _of_deleted_slides(old, new)
        had = features_of(old, books[0], [x for x in old.differing_from(new) if x not in deleted])
        has = features_of(new, books[1], [x for x in new.differing_from(old) if x not in deleted])
        if slides := sum("/slides/slide" in part and part.endswith(".xml") for part in deleted):
            changes.append(_change("deleted", counted(slides, "slide"), None))
        before, after = map(other_content, self._packages)
        shared = (name for name in before if name in after and before[name] != after[name])
        changes += [_change(name, before[name], after[name]) for name in shared]
        for noun, number in sorted((has - had).items()):
            if noun in ("slide", "sheet", "picture", "chart", "table"):
                changes.append(_change("added", None, counted(number, noun)))
        lost = (had - has) + self._lost
        return Diff(changes, [_phrase(number, noun) for noun, number in lost.most_common()])

    def _paragraphs(self) -> Iterator[Difference]:
        """Parts are matched by their labels' order, since saving may give them other names."""
        old, new = self._packages
        labels = [{x.part: x.address for x in stories_of(each)} for each in self._packages]
        same = {
            p for p in labels[0] if labels[0][p] == labels[1].get(p) and old.has_same_part(p, new)
        }
        before, after = (
            [
                x
                for part, label in named.items()
                if part not in same
                for x in Story(package, part, label).paragraphs
                if x.text and not x.is_copy
            ]
            for package, named in zip(self._packages, labels, strict=True)
        )
        for a, b in _aligned(before, after):
            if a and b and _lost_format(a, b):
                self._lost["paragraph's formatting"] += 1
            if not (a and b) or a.text != b.text:
                address = str((b or a).address)  # type: ignore[union-attr]
                address += " (tracked)" * (_revisions(b) > _revisions(a))
                yield _change(address, a.text if a else None, b.text if b else None)

    def _cells(self, old: Book, new: Book) -> Iterator[Difference]:
        pairs = [
            pair for sheet in {**old.parts, **new.parts} for pair in self._pairs(old, new, sheet)
        ]
        if not pairs:
            return
        formulas = Formulas(old), Formulas(new)
        changed, emptied = set(), set()
        for place, a, b in pairs:
            before, after = _content(a, formulas[0]), _content(b, formulas[1])
            if not _same(a, b, before, after):
                changed.add(place)
                if a and a.formula is not None and b and b.formula is None and b.value == a.value:
                    self._lost["formula"] += 1
                yield _change(str(address_of(*place)), before, after)
            elif a and b and a.value is not None and b.value is None:
                emptied.add(place)
            elif a and b and _runs(a) > 1 >= _runs(b):
                self._lost["cell's rich text"] += 1
        if changed and old.package.has_same_part(old.package.main, new.package):
            self._lost["stored formula result's validity"] += _outdated(changed, formulas, new)
        if emptied:
            explained = formulas[1].affected_by({*changed, *_joined_tables(old, new)})
            self._lost["formula result"] += len(emptied - explained)

    def _pairs(
        self, old: Book, new: Book, sheet: str
    ) -> Iterator[tuple[Place, Cell | None, Cell | None]]:
        """Rows that are the same bytes are skipped, if their strings are too."""
        packages, books = self._packages, (old, new)
        strings = [[p.read(x) for x in p.related(p.main, "sharedStrings")] for p in packages]
        is_comparable = strings[0] == strings[1] and all(sheet in book.sheets for book in books)
        if is_comparable and packages[0].has_same_part(
            old.parts[sheet], packages[1], new.parts[sheet]
        ):
            return
        rows = [book.grid(sheet).rows if sheet in book.sheets else {} for book in books]
        numbers = sorted(
            n for n in {*rows[0], *rows[1]} if not is_comparable or rows[0].get(n) != rows[1].get(n)
        )
        a, b = (
            {(x.row, x.column): x for x in book.cells(sheet, numbers)}
            if sheet in book.sheets
            else {}
            for book in books
        )
        yield from (((sheet, *at), a.get(at), b.get(at)) for at in sorted({*a, *b}))


def _joined_tables(old: Book, new: Book) -> Iterator[Place]:
    """The first row that each table has grown by, which may be empty."""
    ends = {table.name: table.area.bottom for table in old.tables}
    for table in new.tables:
        if (end := ends.get(table.name, table.area.bottom)) < table.area.bottom:
            columns = range(table.area.left, table.area.right + 1)
            yield from ((table.sheet, end + 1, column) for column in columns)


def _outdated(changed: set[Place], formulas: tuple[Formulas, Formulas], new: Book) -> int:
    """The results that were left as they were, by something that patched the XML."""
    if new.root.find("{*}calcPr[@fullCalcOnLoad]") is not None or not formulas[1].cells:
        return 0
    affected = (
        formulas[1].affected_by(changed) & formulas[0].cells.keys() & formulas[1].cells.keys()
    )
    values = ([each.cells[place].value for each in formulas] for place in affected)
    return sum(old is not None and old == now for old, now in values)


def _content(cell: Cell | None, formulas: Formulas) -> str | None:
    if cell is None:
        return None
    return cell.text or None if cell.formula is None else formulas.text_of(cell)


def _same(a: Cell | None, b: Cell | None, before: str | None, after: str | None) -> bool:
    if not (a and b and a.formula is None and b.formula is None):
        return before == after
    if isinstance(a.value, float) and isinstance(b.value, float):  # Excel keeps 15 digits.
        return (
            f"{a.value:.15g}" == f"{b.value:.15g}" or abs(a.value - b.value) <= abs(a.value) * 1e-15
        )
    return before == after and isinstance(a.value, str) == isinstance(b.value, str)


def _runs(cell: Cell) -> int:
    return 0 if cell.string is None else len(cell.string.findall("{*}r"))


def _aligned(
    before: list[Paragraph], after: list[Paragraph]
) -> Iterator[tuple[Paragraph | None, Paragraph | None]]:
    old, new = ([each.text for each in side] for side in (before, after))
    if [each.address for each in before] == [each.address for each in after]:
        yield from zip(before, after, strict=True)
        return
    for _, a, a_end, b, b_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        yield from zip_longest(before[a:a_end], after[b:b_end])


def _revisions(passage: Paragraph | None) -> int:
    return sum(1 for _ in passage.element.iter("{*}ins", "{*}del")) if passage else 0


def _lost_format(old: Paragraph, new: Paragraph) -> bool:
    """Whether a format has gone with its run. Our own edits keep a run even when they empty it."""
    if (
        len(pieces_of(old.element)) == len(pieces_of(new.element))
        and old.text == new.text
        and not _is_plain(new)
    ):
        return False
    words = {*old.text.split()}
    if old.address != new.address and len(words & {*new.text.split()}) * 2 < len(words):
        return False  # They are two paragraphs, and only happen to be paired.
    had = {format_of(node) for node, text in pieces_of(old.element) if text.strip()}
    formats = new.element.iterfind(".//{*}rPr")  # One inside `pPr` is the paragraph mark's.
    has = {properties_in(each) for each in formats if tag_of(each.getparent()) != "pPr"}
    return bool(had - has - {()}) or (bool(_properties(old)) and not _properties(new))


def _is_plain(passage: Paragraph) -> bool:
    return all(len(node.getparent()) == 1 for node, _ in pieces_of(passage.element))


def _properties(passage: Paragraph) -> tuple[object, ...]:
    return properties_in(passage.element.find("{*}pPr"))


def _phrase(number: int, noun: str) -> str:
    owner, possessive, what = noun.partition("'s ")
    if possessive:
        return f"the {what} of {counted(number, owner)}"
    head, of, rest = noun.partition(" of ")
    return (counted(number, head) + of + rest).replace("boxs", "boxes")
