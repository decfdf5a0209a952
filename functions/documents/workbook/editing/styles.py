"""Adds styles to a workbook, each as a variant of one that it has."""

from collections.abc import Hashable, Mapping
from copy import deepcopy

from lxml import etree

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element, ensure_in_order, parse, qualified, remove, tag_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.format_codes import BUILT_IN_FORMATS, GENERAL
from functions.documents.workbook.strings import escaped, unescaped

Aspects = Mapping[str, int | str | bytes]
"""Parts of a style.

"numFmt" is a built-in format's id or a code. Each of "font", "fill", "border", "alignment" and
"protection" is XML. "xfId", "quotePrefix" and "pivotButton" are the values of those attributes.
"""

_ATTRIBUTES = ("xfId", "quotePrefix", "pivotButton")
_FIRST_CUSTOM_FORMAT = 164
_FONT_ORDER = (
    *("b", "i", "strike", "condense", "extend", "outline", "shadow", "u", "vertAlign"),
    *("sz", "color", "name", "rFont", "family", "charset", "scheme"),
)
_LISTS = (
    *("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles"),
    *("dxfs", "tableStyles", "colors"),
)


class Styles:
    """The list of a workbook's cell styles, for adding to."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._variants: dict[object, int] = {}
        self._indexes: dict[str, dict[Hashable, int]] = {}

    def variant(self, style: int, aspects: Aspects) -> int:
        """Return the index of a style that is like another but for these aspects."""
        key = style, *aspects.items()
        if key not in self._variants:
            self._variants[key] = self._add(style, aspects)
        return self._variants[key]

    def change_default(self, aspects: Aspects) -> None:
        """Change some aspects of the style that a cell has until it is given another."""
        root, codes = self._root(), self._book.number_formats
        self._apply(root, ensure_in_order(root, "cellXfs", _LISTS)[0], aspects)
        codes[0] = _code_of(aspects, codes[0])
        self._indexes.pop("cellXfs", None)
        self._variants.clear()

    def define(self, entry: Element, aspects: Aspects) -> None:
        """Change some aspects of a named style. It is added if need be, with a copy of `entry`."""
        root = self._root()
        bases = ensure_in_order(root, "cellStyleXfs", _LISTS)
        index = named_styles(self._book).get(entry.get("name", ""))
        if index is None or index >= len(bases):
            self.undefine(entry.get("name", ""))
            index = _append(bases, root.makeelement(qualified(root, "xf")))
            entry = adopted(entry, root)
            entry.set("xfId", str(index))
            _append(ensure_in_order(root, "cellStyles", _LISTS), entry)
        self._apply(root, bases[index], aspects)

    def rename(self, old: str, new: str) -> None:
        """Give a named style another name."""
        for entry in self._root().iterfind("{*}cellStyles/{*}cellStyle"):
            if entry.get("name") == old:
                entry.set("name", new)

    def undefine(self, name: str) -> None:
        """Remove a named style. The cells that have it keep their looks."""
        for listing in self._root().findall("{*}cellStyles"):
            for entry in [each for each in listing if each.get("name") == name]:
                remove(entry)
            listing.set("count", str(len(listing)))
            if len(listing) == 0:
                remove(listing)

    def import_differential(self, source: Book, index: int) -> int:
        """Return the index of a differential format that equals one of another workbook."""
        root = self._root()
        entry = _differential(source, index)
        entry = root.makeelement(qualified(root, "dxf")) if entry is None else adopted(entry, root)
        for format in entry.iterfind("{*}numFmt"):
            format.set("numFmtId", str(_id_of(root, unescaped(format.get("formatCode", "")))))
        return self._index_of(root, "dxfs", entry)

    def is_locked(self, style: int) -> bool:
        """Return whether a sheet's protection covers the cells that have this style."""
        part = self._book.styles_part
        path = f"{{*}}cellXfs/{{*}}xf[{style + 1}]/{{*}}protection"
        protection = None if part is None else self._book.package.xml(part).find(path)
        return protection is None or protection.get("locked") not in ("0", "false")

    def _root(self) -> Element:
        """Return the root of the styles, for changing."""
        part = self._book.styles_part
        if part is None or not self._book.number_formats:
            raise CannotEdit(
                "This workbook has no list of styles, which a date or a format needs. Write the "
                "date as text, or load and save the file with openpyxl first, which adds the list."
            )
        return self._book.package.changed(part)

    def _add(self, like: int, aspects: Aspects) -> int:
        root, codes = self._root(), self._book.number_formats
        like = like if like < len(codes) else 0
        style = deepcopy(ensure_in_order(root, "cellXfs", _LISTS)[like])
        self._apply(root, style, aspects)
        if (index := self._index_of(root, "cellXfs", style)) == len(codes):
            codes.append(_code_of(aspects, codes[like]))
        return index

    def _apply(self, root: Element, style: Element, aspects: Aspects) -> None:
        for name, value in aspects.items():
            if name in _ATTRIBUTES:
                style.set(name, str(value))
            elif isinstance(value, bytes):
                self._set_aspect(root, style, name, value)
                style.set(f"apply{name.title()}", "1")
            else:
                style.set("numFmtId", str(value if isinstance(value, int) else _id_of(root, value)))
                style.set("applyNumberFormat", "1")

    def _set_aspect(self, root: Element, style: Element, name: str, xml: bytes) -> None:
        if name in ("alignment", "protection"):
            for old in style.findall(f"{{*}}{name}"):
                style.remove(old)
            position = 0 if name == "alignment" else len(style.findall("{*}alignment"))
            style.insert(position, adopted(parse(xml), root))
            return
        style.set(f"{name}Id", str(self._index_of(root, f"{name}s", adopted(parse(xml), root))))

    def _index_of(self, root: Element, tag: str, entry: Element) -> int:
        """Return where an entry is in one of the lists, to which it is added if need be."""
        listing = ensure_in_order(root, tag, _LISTS)
        if tag not in self._indexes:
            self._indexes[tag] = {_content(each): n for n, each in enumerate(listing)}
        if (content := _content(entry)) not in self._indexes[tag]:
            self._indexes[tag][content] = _append(listing, entry)
        return self._indexes[tag][content]


