"""`redline`, which turns any edit of a Word document into tracked changes."""

from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opening import Edit, open_package


def redline(before: File, after: File) -> Edited:
    """Return `after`, with its differences from `before` as tracked changes in the user's name.

    The tracked changes that either file has stay their authors'. The notes name what differs but
    cannot be tracked, such as a style.
    """
    old, edit = open_package(before), Edit(after)
    for package in (old, edit.package):
        if package.kind != "document":
            raise CannotEdit(
                f"Only Word documents can be redlined. {package.label} is a {package.kind}: use "
                "diff(before, after) to see what changed."
            )
    if old.is_strict != edit.package.is_strict:
        raise CannotEdit(
            "One of the two files is a Strict document and the other is not, so text cannot pass "
            "between them. Use diff(before, after) to see what changed."
        )
    edit.take_name_of(old)
    edit.track_since(old)
    return edit.result()
