"""Reports what an edit does to a workbook's results, and warns of what looks wrong in them."""

from collections.abc import Iterator

from functions.documents.compare.changes import Alert, Difference
from functions.documents.compare.report import Feature, Report
from functions.documents.opc.package import Package
from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.aligning.contents import BLANK, SheetContent
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.stored import stored_values
from functions.documents.workbook.comparing.cells.contents import ChangedSheets
from functions.documents.workbook.comparing.effect.causes import Causes
from functions.documents.workbook.comparing.effect.constants import alerts_for_constants
from functions.documents.workbook.comparing.effect.edit_labels import label_edits
from functions.documents.workbook.comparing.effect.errors import (
    CellVersions,
    alerts_for_cycles,
    errors_in_cells,
    errors_outside_cells,
)
from functions.documents.workbook.comparing.effect.result_alerts import alerts_for_verdicts
from functions.documents.workbook.comparing.effect.result_lines import ResultLines
from functions.documents.workbook.comparing.effect.totals import alerts_for_totals
from functions.documents.workbook.comparing.effect.unstored import unstored_results
from functions.documents.workbook.comparing.effect.verdicts import EarlierVersion, Verdicts, judge
from functions.documents.workbook.comparing.settings import asks_for_calculation, was_saved_again
from functions.documents.workbook.formulas.graph import FormulaGraph

_RESULT = Feature.named("formula result")
_VALIDITY = Feature(
    "the validity of {} stored formula result", "the validity of {} stored formula results"
)


def report_effect(
    report: Report, alignment: BookAlignment, sheets: ChangedSheets, changed_names: set[str]
) -> None:
    """Label a report's edits, and add the results after them, with their warnings and losses."""
    hides_cells = any(each.change.kind == "visibility" for each in report.lines)
    audit = _Audit(
        alignment, sheets, Causes(alignment, sheets, changed_names, hides_cells=hides_cells)
    )
    label_edits(report, alignment.new, audit.edits)
    for each in audit.lines():
        report.add(each)
    report.alerts += audit.alerts()
    report.losses.update({_RESULT: audit.count_lost(), _VALIDITY: audit.count_stale()})


class _Audit:
    def __init__(self, alignment: BookAlignment, sheets: ChangedSheets, causes: Causes) -> None:
        self._old, self._book = alignment.old, alignment.new
        self._sheets, self._causes = sheets, causes
        self.edits = {(x.name, *cell[:2]): cell for x, changes in sheets for cell in changes.edited}
        self._results = {
            (x.name, *cell[:2]): cell for x, changes in sheets for cell in changes.results
        }
        self._is_resaved = was_saved_again(alignment)
        # Our helpers ask Excel to calculate on opening. Excel drops that request when it saves.
        self._may_be_ours = asks_for_calculation(self._book)
        self._unexplained = {
            place: cell.new.value
            for place, cell in self._results.items()
            if cell.old.value is not None and place not in causes.affected
        }
        self._cleared = {place for place, value in self._unexplained.items() if value is None}
        changed = {x for x, cell in self._results.items() if cell.new.value is not None}
        changed |= {x for x, cell in self.edits.items() if cell.new.formula}
        # Where a helper has cleared a result, we can tell whether it had a reason to.
        affected = causes.affected if self._is_resaved else causes.affected | self._cleared
        self._earlier = EarlierVersion(self._old, alignment.old_place, self.edits)
        exact = () if self._is_resaved else self._unexplained
        self._verdicts = judge(self._book, changed, affected, self._earlier, exact)

    def lines(self) -> Iterator[Difference]:
        ours = self._verdicts.confirmed if self._may_be_ours else set()
        unstored = unstored_results(self._earlier, self._results, ours & self._causes.affected)
        return ResultLines(self._book, self._causes, ours, unstored).of(self._sheets)

    def alerts(self) -> Iterator[Alert]:
        book, verdicts = self._book, self._verdicts
        yield from alerts_for_verdicts(book, verdicts, self._unexplained, self._believed())
        cells = ((place, x.old, x.new) for place, x in (self.edits | self._results).items())
        yield from errors_in_cells(book, cells, verdicts)
        yield from errors_outside_cells(self._old, book)
        yield from alerts_for_cycles(book, verdicts, self.edits, self._causes.affected)
        yield from alerts_for_constants(book, self.edits)
        yield from alerts_for_totals(book, self._sheets)

    def count_lost(self) -> int:
        """Count the formulas' results that were cleared, though no edit affects them."""
        excused = () if self._is_resaved else self._verdicts.incalculable
        # A cell that a spill no longer reaches has no formula, and so lacks no result.
        return sum(bool(self._graph.block_at(*x)) for x in self._cleared if x not in excused)

    def count_stale(self) -> int:
        """Count the results that an edit affects, and that something which patched the XML kept."""
        was_calculated = any(each.new.value is not None for each in self._results.values())
        if not self.edits or was_calculated or self._may_be_ours or self._is_resaved:
            return 0
        kept = self._graph.dependencies.affected_by(self.edits) - self.edits.keys()
        kept |= {place for place, x in self.edits.items() if x.old.formula and x.new.formula}
        return len(dict(stored_values(self._book, kept - self._results.keys())))

    @property
    def _graph(self) -> FormulaGraph:
        return self._book.package.view(FormulaGraph)

    def _believed(self) -> set[Place]:
        """Return the results for which we take Excel's word, if the file says that Excel saved it.

        They are those that we cannot verify, and those that rest on a new formula, since nothing
        shows that our calculation gets that right.
        """
        if self._may_be_ours or not self._is_resaved:
            return set()
        written = {place for place, cell in self.edits.items() if cell.new.formula}
        if self._verdicts.wrong:
            written |= self._graph.dependencies.affected_by(written)
        return written.union(self._verdicts.unverified)


def alerts_for_new_workbook(package: Package, *, is_by_code: bool) -> Iterator[Alert]:
    """Yield the warnings about the results and errors in a workbook with no earlier version."""
    book = package.view(Book)
    verdicts = Verdicts()
    if is_by_code or asks_for_calculation(book):  # Otherwise its results are Excel's.
        places = set(package.view(FormulaGraph).dependencies.all_places())
        verdicts = judge(book, places, (), None)
    yield from alerts_for_verdicts(book, verdicts, (), ())
    yield from errors_in_cells(book, _cells_with_errors(book), verdicts)
    yield from errors_outside_cells(None, book)


def _cells_with_errors(book: Book) -> Iterator[CellVersions]:
    for name in book.sheets:
        content = SheetContent(book, name, str)
        content.read(content.rows_matching(b"#"))
        for row, cells in content.cells.items():
            yield from (((name, row, column), BLANK, entry) for column, entry in cells.items())
