"""Imitates what Word does to a document whenever it saves one, none of which is an edit."""

import re
from copy import deepcopy
from itertools import count
from random import Random

from lxml import etree

from checked import zipped
from office_files import parts

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_PARAGRAPH_ID = "{http://schemas.microsoft.com/office/word/2010/wordml}paraId"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_STORY = re.compile(r"word/(document|header|footer|footnotes|endnotes|comments)\d*\.xml")
_NOTES = ("footnote", "endnote")


def saved_by_word(file, seed=0):
    """Return a file with its runs split anew, its ids renumbered, and Word's own marks added."""
    contents, random = parts(getattr(file, "data", file)), Random(seed)
    roots = {
        name: etree.fromstring(content)
        for name, content in contents.items()
        if re.fullmatch(r"word/(_rels/)?[\w.]+\.(xml|rels)|docProps/\w+\.xml", name)
    }
    stories = [root for name, root in roots.items() if _STORY.fullmatch(name)]
    for root in stories:
        _split_runs(root, random)
        _stamp(root, random)
    _renumber_annotations(stories)
    _renumber_lists(roots.values())
    _renumber_relationships(roots)
    _add_cursor(roots["word/document.xml"], random)
    for root in roots.values():
        for each in root.iter("{*}TotalTime", "{*}revision"):
            each.text = str(int(each.text or 0) + 1)
        for each in root.iter(f"{_W}latentStyles"):
            each.set(f"{_W}count", "376")
    written = {x: etree.tostring(root, encoding="UTF-8") for x, root in roots.items()}
    return zipped(list((contents | written).items()))


def _split_runs(root, random):
    for run in list(root.iter(f"{_W}r")):
        content = [each for each in run if each.tag != f"{_W}rPr"]
        if [each.tag for each in content] not in ([f"{_W}t"], [f"{_W}instrText"]):
            continue
        text = content[0].text or ""
        if len(text) > 1 and (content[0].get(_SPACE) or text == text.strip()):
            at = random.randrange(1, len(text))
            content[0].set(_SPACE, "preserve")
            run.addnext(second := deepcopy(run))
            run[-1].text, second[-1].text = text[:at], text[at:]
            if random.random() < 0.3:
                run.addnext(run.makeelement(f"{_W}proofErr", {f"{_W}type": "gramStart"}))
            if random.random() < 0.1:
                second[-1].addprevious(run.makeelement(f"{_W}lastRenderedPageBreak"))


def _stamp(root, random):
    for each in root.iter(f"{_W}p", f"{_W}r", f"{_W}tr"):
        each.set(f"{_W}rsidR", f"00{random.getrandbits(24):06X}")
        if each.tag != f"{_W}r" and "w14" in root.nsmap and not each.get(_PARAGRAPH_ID):
            each.set(_PARAGRAPH_ID, f"{random.getrandbits(30) + 1:08X}")
    for each in root.iter(etree.Element):
        if date := each.get(f"{_W}date"):
            each.set(f"{_W}date", f"{date[:16]}:00Z")
    for number, each in enumerate(root.iter("{*}docPr"), random.getrandbits(20)):
        each.set("id", str(number))


def _renumber_annotations(stories):
    """Number notes in order, and all else that has an id from one counter."""
    ids, counters = {}, {kind: count(20) for kind in (*_NOTES, None)}
    for each in (x for root in stories for x in root.iter(f"{_W}*") if x.get(f"{_W}id")):
        kind = re.sub("(Range)?(Start|End)$|Reference$", "", etree.QName(each).localname)
        if each.get(f"{_W}type"):
            continue
        is_alone = each.get(f"{_W}author") and kind == etree.QName(each).localname != "comment"
        key = each if is_alone else (kind, each.get(f"{_W}id"))
        if key not in ids:
            ids[key] = str(next(counters[kind if kind in _NOTES else None]))
        each.set(f"{_W}id", ids[key])


def _renumber_lists(roots):
    names = {"numId": "val", "abstractNumId": "val", "num": "numId", "abstractNum": "abstractNumId"}
    for each in (x for root in roots for x in root.iter([_W + name for name in names])):
        attribute = _W + names[etree.QName(each).localname]
        if each.get(attribute) != "0" or "abstract" in each.tag:
            each.set(attribute, str(int(each.get(attribute)) + 1))


def _renumber_relationships(roots):
    if "word/_rels/document.xml.rels" not in roots:
        return
    entries = list(roots["word/_rels/document.xml.rels"])
    movable = [each for each in entries if not each.get("Type").endswith("diagramDrawing")]
    names = [each.get("Id") for each in movable]
    ids = dict(zip(names, reversed(names), strict=True))
    for each in movable:
        each.set("Id", ids[each.get("Id")])
    for each in roots["word/document.xml"].iter(etree.Element):
        for name, value in each.items():
            if name.startswith(_R) or name.endswith("}relid"):
                each.set(name, ids.get(value, value))


def _add_cursor(root, random):
    if not root.xpath("//@*[. = '_GoBack']"):
        paragraph = random.choice(root.findall(f".//{_W}p"))
        etree.SubElement(paragraph, f"{_W}bookmarkStart", {f"{_W}id": "0", f"{_W}name": "_GoBack"})
        etree.SubElement(paragraph, f"{_W}bookmarkEnd", {f"{_W}id": "0"})
