"""Reads the fields of a PDF's form."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any, NamedTuple


class PdfField(NamedTuple):
    """A field of a form, on one page."""

    name: str
    kind: str
    value: str | bool | None
    """Whether a tick box is ticked, or else its text or choice. It is None while it is empty."""

    def __str__(self) -> str:
        if isinstance(self.value, bool):
            state = "ticked" if self.value else "not ticked"
        else:
            state = "empty" if self.value is None else repr(self.value)
        return f"field {self.name!r} ({self.kind}): {state}"


def fields_on(document: Any, index: int) -> tuple[PdfField, ...]:
    """Return the fields on a page of an open pypdfium2 document, before it is flattened."""
    if not document.formenv:
        return ()
    with closing(document[index]) as page:
        return tuple(dict.fromkeys(_fields(document.formenv, page)))


def _fields(form: Any, page: Any) -> Iterator[PdfField]:
    from pypdfium2 import raw

    kinds = {
        raw.FPDF_FORMFIELD_TEXTFIELD: "text",
        raw.FPDF_FORMFIELD_CHECKBOX: "tick box",
        raw.FPDF_FORMFIELD_RADIOBUTTON: "radio buttons",
        raw.FPDF_FORMFIELD_COMBOBOX: "drop-down list",
        raw.FPDF_FORMFIELD_LISTBOX: "list",
    }
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        widget = raw.FPDFPage_GetAnnot(page, index)
        kind = kinds.get(raw.FPDFAnnot_GetFormFieldType(form, widget))
        name = string_from(raw.FPDFAnnot_GetFormFieldName, form, widget)
        value = string_from(raw.FPDFAnnot_GetFormFieldValue, form, widget)
        raw.FPDFPage_CloseAnnot(widget)
        if kind in ("tick box", "radio buttons") and value == "Off":
            value = ""
        if kind:
            yield PdfField(name, kind, bool(value) if kind == "tick box" else value or None)


def string_from(getter: Callable[..., int], *arguments: Any) -> str:
    """Call one of PDFium's functions that write UTF-16, first for the length and then the text."""
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
