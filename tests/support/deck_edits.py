"""Random edits of a deck, by our helpers and by python-pptx, for the tests of `merge`.

An edit finds its slide and its shape by their ids, so it can also be made after another one.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from io import BytesIO

import pptx
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.shapes import MSO_CONNECTOR
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from functions import documents
from office_files import saved
from rich_files import briefing, picture

FRAME = 900_000, 900_000, 2_000_000, 1_000_000


@dataclass(frozen=True)
class DeckEdit:
    name: str
    changes: tuple
    """The path to what it changes, such as (256, 3, "fill")."""
    apply: Callable[[bytes], bytes]
    needs: tuple = ()
    """The paths to the slides and shapes that it refers to."""

    def is_unrelated_to(self, other):
        return not (self._disturbs(other) or other._disturbs(self))

    def _disturbs(self, other):
        return any(x[: len(self.changes)] == self.changes for x in (other.changes, *other.needs))


def random_edit(data, chance):
    """Return an edit that suits a deck."""
    deck = pptx.Presentation(BytesIO(data))
    while True:
        slide = chance.choice(list(deck.slides))
        shapes = [each for each in _all_shapes(slide) if _is_plain(each)]
        word = f"Zq{chance.randrange(10**6):06}"
        edits = list(_slide_edits(deck, slide, word))
        if shapes and chance.random() < 0.65:
            edits = list(_shape_edits(slide, chance.choice(shapes), word, chance))
        if edits:
            return chance.choice(edits)


def animate(shape, paragraph=None):
    """Make a shape, or one of its paragraphs, appear on a click."""
    slide = shape.part.slide
    if slide.element.find("{*}timing") is None:
        timing = parse_xml(
            f'<p:timing {nsdecls("p")}><p:tnLst><p:par><p:cTn id="1" nodeType="tmRoot">'
            '<p:childTnLst><p:seq><p:cTn id="2" nodeType="mainSeq"><p:childTnLst/></p:cTn></p:seq>'
            "</p:childTnLst></p:cTn></p:par></p:tnLst></p:timing>"
        )
        slide.element.insert_element_before(timing, "p:extLst")
    id = len(slide.element.findall(".//{*}cTn")) + 1
    text = f'<p:txEl><p:pRg st="{paragraph}" end="{paragraph}"/></p:txEl>'
    effect = parse_xml(
        f'<p:par {nsdecls("p")}><p:cTn id="{id}" presetID="1" presetClass="entr"><p:childTnLst>'
        f'<p:set><p:cBhvr><p:cTn id="{id + 1}" dur="1"/><p:tgtEl><p:spTgt spid="{shape.shape_id}">'
        f"{'' if paragraph is None else text}</p:spTgt></p:tgtEl><p:attrNameLst>"
        "<p:attrName>style.visibility</p:attrName></p:attrNameLst></p:cBhvr>"
        '<p:to><p:strVal val="visible"/></p:to></p:set>'
        "</p:childTnLst></p:cTn></p:par>"
    )
    slide.element.find(".//{*}seq/{*}cTn/{*}childTnLst").append(effect)


def _all_shapes(holder):
    for shape in holder.shapes:
        yield shape
        if shape.element.tag.endswith("}grpSp"):
            yield from _all_shapes(shape)


def _is_plain(shape):
    ids = shape.element.getroottree().findall(f".//{{*}}cNvPr[@id='{shape.shape_id}']")
    return len(ids) == 1


def _with_pptx(id, change):
    def apply(data):
        deck = pptx.Presentation(BytesIO(data))
        change(deck.slides.get(id))
        return saved(deck)

    return apply


def _with_helper(id, change):
    def apply(data):
        ids = [each.slide_id for each in pptx.Presentation(BytesIO(data)).slides]
        return change(data, ids.index(id) + 1).data

    return apply


def _add_text(slide, word):
    slide.shapes.add_textbox(*FRAME).text_frame.text = word
    slide.shapes[-1].name = word


def _add_picture(slide, word):
    slide.shapes.add_picture(BytesIO(picture(f"#{word[2:]}")), *FRAME).name = word


def _add_chart(slide, word):
    data = CategoryChartData()
    data.categories = ["North", "South"]
    data.add_series(word, [1, 2])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, *FRAME, data).name = word


def _append_slide(slide, word):
    _add_text(_deck_of(slide).slides.add_slide(slide.slide_layout), word)


def _paint(slide, word):
    slide.background.fill.solid()
    slide.background.fill.fore_color.rgb = RGBColor.from_string(word[2:])


def _edit_layout(slide, word):
    for shape in list(slide.slide_layout.shapes)[:1]:
        shape.name = word


def _widen(slide, word):
    _deck_of(slide).slide_width += 12_700


def _deck_of(thing):
    return thing.part.package.presentation_part.presentation


def _slide_edits(deck, slide, word):
    id = slide.slide_id

    def by_pptx(name, change, changes=None):
        apply = _with_pptx(id, lambda slide: change(slide, word))
        return DeckEdit(name, changes or (id, word), apply, ((id,),))

    def by_helper(name, change, changes=None):
        return DeckEdit(name, changes or (word,), _with_helper(id, change), ((id,),))

    def bring(data, number):
        other = documents.replace(briefing(), {"Sales": word})
        return documents.copy_slide(data, 2, to=number + 1, source=other)

    def add_after(data, number):
        return documents.add_slide(data, slide.slide_layout.name, to=number + 1, notes=word)

    def set_notes(data, number):
        return documents.set_text(data, {f"slide {number}, notes": word})

    yield by_pptx("add a text box", _add_text)
    yield by_pptx("add a picture", _add_picture)
    yield by_pptx("add a chart", _add_chart)
    yield by_pptx("append a slide", _append_slide, (word,))
    yield by_pptx("hide a slide", lambda x, _: x.element.set("show", "0"), (id, "hidden"))
    yield by_pptx("paint a slide", _paint, (id, "background"))
    yield by_pptx("edit a layout", _edit_layout, ("layouts",))
    yield by_pptx("widen the slides", _widen, ("size",))
    yield by_helper("copy_slide", documents.copy_slide, (id, "copy"))
    yield DeckEdit("import a slide", (word,), _with_helper(id, bring), ((id,), ("size",)))
    yield by_helper("add_slide", add_after)
    yield by_helper("set the notes", set_notes, (id, "notes"))
    if len(deck.slides) > 2:
        yield by_helper("move_slide", lambda x, n: documents.move_slide(x, n, 1), ("order",))
        links = (x for each in deck.slides for x in each.part.rels.values() if not x.is_external)
        if all(each.target_part is not slide.part for each in links):
            yield by_helper("delete_slide", documents.delete_slide, (id,))


def move(shape):
    frame = shape.left + 50_000, shape.top + 50_000, shape.width, shape.height
    shape.left, shape.top, shape.width, shape.height = frame


def fill(shape):
    shape.fill.solid()
    shape.fill.fore_color.rgb = RGBColor(1, 2, 3)


def to_front(shape):
    shape.element.getparent().insert_element_before(shape.element, "p:extLst")


def connect(shape):
    line = shape.part.slide.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, *FRAME)
    line.name = f"Line to {shape.name}"
    line._connect_begin_to(shape, 0)


def group(shape):
    shape.part.slide.shapes.add_group_shape([shape]).name = f"Group of {shape.name}"


def remove(shape):
    shape.element.getparent().remove(shape.element)


def _link_to_first_slide(shape):
    shape.click_action.target_slide = _deck_of(shape).slides[0]


def _swap_picture(shape):
    _, link = shape.part.get_or_add_image_part(BytesIO(picture("teal")))
    shape.element.blipFill[0].rEmbed = link


def _shape_edits(slide, shape, word, chance):
    id, shape_id, element = slide.slide_id, shape.shape_id, shape.element
    groups = [int(x[0][0].get("id")) for x in element.iterancestors("{*}grpSp")]
    path = id, *reversed(groups), shape_id

    def by_pptx(name, change, *aspect, needs=()):
        def change_shape(slide):
            change(next(each for each in _all_shapes(slide) if each.shape_id == shape_id))

        return DeckEdit(name, (*path, *aspect), _with_pptx(id, change_shape), needs)

    if None not in (shape.left, shape.top, shape.width, shape.height):
        yield by_pptx("move a shape", move, "frame")
        if not groups and not shape.is_placeholder:
            yield by_pptx("group a shape", group, "frame", needs=((id, "layers"),))
    yield replace(by_pptx("bring to the front", to_front), changes=(id, "layers"), needs=(path,))
    if not slide.element.xpath(".//@spid | .//a:stCxn | .//a:endCxn") and not groups:
        yield by_pptx("delete a shape", remove)
    if slide.element.find(".//{*}timing") is None:
        yield replace(by_pptx("animate", animate), changes=(id, "timing"), needs=(path,))
    yield from _content_edits(slide, shape, path, by_pptx, word, chance)


def _content_edits(slide, shape, path, by_pptx, word, chance):
    element = shape.element
    if element.tag.endswith("}sp"):
        first = _deck_of(slide).slides[0].slide_id
        yield by_pptx("fill a shape", fill, "fill")
        yield by_pptx("link to a slide", _link_to_first_slide, "link", needs=((first,), ("order",)))
        yield by_pptx("connect", connect, "connector")
        yield from _text_edits(shape, by_pptx, word, chance)
    if element.tag.endswith("}pic"):
        yield by_pptx("swap a picture", _swap_picture, "picture")
    if getattr(shape, "has_table", False):
        yield from 3 * list(_table_edits(slide, shape, path, by_pptx, word, chance))
    if getattr(shape, "has_chart", False):
        yield from 3 * list(_chart_edits(by_pptx, word))


def _text_edits(shape, by_pptx, word, chance):
    paragraphs = shape.text_frame.paragraphs
    texts = [each.text for each in paragraphs]
    unique = [x.text for x in paragraphs if x.text.strip() and x.runs and texts.count(x.text) == 1]
    if not unique:
        return
    text = chance.choice(unique)

    def found(shape):
        return next(each for each in shape.text_frame.paragraphs if each.text == text)

    def reword(shape):
        found(shape).runs[0].text = f"{word} {found(shape).runs[0].text}"

    def resize(shape):
        for run in found(shape).runs:
            run.font.size = 127_000

    def link(shape):
        found(shape).runs[0].hyperlink.address = f"https://example.com/{word}"

    def add(shape):
        paragraph = shape.text_frame.add_paragraph()
        paragraph.text = word

    def delete(shape):
        found(shape)._p.getparent().remove(found(shape)._p)

    yield from 3 * [by_pptx("reword", reword, text)]
    yield by_pptx("resize text", resize, text)
    yield by_pptx("link text", link, text)
    yield by_pptx("add a paragraph", add, "end")
    if len(paragraphs) > 1 and not shape.element.xpath("//p:pRg"):
        yield by_pptx("delete a paragraph", delete, text)


def _table_edits(slide, shape, path, by_pptx, word, chance):
    rows = [[cell.text for cell in row.cells] for row in shape.table.rows]
    every = [text for row in rows for text in row]
    unique = [each for each in every if each and every.count(each) == 1]
    if not unique or sum(getattr(x, "has_table", False) for x in _all_shapes(slide)) > 1:
        return
    text = chance.choice(unique)
    row = next(number for number, cells in enumerate(rows) if text in cells)

    def reword(shape):
        cell = next(each for each in shape.table.iter_cells() if each.text == text)
        cell.text_frame.paragraphs[0].add_run().text = f" {word}"

    def by_helper(name, change, *aspect):
        def apply(data, number):
            places = documents.passages(data)
            own = (x.address for x in places if x.address.startswith(f"slide {number}, "))
            return change(data, next(x.partition(", row")[0] for x in own if ", row" in x))

        return DeckEdit(name, (*path, *aspect), _with_helper(slide.slide_id, apply))

    def add_row(data, table):
        return documents.insert_rows(data, table, row + 2, [[word]])

    yield by_pptx("reword a cell", reword, text)
    if shape.element.find(".//{*}tc[@gridSpan]") is None:
        yield by_helper("insert_rows", add_row, "frame")
        yield by_helper("insert_columns", lambda x, t: documents.insert_columns(x, t, 2), "grid")


def _chart_edits(by_pptx, word):
    def set_title(shape):
        shape.chart.chart_title.text_frame.text = word

    def toggle_legend(shape):
        shape.chart.has_legend = not shape.chart.has_legend

    def replace_data(shape):
        data = CategoryChartData()
        data.categories = ["East", "West"]
        data.add_series(word, [3, 4])
        shape.chart.replace_data(data)

    yield by_pptx("title a chart", set_title, "title")
    yield by_pptx("toggle a legend", toggle_legend, "legend")
    yield by_pptx("replace a chart's data", replace_data, "data")
