"""Checks that an edit has left a file whole."""

from functions.documents.opc.content_types import CONTENT_TYPES
from functions.documents.opc.package import Package
from functions.documents.workbook.book import Book


def check_sound(package: Package, original: Package | None) -> None:
    """Raises `UnreadableFile` for damage that the original, if there is one, did not have."""
    book = Book(package) if package.kind == "workbook" else None
    sheets = {book.parts[name]: name for name in book.sheets} if book else {}
    package.xml(CONTENT_TYPES)
    for part in package.differing_from(original):
        if book and part in sheets:
            grid = book.grid(sheets[part])
            kept = Book(original) if original and original.kind == "workbook" else None
            known = kept.grid(sheets[part]).rows if kept and sheets[part] in kept.sheets else {}
            all(True for _ in grid.cells(n for n, row in grid.rows.items() if known.get(n) != row))
        elif part.endswith((".xml", ".rels")) and not part.startswith("customXml/"):
            package.xml(part)
    dangling = _dangling(package)
    for target in dangling - (_dangling(original) if original and dangling else set()):
        raise package.damaged(f"it refers to a part {target} that it does not have")


def _dangling(package: Package) -> set[str]:
    relations = (each for part in ("", *package.names) for each in package.relationships(part))
    optional = ("hyperlink", "calcChain")
    return {
        each.target
        for each in relations
        if not each.is_external and each.target not in package and each.type not in optional
    }
