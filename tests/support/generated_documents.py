"""Makes a Word document at random, and another version of it. A seed always gives the same two."""

from copy import deepcopy
from functools import cache
from io import BytesIO
from itertools import count
from random import Random
from zipfile import ZipFile

import docx
from docx.oxml import parse_xml
from lxml import etree
from PIL import Image

from documents_by_hand import RELATIONSHIPS, XMLNS, add_part, control, field, run
from office_files import parts, saved
from revised import cell, deleted, formerly, inserted, marked, row, table

_WORDS = "the of a Buyer Seller shall pay goods notice term 30 4.5% days, law. été 契約"
_FORMATS = ("", "", "", "<w:b/>", "<w:i/>", '<w:sz w:val="28"/>')
_LAYOUTS = ("", "", '<w:jc w:val="center"/>', '<w:pStyle w:val="ListNumber"/>')
_FOOTNOTES = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
_TEXT_BOX = "<v:textbox><w:txbxContent>{}</w:txbxContent></v:textbox>"
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def versions(seed, *, with_revisions=False):
    """Return a document, and the same after a few edits. It may have Ann's tracked changes."""
    maker = _Maker(Random(seed), with_revisions)
    body = parse_xml(f"<w:body {XMLNS}>{maker.blocks(6)}</w:body>")
    before = maker.file(body)
    maker.with_revisions = False
    for _ in range(maker.random.randint(1, 6)):
        maker.random.choice(_EDITS)(maker, body)
    return before, maker.file(body)


class _Maker:
    def __init__(self, random, with_revisions):
        self.random = random
        self.with_revisions = with_revisions
        self._ids = count(1)

    def words(self):
        return " ".join(self.random.choices(_WORDS.split(), k=self.random.randint(1, 7))) + " "

    def run(self):
        return run(self.words(), self.random.choice(_FORMATS))

    def inline(self):
        id, link, picture = next(self._ids), *self.random.choices("12", k=2)
        makers = [
            *[self.run] * 8,
            lambda: "<w:r><w:tab/></w:r>",
            lambda: f'<w:hyperlink r:id="link{link}">{self.run()}</w:hyperlink>',
            lambda: field(self.random.choice(["DATE", "AUTHOR"]), self.run()),
            lambda: f'<w:fldSimple w:instr="TITLE">{self.run()}</w:fldSimple>',
            lambda: control(f'<w:tag w:val="{id}"/>', self.run()),
            lambda: f'<w:r><w:footnoteReference w:id="{id}" text="{self.words()}"/></w:r>',
            lambda: _shape(f'<v:imagedata r:id="picture{picture}"/>'),
            lambda: _shape(_TEXT_BOX.format(marked(self.run()))),
            lambda: f"<m:oMath><m:r><m:t>x={id}</m:t></m:r></m:oMath>",
        ]
        if self.with_revisions:
            makers += [lambda: inserted(self.run()), lambda: deleted(self.run())] * 2
            makers += [lambda: run(self.words(), "<w:b/>" + formerly("rPr"))]
        return self.random.choice(makers)()

    def paragraph(self, is_last=True):
        ends = ["", "", "", "ins", "del"] if self.with_revisions and not is_last else [""]
        items = [self.inline() for _ in range(self.random.randint(0, 4))]
        return marked(*items, end=self.random.choice(ends), properties=self.random.choice(_LAYOUTS))

    def row(self, columns):
        return row(*(cell(self.paragraph()) for _ in range(columns)))

    def table(self):
        columns = self.random.randint(1, 3)
        return table(
            *(self.row(columns) for _ in range(self.random.randint(1, 3))), columns=columns
        )

    def blocks(self, most):
        makers = [
            *[self.paragraph] * 3,
            lambda: self.paragraph(is_last=False) + self.paragraph(),
            lambda: self.paragraph() + self.table() + self.paragraph(),
        ]
        return "".join(self.random.choice(makers)() for _ in range(self.random.randint(1, most)))

    def pick(self, body, name):
        """Return a list of one element that has this name, or an empty list."""
        found = list(body.iter(_W + name))
        return [self.random.choice(found)] if found else []

    def file(self, body):
        """Return a file with this body. Its footnotes are numbered in order, as Word has them."""
        body, notes = deepcopy(body), []
        for id, each in enumerate(body.iter(f"{_W}footnoteReference"), 1):
            each.set(f"{_W}id", str(id))
            notes.append(f'<w:footnote w:id="{id}">{marked(each.attrib.pop("text"))}</w:footnote>')
        xml = etree.tostring(body).decode()
        written = {
            "word/document.xml": f"<w:document {XMLNS}>{xml}</w:document>",
            "word/footnotes.xml": f"<w:footnotes {XMLNS}>{''.join(notes)}</w:footnotes>",
        }
        with ZipFile(buffer := BytesIO(), "w") as archive:
            for name, content in (_blank() | written).items():
                archive.writestr(name, content)
        return buffer.getvalue()


def _shape(content):
    return f"<w:r><w:pict><v:shape>{content}</v:shape></w:pict></w:r>"


def _elements(xml):
    return list(parse_xml(f"<w:body {XMLNS}>{xml}</w:body>"))


def _content(paragraph):
    """Return a paragraph's children in lists that belong together, such as the runs of a field."""
    groups, depth = [], 0
    for each in paragraph[1:]:
        groups += [[]] if depth == 0 else []
        groups[-1].append(each)
        stages = [x.get(f"{_W}fldCharType") for x in each.iterchildren(f"{_W}fldChar")]
        depth += stages.count("begin") - stages.count("end")
    return groups


