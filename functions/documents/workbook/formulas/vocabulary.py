"""The names that a workbook's formulas can use."""

from functools import cached_property

from functions.documents.opc.package import Package
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.formulas.references import Name


class Vocabulary:
    """Looks up sheets and defined names in any case. Get it with `package.view`."""

    def __init__(self, package: Package) -> None:
        self.book = package.view(Book)
        self._sheets = {each.casefold(): each for each in self.book.parts}
        self._names = {(each.name.casefold(), each.sheet): each for each in self.book.names}

    def sheet(self, name: str) -> str | None:
        """Return a sheet's name as the workbook spells it."""
        return self._sheets.get(name.casefold())

    def definition(self, name: Name, own_sheet: str | None) -> DefinedName | None:
        """Return the defined name that a formula on a sheet means."""
        if name.scope.is_external:
            return None
        sheet = self.sheet(name.scope.sheet) if name.scope.sheet else own_sheet
        folded = name.name.casefold()
        return self._names.get((folded, sheet)) or self._names.get((folded, None))

    @cached_property
    def has_macros(self) -> bool:
        package = self.book.package
        return bool(package.related(package.main, "vbaProject", "xlMacrosheet"))
