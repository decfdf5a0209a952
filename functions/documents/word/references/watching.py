"""Tells cheaply whether an edit can have made references stale, and if so has them mended."""

from collections.abc import Iterator

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, qualified, word_attribute
from functions.documents.stories import stories_of
from functions.documents.word.editing.cuts import paragraph_marked_by
from functions.documents.word.references.document import Document
from functions.documents.word.references.report import Report
from functions.documents.word.references.typed import has_typed_references
from functions.documents.word.references.updating import Occasion, Update
from functions.documents.word.references.versions import Versions
from functions.documents.word.revisions.marks import marked_stories, marks_in
from functions.documents.word.revisions.settling import settle

# Numbers and references can change only if one of these comes, goes or moves, or a bookmark's text.
_LANDMARKS = (
    *("pStyle", "numId", "ilvl", "outlineLvl", "bookmarkStart", "instrText", "fldSimple"),
    *("footnoteReference", "endnoteReference", "ins", "del", "moveFrom", "moveTo"),
)


class ReferenceWatch:
    """Remembers a Word document as it is before an edit. For another file it does nothing."""

    def __init__(self, package: Package) -> None:
        self.occasion: Occasion = "edit"
        self.baselines: list[Package | None] = []
        """The versions to compare with, if not the one before this edit. None mends everything."""
        self._package = package
        self._source = package.snapshot() if package.kind == "document" else None
        self._landmarks = self._source and _landmarks_of(package)
        self._paragraphs = _paragraphs_of(package) if self._source else []

    def update(self, *, is_tracked: bool) -> Report:
        """Mend what the edit has made stale."""
        report = Report()
        for old, origins in self._comparisons():
            if old is None or _may_be_stale(old, self._package):
                new = Document(self._package)
                versions = Versions(Document(old), new, origins) if old else None
                Update(new, versions, report, self.occasion, is_tracked=is_tracked).run()
        if is_tracked:
            report.remember_paragraphs()
        return report

    def _comparisons(self) -> Iterator[tuple[Package | None, dict[Element, Element]]]:
        """Yield each version to compare with, and the known origins of paragraphs in it."""
        package = self._package
        if self.baselines or self._source is None:
            yield from ((each, {}) for each in self.baselines)
        elif _landmarks_of(package) != self._landmarks and _has_references(package):
            old = Package(self._source, package.filename)
            origins = dict(zip(self._paragraphs, _paragraphs_of(old), strict=True))
            if self.occasion != "accept":
                yield old, origins
            elif not marks_in(package.xml(package.main)):
                # A pending change reads as accepted already, so compare with it rejected.
                list(settle(old, marked_stories(old), accept=False))
                old.forget_views()
                yield old, origins


def _paragraphs_of(package: Package) -> list[Element]:
    root = package.xml(package.main)
    return list(root.iter(qualified(root, "p")))


def _landmarks_of(package: Package) -> tuple[list[Element], list[str]]:
    root = package.xml(package.main)
    marked = dict.fromkeys(map(paragraph_marked_by, root.iter(qualified(root, "bookmarkStart"))))
    text = qualified(root, "t")
    texts = ["".join(each.itertext(text)) for each in marked if each is not None]
    texts += (word_attribute(each) or "" for each in root.iter(qualified(root, "result")))
    return list(root.iter([qualified(root, name) for name in _LANDMARKS])), texts


def _may_be_stale(old: Package, new: Package) -> bool:
    """Return False if there are no references, or if paragraphs were only reworded in place."""
    if not _has_references(new):
        return False
    (old_marks, old_marked), (new_marks, new_marked) = _landmarks_of(old), _landmarks_of(new)
    before, after = ([(x.tag, x.text, x.values()) for x in each] for each in (old_marks, new_marks))
    if old_marked != new_marked or before != after:
        return True
    if not all(new.has_same_part(x, old) for x in new.related(new.main, "styles", "numbering")):
        return True
    old_texts, new_texts = _texts_of(old), _texts_of(new)
    reworded = {now for was, now in zip(old_texts, new_texts, strict=True) if was != now}
    return not reworded.isdisjoint(old_texts)


def _texts_of(package: Package) -> list[str]:
    """Return the text of each paragraph that has a style or a list."""
    root = package.xml(package.main)
    text = qualified(root, "t")
    holders = (ancestor_of(each, "p") for each in root.iter("{*}pStyle", "{*}numId"))
    return ["" if x is None else "".join(x.itertext(text)) for x in holders]


def _has_references(package: Package) -> bool:
    for root in (story.root for story in stories_of(package)):
        if next(root.iter("{*}instrText", "{*}fldSimple", "{*}hyperlink"), None) is not None:
            return True
        if has_typed_references("".join(root.itertext("{*}t"))):
            return True
    return False
