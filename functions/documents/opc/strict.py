"""Converts the XML of slides and drawings between the Strict and the ordinary form of Open XML."""

import re

from functions.documents.opc.xml import Element, namespace_of, parse, serialise

_FAMILIES = "(drawingml|presentationml|officeDocument)"
_ORDINARY = re.compile(rf"http://schemas\.openxmlformats\.org/{_FAMILIES}/2006/")
_STRICT = re.compile(rf"http://purl\.oclc\.org/ooxml/{_FAMILIES}/")
_TAG = re.compile("<[^>]*>")
_NAMESPACE = re.compile(r' (xmlns(:[^=]+)?|uri)="[^"]*"')
_PERCENTAGE = re.compile(r"-?\d{1,9}(\.\d+)?%")
_FREE_TEXT = ("name", "descr", "title", "tooltip", "char", "formatCode")


def uri_in_form(uri: str, *, is_strict: bool) -> str:
    """Return a namespace or a relationship's type as a file of that form spells it."""
    if is_strict:
        return _ORDINARY.sub(r"http://purl.oclc.org/ooxml/\1/", uri)
    return _STRICT.sub(r"http://schemas.openxmlformats.org/\1/2006/", uri)


def in_form(root: Element, *, is_strict: bool) -> Element:
    """Return a copy of a tree for a file of that form."""

    def convert(tag: re.Match[str]) -> str:
        return _NAMESPACE.sub(lambda each: uri_in_form(each[0], is_strict=is_strict), tag[0])

    # lxml cannot rebind a prefix, and `mc:Ignorable` relies on the prefixes staying as they are.
    converted = parse(_TAG.sub(convert, serialise(root).decode()).encode())
    if not is_strict:
        _spell_percentages_as_numbers(converted)
    return converted


def _spell_percentages_as_numbers(root: Element) -> None:
    """Turn "50%" into 50 in a chart's own elements, and into 50000 elsewhere."""
    for element in root.iter("{*}*"):
        for name, value in element.items():
            if name not in _FREE_TEXT and _PERCENTAGE.fullmatch(value):
                per_cent = 1 if namespace_of(element).endswith("/chart") else 1000
                element.set(name, str(round(float(value[:-1]) * per_cent)))
