"""The changes made through openpyxl that `reapply` cannot carry, in words for its refusal."""

from collections.abc import Iterator

from lxml import etree
from openpyxl.worksheet.worksheet import Worksheet

from functions.documents.workbook.book import Book
from functions.documents.workbook.merging.loaded import Loaded, look_of
from functions.documents.workbook.strings import runs_of

_NOUNS_BY_TAG = {
    "mergeCells": "merged ranges",
    "conditionalFormatting": "conditional formats",
    "dataValidations": "validations",
    "autoFilter": "filter",
    "sheetProtection": "protection",
    "hyperlinks": "hyperlinks",
    "pageSetup": "page setup",
    "headerFooter": "header or footer",
    "pageMargins": "margins",
    "printOptions": "print options",
    "rowBreaks": "page breaks",
    "colBreaks": "column breaks",
}
_PROPERTIES = ("title", "subject", "creator", "description", "keywords", "category")
_CARRIED_IN_A_NEW_SHEET = (
    *("merged ranges", "column widths", "frozen panes"),
    *("margins", "tab colour", "view"),
)


def uncarried_changes(original: Book, old: Loaded, new: Loaded) -> Iterator[str]:
    """Yield what differs between `old` and `new`, besides cells, their styles and new sheets."""
    before, after = old.workbook, new.workbook
    if [name for name in after.sheetnames if name in before] != before.sheetnames:
        yield "the names or order of the sheets"
    if any(getattr(before.properties, x) != getattr(after.properties, x) for x in _PROPERTIES):
        yield "the workbook's properties"
    if _names(old) != _names(new):
        yield "the defined names"
    # A name that is local to a sheet knows that sheet by its position.
    has_local_names = any(each.sheet for each in original.names)
    if after.sheetnames[: len(before.sheetnames)] != before.sheetnames and has_local_names:
        yield "the order of the sheets (add new ones at the end)"
    for title in new.sheets:
        yield from (f"the {noun} of {title}" for noun in _differences(title, old, new))
    if _count_formulas(old) > 1 and not _count_formulas(new):
        yield "every formula, as after load_workbook(data_only=True)"
    if rich := _rich_texts(new.book):
        had = _rich_texts(original)
        yield from (f"the rich text of {at}" for at, runs in rich.items() if had.get(at) != runs)


def _count_formulas(loaded: Loaded) -> int:
    return sum(
        x.data_type == "f" for sheet in loaded.sheets.values() for x in sheet._cells.values()
    )


def _rich_texts(book: Book) -> dict[str, list[str]]:
    strings = ((cell, runs_of(cell.string)) for cell in book.all_cells() if cell.string is not None)
    return {str(cell.address): runs for cell, runs in strings if len(runs) > 1}


def _differences(title: str, old: Loaded, new: Loaded) -> Iterator[str]:
    has = _aspects(title, new)
    if title not in old.sheets:
        yield from (noun for noun in has if has[noun] and noun not in _CARRIED_IN_A_NEW_SHEET)
        return
    had = _aspects(title, old)
    yield from (noun for noun in has if (has[noun] or None) != (had[noun] or None))
    if _is_shifted(old.sheets[title], new.sheets[title]):
        yield "positions of the rows or columns"


def _aspects(title: str, loaded: Loaded) -> dict[str, object]:
    """Return what a sheet has besides its cells, in values that can be compared."""
    sheet = loaded.sheets[title]
    frame, cells = loaded.book.grid(title).frame, sheet._cells.items()
    return {
        **{
            noun: [etree.tostring(x) for x in frame.iterfind(f"{{*}}{tag}")]
            for tag, noun in _NOUNS_BY_TAG.items()
        },
        "merged ranges": sorted(map(str, sheet.merged_cells.ranges)),
        "charts": len(sheet._charts),
        "pictures": loaded.picture_counts[title],
        "tables": sorted(sheet.tables.items()),
        "comments": {at: cell.comment.text for at, cell in cells if cell.comment},
        "column widths": {n: (x.width, x.hidden) for n, x in sheet.column_dimensions.items()},
        "row heights": {
            n: (x.ht, x.hidden) for n, x in sheet.row_dimensions.items() if x.ht or x.hidden
        },
        "frozen panes": sheet.freeze_panes,
        "link targets": {at: cell.hyperlink.target for at, cell in cells if cell.hyperlink},
        "print area or titles": [*filter(None, (sheet.print_area, sheet.print_titles))],
        "tab colour": [etree.tostring(each) for each in frame.iterfind("*/{*}tabColor")],
        "view": [
            *filter(None, (sheet.sheet_view.showGridLines is False, sheet.sheet_view.zoomScale))
        ],
        "groups or styles of whole rows and columns": {
            name: (each.outlineLevel, look_of(each))
            for name, each in (*sheet.row_dimensions.items(), *sheet.column_dimensions.items())
            if each.outlineLevel or each.has_style
        },
        "visibility": sheet.sheet_state != "visible",
    }


def _is_shifted(old: Worksheet, new: Worksheet) -> bool:
    """Return whether cells moved as by `insert_rows`, which leaves every reference behind."""
    before, after = (
        {at: c.value for at, c in s._cells.items() if c.value is not None} for s in (old, new)
    )
    moved = [at for at, value in before.items() if after.get(at) != value]
    formulas = {(at[1], before[at]) for at in moved if str(before[at]).startswith("=")}
    if any((at[1], x) in formulas and before.get(at) != x for at, x in after.items()):
        return True
    down, across = new.max_row - old.max_row, new.max_column - old.max_column

    def found_at(rows: int, columns: int) -> int:
        return sum(after.get((r + rows, c + columns)) == before[r, c] for r, c in moved)

    shifts = [each for each in ((down, 0), (0, across)) if any(each)]
    return any(found_at(*each) >= max(2, len(moved) / 2) for each in shifts)


def _names(loaded: Loaded) -> list[tuple[str, str]]:
    scopes = (loaded.workbook, *loaded.sheets.values())
    return [(name, each.attr_text) for x in scopes for name, each in x.defined_names.items()]
