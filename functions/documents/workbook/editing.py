"""Changes cells, and then puts right all that depends on them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified, tag_of
from functions.documents.workbook import values
from functions.documents.workbook.areas import Area
from functions.documents.workbook.book import Book, Cell, Table, address_of
from functions.documents.workbook.formulas.superseded import Formulas, Place, Range
from ontology.errors import counted, listing

_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


class BookEditor:
    def __init__(self, package: Package) -> None:
        if package.kind != "workbook":
            raise CannotEdit(f"{package.label} is a {package.kind}, which has no cells.")
        self.book = Book(package)
        self._package = package
        self._values = values.Values(self.book)
        self._restyled: set[str] = set()
        self._changed: dict[Place, None] = {}
        self._blocks: dict[str, list[tuple[Area, str]]] = {}

    def put(self, sheet: str, row: int, column: int, value: object) -> Element:
        self._values.write(cell := self._cell(sheet, row, column), value)
        return cell

    def put_string(self, sheet: str, row: int, column: int, string: Element) -> None:
        values.put_string(self._cell(sheet, row, column), string)

    def restyle(self, sheet: str, row: int, column: int, style: str) -> None:
        self.book.grid(sheet).edit(row, column).set("s", style)
        self._restyled.add(sheet)

    def finish(self) -> list[str]:
        """Returns notes for the caller."""
        if not self._changed and not self._restyled:
            return []
        sheets = {sheet for sheet, _, _ in self._changed} | self._restyled
        for sheet in sheets:
            self._widen(sheet)
            self.book.grid(sheet).commit()
        for table in self.book.tables:
            self._rename_columns(table)
        formulas = Formulas(self.book)
        stale = formulas.affected_by(self._changed) if self._changed else set()
        for sheet, row, column in stale:
            values.clear(self.book.grid(sheet).edit(row, column), ("v", "is"))
        for sheet in sheets | {sheet for sheet, _, _ in stale}:
            self.book.grid(sheet).save()
        self._ask_for_calculation(bool(stale) or any(x in formulas.cells for x in self._changed))
        return list(self._notes(sorted(stale), formulas))

    @cached_property
    def _formulas(self) -> Formulas:
        """As they were before the edit."""
        return Formulas(self.book)

    def _cell(self, sheet: str, row: int, column: int) -> Element:
        for area, reason in self._blocks_of(sheet):
            if area.holds(row, column) and (reason != "merged" or (row, column) != area[:2]):
                mend = "Write to its first cell" if reason == "merged" else "Change it in Excel"
                where = address_of(sheet, row, column)
                raise CannotEdit(f"{where} is inside the {reason} range {area}. {mend}.")
        if (old := self._formulas.cells.get((sheet, row, column))) is not None:
            self._unshare(old)
        self._changed[sheet, row, column] = None
        return self.book.grid(sheet).edit(row, column)

    def _blocks_of(self, sheet: str) -> list[tuple[Area, str]]:
        if sheet not in self._blocks:
            merged = self.book.grid(sheet).edit_frame().iterfind("{*}mergeCells/{*}mergeCell")
            own = (each.formula for each in self._formulas.cells.values() if each.sheet == sheet)
            arrays = (
                x for x in own if x.get("t") in ("array", "dataTable") and ":" in x.get("ref", "")
            )
            self._blocks[sheet] = [(Area.named(each.get("ref")), "merged") for each in merged]
            self._blocks[sheet] += [
                (Area.named(each.get("ref")), "array formula's") for each in arrays
            ]
        return self._blocks[sheet]

    def _unshare(self, old: Cell) -> None:
        """The cells that borrow this one's formula get their own."""
        if old.formula.get("t") != "shared" or not old.formula.text:
            return
        for place, cell in self._formulas.cells.items():
            is_borrower = (cell.sheet, cell.formula.get("si")) == (old.sheet, old.formula.get("si"))
            if is_borrower and place not in self._changed:
                formula = self.book.grid(cell.sheet).edit(cell.row, cell.column).find("{*}f")
                formula.text = self._formulas.text_of(cell).removeprefix("=")
                for name in ("t", "si", "ref"):
                    formula.attrib.pop(name, None)

    def _widen(self, sheet: str) -> None:
        for dimension in self.book.grid(sheet).edit_frame().iterfind("{*}dimension"):
            area = Area.named(dimension.get("ref"))
            for _, row, column in (each for each in self._changed if each[0] == sheet):
                area = area.joined(row, column)
            dimension.set("ref", str(area))

    def _rename_columns(self, table: Table) -> None:
        """Excel repairs a file in which a table's header differs from its definition."""
        root, (top, left, _, _) = self._package.xml(table.part), table.area
        columns = root.findall("{*}tableColumns/{*}tableColumn")
        moved = [n for n in range(len(columns)) if (table.sheet, top, left + n) in self._changed]
        if not moved or root.get("headerRowCount") == "0":
            return
        headers = {each.column - left: each for each in self.book.cells(table.sheet, [top])}
        for index in moved:
            old, cell = columns[index].get("name"), headers.get(index)
            where = f"{address_of(table.sheet, top, left + index)} is a header of {table.name}"
            others = {each.get("name").casefold() for each in columns if each is not columns[index]}
            if cell is None or cell.string is None or cell.text.casefold() in {"", *others}:
                raise CannotEdit(f"{where}, so it must be text that no other header has.")
            if cell.text != old and self._is_referred_to(table, old):
                raise CannotEdit(
                    f"{where}, and formulas or pivots use its name. Rename it in Excel."
                )
            self._package.changed(table.part)
            columns[index].set("name", cell.text.replace("\n", "_x000a_"))

    def _is_referred_to(self, table: Table, column: str) -> bool:
        texts = [each.formula.text or "" for each in self._formulas.cells.values()]
        texts += self.book.root.itertext()
        texts += self._package.xml(table.part).itertext()
        is_named = any(f"[{column.casefold()}]" in x.casefold().replace("'", "") for x in texts)
        sliced = any("slicerCache" in name for name in self._package.names)
        return is_named or sliced or any(each.get("name") == table.name for each in self._pivots())

    def _ask_for_calculation(self, is_needed: bool) -> None:
        package = self._package
        chains = {
            each.id for each in package.relationships(package.main) if each.type == "calcChain"
        }
        if chains and any(place in self._formulas.cells for place in self._changed):
            package.unrelate(package.main, chains)  # Excel makes it anew.
        if is_needed:
            root = package.changed(package.main)
            if (settings := root.find("{*}calcPr")) is None:
                settings = root.makeelement(qualified(root, "calcPr"))
                [each for each in root if tag_of(each) in _BEFORE_CALCULATION][-1].addnext(settings)
            settings.set("fullCalcOnLoad", "1")

    def _notes(self, stale: list[Place], formulas: Formulas) -> Iterator[str]:
        if stale:
            yield (
                f"Cleared {counted(len(stale), 'formula result')} that this may change, at "
                f"{listing([str(address_of(*each)) for each in stale], 10)}. Excel computes them when "
                "it opens the file; until then they read as empty."
            )
        moved = defaultdict(list)
        for sheet, row, column in (*self._changed, *stale):
            moved[sheet].append((row, column))

        def has_moved(ranges: list[Range] | None) -> bool:
            return any(area.holds(*at) for sheet, area in ranges or () for at in moved[sheet])

        for part in filter(re.compile(r".*/charts/chart\w*\.xml").fullmatch, self._package.names):
            sources = (each.text or "" for each in self._package.xml(part).iter("{*}f"))
            if any(has_moved(formulas.ranges_in(each, "")) for each in sources):
                yield f"The source of the chart {part} changed. Excel redraws it on opening."
        for source in self._pivots():
            sheet = source.get("sheet", "")
            if has_moved(formulas.ranges_in(source.get("name") or source.get("ref", ""), sheet)):
                yield "The source of a pivot table changed. It shows old figures until refreshed."

    def _pivots(self) -> Iterator[Element]:
        for part in self._package.related(self._package.main, "pivotCacheDefinition"):
            yield from self._package.xml(part).iter("{*}worksheetSource")
