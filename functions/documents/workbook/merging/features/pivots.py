"""Carries the pivot tables that were added, changed or removed, and their caches."""

from collections.abc import Hashable
from typing import NamedTuple

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import append_child, remove
from functions.documents.workbook.book import Book
from functions.documents.workbook.merging.features.elements import (
    comparable,
    counterparts,
    ensure_child,
    merge,
    paired,
)
from functions.documents.workbook.merging.features.parts import Parts
from functions.documents.workbook.structure.leftovers import remove_pivot_caches
from functions.documents.workbook.structure.sheets import tabs

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_TABLE, _CACHE, _RECORDS = "pivotTable", "pivotCacheDefinition", "pivotCacheRecords"


class _Pivot(NamedTuple):
    book: Book
    sheet: str
    part: str
    cache: str

    def records(self) -> list[bytes]:
        """Return the XML of its cache's copy of the data, if it has one."""
        package = self.book.package
        return [package.read(each) for each in package.related(self.cache, _RECORDS)]


class Pivots:
    """Carries the pivot tables of all sheets, which may share caches."""

    def __init__(self, parts: Parts) -> None:
        self._parts, self._versions = parts, parts.versions
        self._package = parts.versions.target.package
        self._caches: dict[str, str] = {}
        """The target's cache for each cache of the edited version that has been carried."""

    def carry(self) -> None:
        versions, added, freed = self._versions, [], []
        for sheet in versions.edited.sheets:
            had, has = _pivots_on(versions.base, sheet), _pivots_on(versions.edited, sheet)
            if not had and not has:
                continue
            originals = counterparts(had, _pivots_on(versions.target, sheet), _name)
            for old, new, _ in paired(had, has, _name, _location):
                if (target := originals.get(old)) and old and new:
                    self._change(old, new, target)
                elif new:
                    added.append((sheet, new))
                elif target:
                    self._remove(target)
                    freed.append(target.cache)
        for sheet, new in added:
            self._add(sheet, new)
        remove_pivot_caches(versions.target, freed)

    def _change(self, old: _Pivot, new: _Pivot, target: _Pivot) -> None:
        if _name(old) != _name(new):
            self._check_no_slicer(target, "renamed")
        self._merge(old.part, new.part, target.part)
        if new.cache in self._caches:
            return
        self._caches[new.cache] = target.cache
        self._merge(old.cache, new.cache, target.cache)
        if old.records() != new.records():
            for part in self._package.related(target.cache, _RECORDS):
                self._parts.remove(target.cache, part)
            self._add_records(new, target.cache)

    def _remove(self, pivot: _Pivot) -> None:
        self._check_no_slicer(pivot, "removed")
        owner = pivot.book.parts[pivot.sheet]
        with self._parts.editing(owner) as frame:
            for selection in frame.findall(".//{*}pivotSelection"):
                if self._package.target_of(owner, selection) == pivot.part:
                    remove(selection)
        self._parts.remove(owner, pivot.part)

    def _merge(self, base_part: str, edited_part: str, part: str) -> None:
        base = self._parts.portable(self._versions.base, base_part)
        edited = self._parts.portable(self._versions.edited, edited_part)
        for root in (base, edited):
            root.attrib.pop("cacheId", None)
            root.attrib.pop("id", None)
        if comparable(base) != comparable(edited):
            with self._parts.editing(part) as target:
                merge(base, edited, target)

    def _add(self, sheet: str, new: _Pivot) -> None:
        package, book = self._package, self._versions.target
        if new.cache not in self._caches:
            self._caches[new.cache] = self._add_cache(new)
        cache, listed = self._caches[new.cache], book.root.findall("{*}pivotCaches/*")
        entry = listed[package.targets_of(package.main, listed).index(cache)]
        root = self._parts.portable(new.book, new.part)
        root.set("cacheId", entry.get("cacheId", ""))
        part = self._parts.add("pivotTables/pivotTable.xml", root, _CONTENT_TYPE.format(_TABLE))
        package.relate(part, _CACHE, cache)
        package.relate(book.parts[sheet], _TABLE, part)

    def _add_cache(self, new: _Pivot) -> str:
        package, root = self._package, self._parts.portable(new.book, new.cache)
        cache = self._parts.add(f"pivotCache/{_CACHE}.xml", root, _CONTENT_TYPE.format(_CACHE))
        self._add_records(new, cache)
        listing = ensure_child(package.changed(package.main), "pivotCaches")
        number = next(unused_numbers(each.get("cacheId", "") for each in listing))
        entry = append_child(listing, "pivotCache", cacheId=str(number))
        entry.set(package.relationship_attribute("id"), package.relate(package.main, _CACHE, cache))
        return cache

    def _add_records(self, source: _Pivot, cache: str) -> None:
        package = self._package
        root, id = package.changed(cache), package.relationship_attribute("id")
        root.attrib.pop(id, None)
        for xml in source.records():
            like = f"pivotCache/{_RECORDS}.xml"
            part = self._parts.add_bytes(like, xml, _CONTENT_TYPE.format(_RECORDS))
            root.set(id, package.relate(cache, _RECORDS, part))

    def _check_no_slicer(self, pivot: _Pivot, act: str) -> None:
        package = self._package
        tab = tabs.entries(pivot.book)[pivot.sheet].get("sheetId")
        for part in package.related(package.main, "slicerCache", "timelineCache"):
            for each in package.xml(part).iter("{*}pivotTable"):
                if (each.get("tabId"), each.get("name")) == (tab, _name(pivot)):
                    raise CannotEdit(
                        f"The pivot table {_name(pivot)} on {pivot.sheet} cannot be {act}, since "
                        "a slicer filters it. Leave it as it was, or use delete_sheet."
                    )


def _pivots_on(book: Book, sheet: str) -> list[_Pivot]:
    package = book.package
    return [
        _Pivot(book, sheet, part, cache)
        for part in package.related(book.parts[sheet], _TABLE)
        for cache in package.related(part, _CACHE)
    ]


def _name(pivot: _Pivot) -> Hashable:
    return pivot.book.package.xml(pivot.part).get("name")


def _location(pivot: _Pivot) -> Hashable:
    return tuple(x.get("ref") for x in pivot.book.package.xml(pivot.part).iterfind("{*}location"))
