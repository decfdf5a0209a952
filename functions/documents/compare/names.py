"""Gives each element and attribute one short name, such as "w:p", whatever prefix a file uses."""

from functools import lru_cache

_TRANSITIONAL = "http://schemas.openxmlformats.org/"
_STRICT = "http://purl.oclc.org/ooxml/"
_MICROSOFT = "http://schemas.microsoft.com/office/"

# For each prefix, the end of its namespace in a Transitional file and in a Strict one.
_STANDARD = {
    "w": ("wordprocessingml/2006/main", "wordprocessingml/main"),
    "x": ("spreadsheetml/2006/main", "spreadsheetml/main"),
    "p": ("presentationml/2006/main", "presentationml/main"),
    "a": ("drawingml/2006/main", "drawingml/main"),
    "c": ("drawingml/2006/chart", "drawingml/chart"),
    "cdr": ("drawingml/2006/chartDrawing", "drawingml/chartDrawing"),
    "dgm": ("drawingml/2006/diagram", "drawingml/diagram"),
    "pic": ("drawingml/2006/picture", "drawingml/picture"),
    "wp": ("drawingml/2006/wordprocessingDrawing", "drawingml/wordprocessingDrawing"),
    "xdr": ("drawingml/2006/spreadsheetDrawing", "drawingml/spreadsheetDrawing"),
    "m": ("officeDocument/2006/math", "officeDocument/math"),
    "r": ("officeDocument/2006/relationships", "officeDocument/relationships"),
    "b": ("officeDocument/2006/bibliography", "officeDocument/bibliography"),
    "ds": ("officeDocument/2006/customXml", "officeDocument/customXml"),
    "vt": ("officeDocument/2006/docPropsVTypes", "officeDocument/docPropsVTypes"),
    "app": ("officeDocument/2006/extended-properties", "officeDocument/extendedProperties"),
    "custom": ("officeDocument/2006/custom-properties", "officeDocument/customProperties"),
}
_EXTENSIONS = {
    "w14": "word/2010/wordml",
    "w15": "word/2012/wordml",
    "wne": "word/2006/wordml",
    "w16": "word/2018/wordml",
    "w16se": "word/2015/wordml/symex",
    "w16cid": "word/2016/wordml/cid",
    "w16cex": "word/2018/wordml/cex",
    "w16du": "word/2023/wordml/word16du",
    "wp14": "word/2010/wordprocessingDrawing",
    "wpc": "word/2010/wordprocessingCanvas",
    "wpg": "word/2010/wordprocessingGroup",
    "wps": "word/2010/wordprocessingShape",
    "a14": "drawing/2010/main",
    "a15": "drawing/2012/main",
    "a16": "drawing/2014/main",
    "adec": "drawing/2017/decorative",
    "ahyp": "drawing/2018/hyperlinkcolor",
    "dgm14": "drawing/2010/diagram",
    "asvg": "drawing/2016/SVG/main",
    "c14": "drawing/2007/8/2/chart",
    "c15": "drawing/2012/chart",
    "c16": "drawing/2014/chart",
    "c16r2": "drawing/2015/06/chart",
    "c16r3": "drawing/2017/03/chart",
    "cs": "drawing/2012/chartStyle",
    "cx": "drawing/2014/chartex",
    "dsp": "drawing/2008/diagram",
    "thm15": "thememl/2012/main",
    "p14": "powerpoint/2010/main",
    "p15": "powerpoint/2012/main",
    "p159": "powerpoint/2015/09/main",
    "p188": "powerpoint/2018/8/main",
    "x14": "spreadsheetml/2009/9/main",
    "x14ac": "spreadsheetml/2009/9/ac",
    "x15": "spreadsheetml/2010/11/main",
    "x15ac": "spreadsheetml/2010/11/ac",
    "xm": "excel/2006/main",
    "xr": "spreadsheetml/2014/revision",
    "xr2": "spreadsheetml/2015/revision2",
    "xr3": "spreadsheetml/2016/revision3",
    "xr6": "spreadsheetml/2016/revision6",
    "xr9": "spreadsheetml/2016/revision9",
    "xr10": "spreadsheetml/2016/revision10",
    "xr16": "spreadsheetml/2017/revision16",
    "xcalcf": "spreadsheetml/2018/calcfeatures",
    "xda": "spreadsheetml/2017/dynamicarray",
    "xtc": "spreadsheetml/2018/threadedcomments",
}
_IN_BOTH_FORMS = {
    **{_MICROSOFT + end: prefix for prefix, end in _EXTENSIONS.items()},
    _MICROSOFT + "word/2010/11/wordml": "w15",  # As the previews of Word 2013 wrote it.
    _TRANSITIONAL + "markup-compatibility/2006": "mc",
    _TRANSITIONAL + "package/2006/metadata/core-properties": "cp",
    "http://purl.org/dc/elements/1.1/": "dc",
    "http://purl.org/dc/terms/": "dcterms",
    "http://www.w3.org/2001/XMLSchema-instance": "xsi",
    "http://www.w3.org/XML/1998/namespace": "xml",
    "urn:schemas-microsoft-com:office:excel": "xvml",
    "urn:schemas-microsoft-com:office:office": "o",
    "urn:schemas-microsoft-com:office:word": "w10",
    "urn:schemas-microsoft-com:vml": "v",
}
_PREFIXES = {
    False: _IN_BOTH_FORMS | {_TRANSITIONAL + ends[0]: name for name, ends in _STANDARD.items()},
    True: _IN_BOTH_FORMS | {_STRICT + ends[1]: name for name, ends in _STANDARD.items()},
}
_WITH_QUALIFIED_ATTRIBUTES = {"w", "m", "ds", "wne", "w14", "w15", "w16se", "w16cid", "w16cex"}


@lru_cache(maxsize=8192)
def element_name(tag: str, is_strict: bool) -> str:
    """Return the short form of lxml's "{uri}name". One in an unknown namespace stays as it is."""
    namespace, _, local = tag.rpartition("}")
    prefix = _PREFIXES[is_strict].get(namespace[1:])
    return f"{prefix}:{local}" if prefix else tag


@lru_cache(maxsize=8192)
def attribute_name(attribute: str, element: str, is_strict: bool) -> str:
    """Return an attribute's short name, with no prefix if it is one of its element's own.

    So `w:val` on a Word element is "val". An attribute there that lacks the prefix is another one.
    """
    name = element_name(attribute, is_strict)
    prefix = element.partition(":")[0]
    if prefix not in _WITH_QUALIFIED_ATTRIBUTES:
        return name
    return name.removeprefix(f"{prefix}:") if ":" in name else f"{{}}{name}"


def is_foreign(name: str) -> bool:
    """Return whether a short name is in a namespace that is not one of Office's usual ones."""
    return name.startswith("{")


def namespaces_for(prefix: str) -> list[str]:
    """Return the URIs that a prefix stands for, in either form of file."""
    known = _PREFIXES[False] | _PREFIXES[True]
    return [uri for uri, name in known.items() if name == prefix]
