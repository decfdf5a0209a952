"""Rewrites a deck in the ways that PowerPoint does on saving, none of which a person would see."""

import posixpath
import random
import re
import uuid
from copy import deepcopy

from lxml import etree

from office_files import parts
from rich_files import zipped

_A16 = "http://schemas.microsoft.com/office/drawing/2014/main"
_P14 = "http://schemas.microsoft.com/office/powerpoint/2010/main"
_RENUMBERED = re.compile(r"(ppt/(?:slides|notesSlides|media|charts|comments)/[a-zA-Z]+)\d+(\.\w+)")


def saved_by_powerpoint(data, seed=0):
    """Return a deck with other names for its parts and relationships, and with split runs."""
    chance, contents = random.Random(seed), parts(getattr(data, "data", data))
    trees = {x: etree.fromstring(contents[x]) for x in contents if x.endswith((".xml", ".rels"))}
    for name, root in trees.items():
        if _tag(root) in ("sld", "notes"):
            _check_spelling(root, chance)
            _fit_text(root)
            _spell_out_defaults(root)
            _add_creation_ids(root, chance)
        if _listing_of(name) in trees:
            _renumber_relationships(name, trees)
    for application in (x for root in trees.values() for x in root.iterfind("{*}Application")):
        application.text = "Microsoft Office PowerPoint"
    names = _new_names(contents)
    _follow_names(trees, names)
    contents |= {x: etree.tostring(root, encoding="UTF-8") for x, root in trees.items()}
    return zipped({names.get(name, name): content for name, content in contents.items()})


def _tag(element):
    return etree.QName(element).localname


def _listing_of(name):
    folder, file = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def _child(parent, name, at=None):
    """Return the child of this name, which is added at the position `at`, or last, if need be."""
    if (child := parent.find(f"{{*}}{name}")) is None:
        child = parent.makeelement(f"{{{etree.QName(parent).namespace}}}{name}")
        parent.insert(len(parent) if at is None else at, child)
    return child


def _check_spelling(root, chance):
    for run in root.findall(".//{*}p/{*}r[{*}t]"):
        if "/math" in run.tag:
            continue
        properties = _child(run, "rPr", 0)
        properties.attrib.update({"lang": properties.get("lang", "en-GB"), "dirty": "0"})
        first, space, rest = (run.findtext("{*}t") or "").partition(" ")
        if first and rest and chance.random() < 0.7:
            run.addnext(second := deepcopy(run))
            run.find("{*}t").text, second.find("{*}t").text = first, space + rest
            properties.set("err", "1")
    for paragraph in root.iterfind(".//{*}txBody/{*}p"):
        if paragraph.find("{*}endParaRPr") is None and chance.random() < 0.5:
            _child(paragraph, "endParaRPr").attrib.update({"lang": "en-GB", "dirty": "0"})


def _fit_text(root):
    for shape in root.iter("{*}sp"):
        body, placeholder = shape.find("{*}txBody/{*}bodyPr"), shape.find("*/*/{*}ph")
        is_body = placeholder is not None and placeholder.get("type") is None
        if body is not None and is_body and len(body) == 0:
            _child(body, "normAutofit")
    for fit in root.iter("{*}normAutofit"):
        fit.attrib.update({"fontScale": "92500", "lnSpcReduction": "10000"})


def _spell_out_defaults(root):
    for body in root.iterfind(".//{*}bodyPr[@wrap]"):
        body.set("rtlCol", "0")
    drawing = etree.QName(root).namespace.replace("presentationml", "drawingml")
    for whole in root.iterfind("{*}cSld/{*}spTree/{*}grpSpPr"):
        if len(whole) == 0:
            frame = etree.SubElement(whole, f"{{{drawing}}}xfrm")
            _child(frame, "off").attrib.update({"x": "0", "y": "0"})
            _child(frame, "ext").attrib.update({"cx": "0", "cy": "0"})


def _add_creation_ids(root, chance):
    def extend(holder, uri, tag, **attributes):
        if holder.find(f"{{*}}extLst/*/{tag}") is None:
            namespace = etree.QName(root if _tag(holder) == "cSld" else drawing).namespace
            if (listed := holder.find("{*}extLst")) is None:
                listed = etree.SubElement(holder, f"{{{namespace}}}extLst")
            extension = etree.SubElement(listed, f"{{{namespace}}}ext", uri=uri)
            etree.SubElement(extension, tag, attributes)

    def number():
        return str(chance.getrandbits(31))

    drawing = root.tag.replace("presentationml", "drawingml")
    uri = "{BB962C8B-B14F-4D97-AF65-F5344CB8AC3E}"
    extend(root.find("{*}cSld"), uri, f"{{{_P14}}}creationId", val=number())
    for shape in list(root.iter("{*}cNvPr"))[1:]:
        id = f"{{{uuid.UUID(int=chance.getrandbits(128))}}}".upper()
        extend(shape, "{FF2B5EF4-FFF2-40B4-BE49-F238E27FC236}", f"{{{_A16}}}creationId", id=id)
    for row in root.iter("{*}tr"):
        extend(row, "{0D108BD9-81ED-4DB2-BD59-A6C34878D82A}", f"{{{_A16}}}rowId", val=number())
    for column in root.iter("{*}gridCol"):
        extend(column, "{9D8B030D-6E8A-4147-A177-3AD203B41FA5}", f"{{{_A16}}}colId", val=number())


def _renumber_relationships(name, trees):
    entries = list(trees[_listing_of(name)])
    ids = {each.get("Id"): f"rId{n}" for n, each in enumerate(reversed(entries), 1)}
    for entry in entries:
        entry.set("Id", ids[entry.get("Id")])
        if entry.get("Type").endswith("/diagramData"):
            for link in trees[_target_of(entry, name)].iter("{*}dataModelExt"):
                link.set("relId", ids.get(link.get("relId"), ""))
    for element in trees[name].iter("{*}*"):
        for attribute, value in element.items():
            if "/relationships}" in attribute and value in ids:
                element.set(attribute, ids[value])


def _target_of(entry, owner):
    path = posixpath.join("/", posixpath.dirname(owner), entry.get("Target"))
    return posixpath.normpath(path).lstrip("/")


def _new_names(contents):
    """Return other numbers for slides, pictures and their like, so that names change hands."""
    series = {}
    for name in contents:
        if match := _RENUMBERED.fullmatch(name):
            series.setdefault(match.groups(), []).append(name)
    names = {
        name: f"{stem}{number}{suffix}"
        for (stem, suffix), members in series.items()
        for number, name in enumerate(reversed(members), 1)
    }
    return names | {_listing_of(old): _listing_of(new) for old, new in names.items()}


def _follow_names(trees, names):
    for name, root in trees.items():
        owner = name.replace("_rels/", "").removesuffix(".rels")
        for entry in root.iterfind("{*}Relationship"):
            if entry.get("TargetMode") != "External" and _target_of(entry, owner) in names:
                new = names[_target_of(entry, owner)]
                entry.set("Target", posixpath.relpath(f"/{new}", f"/{posixpath.dirname(owner)}"))
        for entry in root.iterfind("{*}Override"):
            part = entry.get("PartName").lstrip("/")
            entry.set("PartName", f"/{names.get(part, part)}")
