"""PresentationML as the diff knows it: a reviewer's words, and what means nothing."""

from functions.documents.compare.markup import (
    Markup,
    Term,
    attributes,
    by_attribute,
    if_empty,
    names,
    terms,
)
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.compare.units import emus, on_off
from functions.documents.paragraphs.comparing.blocks import text_in

SLIDE_ID = "slide id"
"""The table of aliases for the numbers by which sections refer to slides."""

_EFFECTS = {"entr": "entrance", "emph": "emphasis", "path": "motion", "mediacall": "playing"}
_LISTS = "p:sldIdLst p14:sldIdLst p:sldMasterIdLst p:sldLayoutIdLst p:notesMasterIdLst p:sldLst"
_LIST_ENTRIES = (
    "p:sldId p14:sldId p:sldMasterId p:sldLayoutId p:notesMasterId p:handoutMasterId p:sld"
)


def _is_entry_of_unpaired(entry: Node) -> bool:
    """Return whether an entry lists a slide or a layout that has been reported as come or gone."""
    return not entry.source.version.unpaired.isdisjoint(entry.attributes.values())


def _compare_slide_lists(pair: Pair) -> None:
    """Compare the entries of slides, whose order has been reported already."""
    for entries in (pair.old.children, pair.new.children):
        entries.sort(key=lambda entry: entry.value("r:id") or "")


def _comment(node: Node) -> str:
    return f"comment {text_in(node) or node.element.findtext('{*}text')!r}"


def _animations(timing: Node) -> str:
    """Return what a slide's animations do, as in "animations (exit of 'Title 1')"."""
    slide = timing.element.getroottree()
    shapes = {each.get("id"): each.get("name") for each in slide.iter("{*}cNvPr")}
    effects = (
        f"{_EFFECTS.get(effect, effect)} of {shapes.get(target.get('spid'))!r}"
        for each in timing.element.iter("{*}cTn")
        if (effect := each.get("presetClass"))
        for target in each.iter("{*}spTgt")
    )
    listed = ", ".join(dict.fromkeys(effects))
    return f"animations ({listed})" if listed else "animation timing"


def _table_style(node: Node) -> str:
    return f"table style {node.value('styleName')!r}"


def _section(node: Node) -> str:
    slides = ", ".join(each.value("id") or "" for each in node.descendants("p14:sldId"))
    return f"section {node.value('name')!r} of {slides or 'no slides'}"


SLIDES = Markup(
    terms={
        **terms(
            "format",
            {
                "p:bg": "background",
                "p:bgPr p:bgRef p:clrMapOvr p:txStyles p:notesStyle": "",
                "p:clrMap a:overrideClrMapping a:masterClrMapping": "colour scheme",
                "p:titleStyle": "titles",
                "p:bodyStyle": "text",
                "p:otherStyle p:defaultTextStyle": "other text",
                "p:sldSz": "slide size",
                "p:notesSz": "size of notes",
                "p:sldSz@cx p:notesSz@cx": ("width", emus),
                "p:sldSz@cy p:notesSz@cy": ("height", emus),
                "p:transition": "transition",
                "p:transition@spd": "speed",
                "p:transition@advTm": ("advances after", lambda time: f"{int(time) / 1000:g} s"),
                "p:transition@advClick": ("advances on a click", on_off),
                "p:oleObj": "embedded object",
            },
        ),
        **terms(
            "setting",
            {
                "p:ph": "placeholder",
                "p:cSld@name": "name",
                "p:hf": "headers and footers",
                "p:modifyVerifier": "password against changes",
                "p:custShow": "custom show",
                "p:custDataLst": "tags",
                "p:ext p14:sectionLst p:custShowLst": "",
                "p:sldLayout@type": "type",
                _LISTS: "",
                _LIST_ENTRIES: "",
            },
        ),
        **terms(
            "visibility",
            {
                "p:sld@show": ("", lambda value: "hidden" if value == "0" else "shown"),
                "p:sld@showMasterSp p:sldLayout@showMasterSp": ("background graphics", on_off),
            },
        ),
        **terms(None, {"p:cSld p:spTree": ""}),
        "a:tblStyle": Term(
            "table style", "format", describe=_table_style, identify=by_attribute("styleId")
        ),
        "p:text": Term("", "text"),
        "p:timing": Term("animations", "format", describe=_animations),
        "p:cm": Term("", "setting", describe=_comment),
        "p188:cm": Term("comment", "setting", describe=_comment),
        "p14:section": Term("section", "setting", describe=_section, identify=by_attribute("id")),
    },
    comparers={"p:sldIdLst": _compare_slide_lists},
    parts={
        **terms(None, {"slide": "slide", "notesSlide": "notes", "comments": "comments"}),
        **terms("setting", {"officeDocument": "presentation", "tags": "tags"}),
        **terms("setting", {"presProps": "show settings", "viewProps": "view settings"}),
        **terms("setting", {"commentAuthors authors": "list of reviewers"}),
        **terms("format", {"slideLayout": "layout", "slideMaster": "master"}),
        **terms("format", {"tableStyles": "table styles"}),
    },
    aliased={"p:sldId@id": SLIDE_ID, "p14:sldId@id": SLIDE_ID},
    ignored=names("p:sldMasterId@id p:sldLayoutId@id"),
    ignored_if={
        **dict.fromkeys(_LIST_ENTRIES.split(), _is_entry_of_unpaired),
        **if_empty(f"{_LISTS} p:handoutMasterIdLst"),
    },
    defaults=attributes("p:sld p:sldLayout", show="1", showMasterSp="1"),
    unordered=names("p14:sldIdLst"),
)
