"""Tells cheaply whether an edit can have made references stale, and if so has them mended."""

from functions.documents.opc.package import Package
from functions.documents.stories import stories_of
from functions.documents.word.references.document import Document
from functions.documents.word.references.landmarks import Landmarks
from functions.documents.word.references.report import Report
from functions.documents.word.references.typed import has_typed_references
from functions.documents.word.references.updating import Update
from functions.documents.word.references.versions import Origins, Versions


class ReferenceWatch:
    """Remembers a Word document as it is before an edit. For another file it does nothing."""

    def __init__(self, package: Package) -> None:
        self.is_filling = False
        """Whether the edit fills a template, whose typed numbers may be meant for the result."""
        self.baselines: list[Package | None] = []
        """The versions to compare with, if not the one before this edit. None mends everything."""
        self._package = package
        is_document = package.kind == "document"
        self.before = (package.snapshot(), package.view(Landmarks)) if is_document else None

    def stop(self) -> None:
        """Leave every reference as the edit leaves it."""
        self.before = None

    def update(self, *, is_tracked: bool, is_reworded: bool) -> Report:
        """Mend what the edit has made stale. `is_reworded` says that it changed only text."""
        report = Report()
        for old, origins in self._comparisons(is_reworded):
            if old is None or _may_be_stale(old, self._package):
                new = Document(self._package)
                versions = Versions(Document(old), new, origins) if old else None
                Update(
                    new, versions, report, is_filling=self.is_filling, is_tracked=is_tracked
                ).run()
        if is_tracked:
            report.remember_paragraphs()
        return report

    def _comparisons(self, is_reworded: bool) -> list[tuple[Package | None, Origins]]:
        """Return each version to compare with, and the known origins of paragraphs in it."""
        package = self._package
        if self.baselines or self.before is None:
            return [(each, {}) for each in self.baselines if has_references(package)]
        snapshot, landmarks = self.before
        if is_reworded:
            is_changed = landmarks.has_new_quoted_text()
        else:
            is_changed = not landmarks.is_same_as(package.view(Landmarks))
        if not is_changed or not has_references(package):
            return []
        old = Package(snapshot, package.filename)
        origins = dict(zip(landmarks.paragraphs, old.view(Landmarks).paragraphs, strict=True))
        return [(old, origins)]


def _may_be_stale(old: Package, new: Package) -> bool:
    """Return False if paragraphs were only reworded in place, and no bookmark's text changed."""
    if not all(new.has_same_part(x, old) for x in new.related(new.main, "styles", "numbering")):
        return True
    return not old.view(Landmarks).is_like(Landmarks(new))


def has_references(package: Package) -> bool:
    for root in (story.root for story in stories_of(package)):
        if next(root.iter("{*}instrText", "{*}fldSimple", "{*}hyperlink"), None) is not None:
            return True
        if has_typed_references("".join(root.itertext("{*}t"))):
            return True
    return False