def _is_followed_by_paragraph(element):
    return element.getnext() is not None and element.getnext().tag == f"{_W}p"


def _reword(maker, body):
    for node in maker.pick(body, "t"):
        words = node.text.split(" ")
        at = maker.random.randrange(len(words))
        words[at : at + maker.random.randint(0, 2)] = maker.words().split()[:2]
        node.text = " ".join(words)


def _reword_note(maker, body):
    for each in maker.pick(body, "footnoteReference"):
        each.set("text", each.get("text") + maker.words())


def _reformat(maker, body):
    for node in maker.pick(body, "t"):
        properties = node.getparent()[0]
        properties[:] = _elements(maker.random.choice(_FORMATS)) + properties.findall(
            "{*}rPrChange"
        )


def _restyle(maker, body):
    for each in maker.pick(body, "pPr"):
        each[:-1] = _elements(maker.random.choice(_LAYOUTS))


def _add_inline(maker, body):
    for paragraph in (x for x in maker.pick(body, "p") if _is_outside_text_boxes(x)):
        at = maker.random.choice([paragraph[0], *(x[-1] for x in _content(paragraph))])
        for each in reversed(_elements(maker.inline())):
            at.addnext(each)


def _is_outside_text_boxes(element):
    return next(element.iterancestors(f"{_W}txbxContent"), None) is None


def _remove_inline(maker, body):
    for paragraph in maker.pick(body, "p"):
        for each in maker.random.choice(_content(paragraph) or [[]]):
            paragraph.remove(each)


def _add_blocks(maker, body):
    for paragraph in filter(_is_outside_text_boxes, maker.pick(body, "p")):
        for each in reversed(_elements(maker.blocks(2))):
            paragraph.addnext(each)


def _remove_paragraph(maker, body):
    for each in maker.pick(body, "p"):
        neighbour = each.getnext() if _is_followed_by_paragraph(each) else each.getprevious()
        if neighbour is not None and neighbour.tag == f"{_W}p":
            each.getparent().remove(each)


def _move(maker, body):
    if movable := list(filter(_is_followed_by_paragraph, body.findall(f"{_W}p"))):
        moved, place = maker.random.choice(movable), maker.random.choice(body.findall(f"{_W}p"))
        if moved is not place:
            place.addnext(moved)


def _split(maker, body):
    for paragraph in maker.pick(body, "p"):
        groups = _content(paragraph)
        paragraph.addprevious(first := _elements(marked())[0])
        first.extend(x for each in groups[: maker.random.randint(0, len(groups))] for x in each)


def _join(maker, body):
    for paragraph in filter(_is_followed_by_paragraph, maker.pick(body, "p")):
        paragraph.getnext()[1:1] = paragraph[1:]
        paragraph.getparent().remove(paragraph)


def _add_row(maker, body):
    for each in maker.pick(body, "tr"):
        each.addnext(_elements(maker.row(len(each.findall(f"{_W}tc"))))[0])


def _remove_row(maker, body):
    for each in maker.pick(body, "tr"):
        gone = each if len(each.getparent().findall(each.tag)) > 1 else each.getparent()
        gone.getparent().remove(gone)


def _change_columns(maker, body):
    for grid in maker.pick(body, "tblGrid"):
        at, is_added = (
            maker.random.randrange(len(grid)),
            len(grid) == 1 or maker.random.random() < 0.5,
        )
        for each in [grid[at], *(x.findall(f"{_W}tc")[at] for x in grid.itersiblings(f"{_W}tr"))]:
            if not is_added:
                each.getparent().remove(each)
            elif each.tag == f"{_W}gridCol":
                each.addnext(deepcopy(each))
            else:
                each.addnext(_elements(cell(maker.paragraph()))[0])


def _reformat_table(maker, body):
    name, setting = maker.random.choice(
        [("tblPr", '<w:jc w:val="center"/>'), ("trPr", "<w:cantSplit/>"), ("tcPr", "<w:noWrap/>")]
    )
    for each in maker.pick(body, name):
        each[:] = _elements(setting)


_EDITS = [
    *(_reword, _reword, _reword_note, _reformat, _restyle, _add_inline, _remove_inline),
    *(_add_blocks, _remove_paragraph, _move, _split, _join),
    *(_add_row, _remove_row, _change_columns, _reformat_table),
]


def small_document():
    """Return a new python-docx document that is quick to read, since it has few styles."""
    return docx.Document(BytesIO(_small_file()))


@cache
def _small_file():
    document = docx.Document()
    for style in list(document.styles.element):
        if style.get(f"{_W}styleId") not in ("Normal", "ListNumber"):
            document.styles.element.remove(style)
    for id, each in list(document.part.rels.items()):
        if not each.reltype.endswith(("/styles", "/numbering", "/settings")):
            del document.part.rels[id]
    return saved(document)


@cache
def _blank():
    """Return the parts of a document that has two links, two pictures and footnotes."""
    document = small_document()
    add_part(document.part, "/word/footnotes.xml", _FOOTNOTES, "footnotes", "")
    for number, colour in enumerate(["red", "blue"], 1):
        Image.new("RGB", (2, 2), colour).save(picture := BytesIO(), "png")
        image = document.part.package.get_or_add_image_part(picture)
        relate = document.part.rels.add_relationship
        relate(f"{RELATIONSHIPS}/image", image, f"picture{number}")
        relate(f"{RELATIONSHIPS}/hyperlink", f"https://example.com/{colour}", f"link{number}", True)
    return parts(saved(document))
