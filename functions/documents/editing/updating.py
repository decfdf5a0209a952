"""`update_references`, for a document that was edited without the helpers."""

from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File
from functions.documents.opening import Edit, open_package


def update_references(file: File, before: File | None = None, track: bool = False) -> Edited:
    """Bring a Word document's cross-references, captions and tables of contents up to date.

    The other helpers do this for what they change. Given `before`, the file as it was before some
    other edit, references that are typed as plain text follow their clauses too.
    """
    edit = Edit(file, track)
    earlier = [] if before is None else [open_package(before)]
    for package in (edit.package, *earlier):
        if package.kind != "document":
            raise CannotEdit(
                f"Only a Word document has cross-references, and {package.label} is a "
                f"{package.kind}. For a workbook's formulas, use recalculate."
            )
    for each in earlier:
        edit.take_name_of(each)
    edit.references.baselines = [*earlier, None]
    return edit.result()
