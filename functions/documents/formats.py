"""Tells the kind of an Office file by its name, and what another file is by its bytes."""

from typing import Literal

Kind = Literal["document", "deck", "workbook"]

SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "document": (".docx", ".docm", ".dotx", ".dotm"),
    "deck": (".pptx", ".pptm", ".potx", ".potm", ".ppsx", ".ppsm"),
    "workbook": (".xlsx", ".xlsm", ".xltx", ".xltm"),
}
_SUFFIXES_BY_TYPE = {
    "wordprocessingml.document.main": ".docx",
    "wordprocessingml.template.main": ".dotx",
    "ms-word.document.macroenabled.main": ".docm",
    "ms-word.template.macroenabledtemplate.main": ".dotm",
    "presentationml.presentation.main": ".pptx",
    "presentationml.template.main": ".potx",
    "presentationml.slideshow.main": ".ppsx",
    "ms-powerpoint.presentation.macroenabled.main": ".pptm",
    "ms-powerpoint.template.macroenabled.main": ".potm",
    "ms-powerpoint.slideshow.macroenabled.main": ".ppsm",
    "spreadsheetml.sheet.main": ".xlsx",
    "spreadsheetml.template.main": ".xltx",
    "ms-excel.sheet.macroenabled.main": ".xlsm",
    "ms-excel.template.macroenabled.main": ".xltm",
}
_OLE = b"\xd0\xcf\x11\xe0"
_USUAL_PARTS = (b"[Content_Types].xml", b"_rels/", b"docProps/", b"word/document", b"xl/work")
_OTHERS = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8": "a JPEG image",
    b"{\\rtf": "an RTF document",
    b"<": "HTML or XML text",
}
_LEGACY = {"WordDocument": ".doc", "PowerPoint Document": ".ppt", "Workbook": ".xls"}


def suffix_for(content_type: str | None) -> str | None:
    """Return the suffix that Office requires of a file whose main part has this content type."""
    given = (content_type or "").lower()
    return next((suffix for type, suffix in _SUFFIXES_BY_TYPE.items() if type in given), None)


def kind_by_name(filename: str) -> Kind | None:
    """Return the kind of Office file that has this name's suffix, if there is one."""
    return next((kind for kind, ends in SUFFIXES.items() if filename.lower().endswith(ends)), None)


def is_named_pdf(filename: str) -> bool:
    return filename.lower().endswith(".pdf")


def has_pages(filename: str) -> bool:
    """Return whether a name is that of an Office file or a PDF, whose pages can be drawn."""
    return is_named_pdf(filename) or kind_by_name(filename) is not None


def have_cells(*filenames: str) -> bool:
    """Return whether the names are all those of workbooks, or all those of CSV or TSV files."""
    are_delimited = all(each.lower().endswith((".csv", ".tsv")) for each in filenames)
    return are_delimited or all(kind_by_name(each) == "workbook" for each in filenames)


def looks_like_office(data: bytes) -> bool:
    """Return whether bytes seem meant as an Office file, if only a broken or encrypted one."""
    is_package = data.startswith(b"PK") and any(name in data for name in _USUAL_PARTS)
    return is_package or data.startswith(_OLE)


def what_it_is(data: bytes) -> str:
    """The rest of a sentence about a file that is no zip."""
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            return "is encrypted. Open it in Office, remove the password, and save it again"
        old = (suffix for stream, suffix in _LEGACY.items() if stream.encode("utf-16-le") in data)
        suffix = next(old, ".xls, .doc or .ppt")
        return f"is in the legacy {suffix} format. Save it from Office as .xlsx, .docx or .pptx"
    if data.startswith(b"%PDF"):
        return (
            "is a PDF, not a .pptx, .xlsx or .docx. A PDF can be read with documents.outline, text "
            "and find, but not edited: edit the file that it was made from, and convert that with "
            "documents.to_pdf. If there is none, get_code_executor_docs(topic='pdf') shows how to "
            "reorder, stamp, fill or redact a PDF"
        )
    known = (what for start, what in _OTHERS.items() if data.startswith(start))
    what = next(known, "something else") if data else "empty"
    return f"is {what}, not a .pptx, .xlsx or .docx. If it is named as one, it is misnamed"
