"""Word's list of reviewers, which keeps their names and e-mail addresses after their work goes."""

from collections.abc import Collection, Iterator

from functions.documents.editing.notes import ProvisionalRoutine
from functions.documents.opc.package import Package
from functions.documents.opc.xml import qualified, remove, word_attribute
from ontology.errors import counted

REVIEWERS = "list of reviewers"
"""The list's address."""

_MAY_BE_SIGNED = (
    *("comments", "footnotes", "endnotes", "header", "footer"),
    *("styles", "numbering", "glossaryDocument"),
)


def reviewers_of(package: Package) -> set[str]:
    """Return the names in the list."""
    parts = package.related(package.main, "people")
    names = (word_attribute(person, "author") for part in parts for person in package.xml(part))
    return set(filter(None, names))


def former_reviewers(package: Package) -> set[str]:
    """Return the names in the list that no comment or revision bears."""
    return names - authors_in(package) if (names := reviewers_of(package)) else names


def authors_in(package: Package) -> set[str]:
    """Return the names that the comments and revisions bear."""
    roots = map(package.xml, [package.main, *package.related(package.main, *_MAY_BE_SIGNED)])
    signed = ((root, qualified(root, "author")) for root in roots)
    return {x.get(name, "") for root, name in signed for x in root.iterfind(f".//*[@{name}]")}


def remove_reviewers(package: Package, names: Collection[str]) -> None:
    """Take these people off the list."""
    for part in package.related(package.main, "people"):
        for person in list(package.xml(part)):
            if word_attribute(person, "author") in names:
                package.changed(part)
                remove(person)


def notes_on_former_reviewers(package: Package) -> Iterator[str]:
    """Yield a note if the list names people who have no comment or revision."""
    if names := former_reviewers(package):
        yield ProvisionalRoutine(
            f"The file still names {counted(len(names), 'former reviewer')}, perhaps with e-mail "
            f"addresses. To remove that, call delete(file, {REVIEWERS!r}).",
            lambda later: bool(former_reviewers(later)),
        )
