"""A workbook's tables."""

from dataclasses import dataclass

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.workbook.areas import Area
from functions.documents.workbook.strings import unescaped

LONGEST_HEADER = 255


@dataclass(frozen=True)
class Table:
    name: str
    sheet: str
    part: str
    area: Area
    """All of it, with its header and totals."""
    columns: tuple[str, ...]
    has_header: bool
    has_totals: bool

    @property
    def body(self) -> Area:
        """Its rows of data."""
        top, left, bottom, right = self.area
        return Area(top + self.has_header, left, bottom - self.has_totals, right)

    @property
    def without_totals(self) -> Area:
        """Its header and its rows of data, which is the range of its filter."""
        return self.area._replace(bottom=self.body.bottom)

    def column_named(self, name: str) -> int | None:
        """Return the sheet's column that has this name in the table, whatever its case."""
        names = [each.casefold() for each in self.columns]
        return self.area.left + names.index(name.casefold()) if name.casefold() in names else None


def read_table(package: Package, sheet: str, part: str) -> Table:
    """Return the table that a part defines. Raise `UnreadableFile` if its range is malformed."""
    root = package.xml(part)
    try:
        area = Area.named(root.get("ref", ""))
    except ValueError:
        raise package.damaged(f"the table in its part {part} has no valid range") from None
    return Table(
        name=unescaped(root.get("displayName") or root.get("name", "")),
        sheet=sheet,
        part=part,
        area=area,
        columns=tuple(unescaped(each.get("name", "")) for each in column_elements(root)),
        has_header=root.get("headerRowCount") != "0",
        has_totals=root.get("totalsRowCount", "0") != "0",
    )


def column_elements(table: Element) -> list[Element]:
    """Return the definitions of a table's columns, given the root of its part."""
    return table.findall("{*}tableColumns/{*}tableColumn")
