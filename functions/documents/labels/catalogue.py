"""Lists all of a file's labels, gives each an address of its own, and saves their new texts."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from functions.documents.addresses import Address, Named, Only
from functions.documents.labels.charts import chart_labels_in
from functions.documents.labels.descriptions import descriptions_in
from functions.documents.labels.label import Label
from functions.documents.labels.links import links_in, links_on
from functions.documents.labels.printed_headers import printed_headers_of
from functions.documents.labels.properties import properties_of
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.stories import stories_of
from functions.documents.workbook.book import Book


class Labels:
    """The labels of a file. This is a `Package.view`."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self.all = list(_labels_in(package))
        self._unfinished: dict[Callable[[], Iterable[str]], None] = {}

    @cached_property
    def addresses(self) -> dict[Label, str]:
        """The address of each. A paragraph's second link is its "link 2"."""
        seen: Counter[Address] = Counter()
        addresses = {}
        for label in self.all:
            seen[address := label.locate()] += 1
            if isinstance(last := address.steps[-1], Named | Only):
                address = Address((*address.steps[:-1], replace(last, occurrence=seen[address])))
            addresses[label] = str(address)
        return addresses

    def at(self, typed: str) -> Label | None:
        """Return the label at an address that someone typed, if there is one.

        It may be one of the file's properties, which are not among `all`.
        """
        folded = typed.casefold()
        for each in properties_of(self._package) if "properties, " in folded else ():
            if str(each.locate()).casefold() == folded:
                return each
        return self._by_spelling.get(typed) or self._by_spelling.get(folded)

    def store(self, label: Label, string: Element) -> None:
        """Give a label a new string. Call `finish` after the last."""
        label.store(string)
        label.string = string
        if label.finish:
            self._unfinished[label.finish] = None

    def finish(self) -> list[str]:
        """Complete the storing of labels, and return notes."""
        unfinished, self._unfinished = self._unfinished, {}
        return [note for finish in unfinished for note in finish()]

    @cached_property
    def _by_spelling(self) -> dict[str, Label]:
        exact = {address: label for label, address in self.addresses.items()}
        return {address.casefold(): label for address, label in exact.items()} | exact


def _labels_in(package: Package) -> Iterator[Label]:
    if package.kind == "workbook":
        book = package.view(Book)
        for sheet in book.sheets:
            yield from printed_headers_of(book, sheet)
            yield from links_on(book, sheet)
    for story in package.view(stories_of):
        yield from descriptions_in(story)
        yield from links_in(story)
        yield from chart_labels_in(story)
