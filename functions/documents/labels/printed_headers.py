"""Finds the text of a sheet's printed headers and footers, apart from their codes."""

import re
from collections.abc import Iterator
from functools import partial

from functions.documents.addresses import Address, Only
from functions.documents.errors import CannotEdit
from functions.documents.labels.label import Label, string_of
from functions.documents.opc.xml import Element, append_child, tag_of
from functions.documents.paragraphs.inline import CODE
from functions.documents.workbook.areas import Sheet
from functions.documents.workbook.book import Book
from functions.documents.workbook.grid import Grid
from functions.documents.workbook.strings import escaped, set_text, text_of, unescaped

LONGEST_HEADER = 255
_NOUNS = {
    "oddHeader": "page header",
    "oddFooter": "page footer",
    "evenHeader": "even page header",
    "evenFooter": "even page footer",
    "firstHeader": "first page header",
    "firstFooter": "first page footer",
}
_SECTIONS = {"&L": "left", "&C": "centre", "&R": "right"}
_TOKEN = re.compile(r'((?:&&|[^&])+)|&(?:"[^"]*"|\d+ ?|K\w\w[\w+-]\w{3}|P[+-]\d+|.|$)', re.DOTALL)
_SHOWS_SOMETHING = re.compile("&[PNDTAFZG]")


def for_header(text: str) -> str:
    """Return text as a header stores it. There, a single & starts a code, as in &D for the date."""
    return escaped(text).replace("&", "&&")


def printed_headers_of(book: Book, sheet: str) -> Iterator[Label]:
    """Yield a label for the left, centre and right section of each header and footer."""
    grid = book.grid(sheet)
    for element in grid.frame.iterfind("{*}headerFooter/{*}*"):
        if noun := _NOUNS.get(tag_of(element)):
            yield from _Header(grid, element, Address.of(Sheet(sheet), Only(noun))).labels()


class _Header:
    def __init__(self, grid: Grid, element: Element, address: Address) -> None:
        self._grid, self._element, self._address = grid, element, address
        self._sections = [("centre", "", list[re.Match[str]]())]
        """The name of each section, the codes that open it, and its other tokens."""
        for token in _TOKEN.finditer(element.text or ""):
            name, opening, tokens = self._sections[-1]
            if token[0] in _SECTIONS:
                self._sections.append((_SECTIONS[token[0]], token[0], []))
            elif tokens or token[1] or _SHOWS_SOMETHING.match(token[0]):
                tokens.append(token)
            else:
                self._sections[-1] = name, opening + token[0], tokens
        self._spelled = [x[1] + "".join(token[0] for token in x[2]) for x in self._sections]

    def labels(self) -> Iterator[Label]:
        for index, (name, _, tokens) in enumerate(self._sections):
            if tokens:
                locate = partial(self._address.inner, Only(name))
                yield Label(locate, _string_for(tokens), partial(self._store, index))

    def _store(self, index: int, string: Element) -> None:
        spelled = self._sections[index][1]
        follows_size = bool(re.search(r"&\d+$", spelled))
        for each in string:
            if tag_of(each) == CODE:
                spelled += (code := each.get("spelling", ""))
                follows_size = code[-1].isdigit() and not code.startswith("&K")
            elif text := for_header(text_of(each)):
                # A size would take in the digits that come right after it.
                spelled += f" {text}" if follows_size and text[0].isdigit() else text
                follows_size = False
        self._spelled[index] = spelled
        if len(whole := "".join(self._spelled)) > LONGEST_HEADER:
            raise CannotEdit(
                f"{self._address} would have {len(whole):,} characters with its codes, and Excel "
                f"allows {LONGEST_HEADER}. Shorten the text."
            )
        self._element.text = whole
        self._grid.edit_frame()
        self._grid.save()


def _string_for(tokens: list[re.Match[str]]) -> Element:
    string = string_of("")
    del string[:]
    for token in tokens:
        if token[1]:
            node = append_child(append_child(string, "r"), "t")
            set_text(node, unescaped(token[1]).replace("&&", "&"))
        else:
            append_child(string, CODE, spelling=token[0])
    return string