def named_styles(book: Book) -> dict[str, int]:
    """Return the "xfId" of each named style."""
    if book.styles_part is None:
        return {}
    entries = book.package.xml(book.styles_part).iterfind("{*}cellStyles/{*}cellStyle")
    ids = {each.get("name", ""): each.get("xfId", "") for each in entries}
    return {name: int(id) for name, id in ids.items() if id.isdecimal()}


def differential_of(book: Book, index: int) -> Hashable:
    """Return a value that is equal for equal differential formats, in any workbook."""
    entry = _differential(book, index)
    return None if entry is None else _content(entry)


def adopted(element: Element, like: Element) -> Element:
    """Return a copy of an element in the namespace of another, with its fonts in schema order."""
    copy = like.makeelement(qualified(like, tag_of(element)), element.attrib)
    copy.text = element.text
    children = [adopted(each, like) for each in element.iterchildren(etree.Element)]
    if tag_of(element) in ("font", "rPr"):
        children.sort(key=lambda each: _FONT_ORDER.index(tag_of(each)))
    copy.extend(children)
    return copy


def _differential(book: Book, index: int) -> Element | None:
    path = f"{{*}}dxfs/{{*}}dxf[{index + 1}]"
    return None if book.styles_part is None else book.package.xml(book.styles_part).find(path)


def _content(entry: Element) -> Hashable:
    """Return a value that is equal for two entries if they say the same."""
    return str(entry.tag), frozenset(entry.items()), tuple(map(_content, entry))


def _code_of(aspects: Aspects, otherwise: str) -> str:
    """Return the code of the number format among some aspects."""
    format = aspects.get("numFmt", otherwise)
    return BUILT_IN_FORMATS.get(format, GENERAL) if isinstance(format, int) else str(format)


def _id_of(root: Element, code: str) -> int:
    """Return the id of a number format, which is added to the styles if need be."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS_REVERSE  # The codes are openpyxl's.

    if code in BUILTIN_FORMATS_REVERSE:
        return int(BUILTIN_FORMATS_REVERSE[code])
    formats = ensure_in_order(root, "numFmts", _LISTS)
    for each in formats:
        if each.get("formatCode") == escaped(code):
            return int(each.get("numFmtId", "0"))
    # Conditional formats define number formats too.
    ids = (each.get("numFmtId", "") for each in root.iter("{*}numFmt"))
    taken = [int(each) for each in ids if each.isdecimal()]
    id = max([_FIRST_CUSTOM_FORMAT - 1, *taken]) + 1
    entry = {"numFmtId": str(id), "formatCode": escaped(code)}
    _append(formats, root.makeelement(qualified(root, "numFmt"), entry))
    return id


def _append(listing: Element, entry: Element) -> int:
    listing.append(entry)
    listing.set("count", str(len(listing)))
    return len(listing) - 1
