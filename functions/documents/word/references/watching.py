"""Tells cheaply whether an edit can have made references stale, and if so has them mended."""

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified
from functions.documents.stories import stories_of
from functions.documents.word.editing.cuts import paragraph_marked_by
from functions.documents.word.references.report import Report
from functions.documents.word.references.typed import has_typed_references
from functions.documents.word.references.updating import Occasion, Update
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

    def update(self, before: Package | None = None) -> Report:
        """Mend what the edit has made stale. `before` saves parsing the earlier version again."""
        report = Report()
        for baseline in self.baselines or self._earlier_version(before):
            if baseline is None or _has_references(self._package):
                Update(baseline, self._package, self.occasion, report).run()
        return report

    def _earlier_version(self, before: Package | None) -> list[Package | None]:
        """Return the version to compare with, or nothing if no reference can have become stale."""
        package = self._package
        if self._source is None or _landmarks_of(package) == self._landmarks:
            return []
        if not _has_references(package):
            return []
        old = before or Package(self._source, package.filename)
        if self.occasion == "accept":
            # A pending change reads as if it were accepted, so the numbers moved when it was made.
            if marks_in(package.xml(package.main)):
                return []
            list(settle(old, marked_stories(old), accept=False))
            old.forget_views()
        return [old]


def _landmarks_of(package: Package) -> tuple[list[Element], list[str]]:
    root = package.xml(package.main)
    marked = dict.fromkeys(map(paragraph_marked_by, root.iter(qualified(root, "bookmarkStart"))))
    text = qualified(root, "t")
    texts = ["".join(each.itertext(text)) for each in marked if each is not None]
    return list(root.iter([qualified(root, name) for name in _LANDMARKS])), texts


def _has_references(package: Package) -> bool:
    for root in (story.root for story in stories_of(package)):
        if next(root.iter("{*}instrText", "{*}fldSimple", "{*}hyperlink"), None) is not None:
            return True
        if has_typed_references("".join(root.itertext("{*}t"))):
            return True
    return False
