"""What a person would see in a deck, as python-pptx and openpyxl read it, without any ids."""

import zlib
from io import BytesIO
from itertools import groupby

import openpyxl
import pptx
from lxml import etree

_R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def view_of(file):
    """Return plain values that are equal for two decks that look and behave alike."""
    deck = pptx.Presentation(BytesIO(getattr(file, "data", file)))
    by_id = {str(each.slide_id): number for number, each in enumerate(deck.slides, 1)}
    by_part = {each.part: number for number, each in enumerate(deck.slides, 1)}
    return {
        "size": (deck.slide_width, deck.slide_height),
        "slides": [_slide(each, by_part) for each in deck.slides],
        "layouts": sorted(
            repr((layout.name, _shapes(layout, by_part), _shapes(master, by_part)))
            for master in deck.slide_masters
            for layout in master.slide_layouts
        ),
        "sections": [
            (each.get("name"), [by_id.get(x.get("id")) for x in each.iter("{*}sldId")])
            for each in deck.element.iter("{*}section")
        ],
        "shows": [
            (x.get("name"), [by_part[deck.part.related_part(y.get(f"{_R}id"))] for y in x[0]])
            for x in deck.element.iter("{*}custShow")
        ],
    }


def _slide(slide, numbers):
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    return {
        "layout": slide.slide_layout.name,
        "hidden": slide.element.get("show") == "0",
        "background": _markup(slide.element.find("{*}cSld/{*}bg")),
        "notes": notes.text if notes else "",
        "shapes": _shapes(slide, numbers),
        "animated": [_animated(slide, x) for x in slide.element.iter("{*}spTgt")],
    }


def _animated(slide, target):
    shape = _element_with_id(slide.element, target.get("spid"))
    texts = [each.text for each in shape.iterfind("{*}txBody/{*}p")]
    ranges = [(int(x.get("st")), int(x.get("end"))) for x in target.iter("{*}pRg")]
    return shape[0][0].get("name"), [texts[first : last + 1] for first, last in ranges]


def _element_with_id(root, id):
    (properties,) = root.findall(f".//{{*}}cNvPr[@id='{id}']")
    return properties.getparent().getparent()


def _shapes(holder, numbers):
    return [_shape(each, numbers) for each in holder.shapes]


def _shape(shape, numbers):
    element, root = shape.element, shape.element.getroottree()
    ends = element.findall("*/{*}cNvCxnSpPr/*[@id]")
    view = {
        "name": shape.name,
        "frame": (shape.left, shape.top, shape.width, shape.height),
        "look": [_markup(x) for x in element.iterfind("{*}spPr/*") if not x.tag.endswith("xfrm")],
        "link": _link(shape.part, element.find("*/{*}cNvPr/{*}hlinkClick"), numbers),
        "joins": [_element_with_id(root, x.get("id"))[0][0].get("name") for x in ends],
    }
    if shape.has_text_frame:
        view["text"] = _text(shape.text_frame, shape.part, numbers)
    if element.tag.endswith("}grpSp"):
        view["members"] = _shapes(shape, numbers)
    if (blip := element.find(f"{{*}}blipFill/{{*}}blip[@{_R}embed]")) is not None:
        view["picture"] = zlib.crc32(shape.part.related_part(blip.get(f"{_R}embed")).blob)
    if getattr(shape, "has_table", False):
        rows = shape.table.rows
        view["table"] = [[_text(x.text_frame, shape.part, numbers) for x in y.cells] for y in rows]
    if getattr(shape, "has_chart", False):
        view["chart"] = _chart(shape.chart)
    if (diagram := element.find("{*}graphic/*/{*}relIds")) is not None:
        data = etree.fromstring(shape.part.related_part(diagram.get(f"{_R}dm")).blob)
        view["diagram"] = ["".join(each.itertext()) for each in data.iter("{*}p")]
    return view


def _text(frame, part, numbers):
    def look(run):
        link = _link(part, run.find("{*}rPr/{*}hlinkClick"), numbers)
        return [run.xpath(f"string(*/@{name})") for name in ("b", "i", "sz")], link

    return [
        (
            paragraph.level,
            [
                ("".join(run.text for run in runs), format)
                for format, runs in groupby(paragraph._p.findall("{*}r"), look)
            ],
        )
        for paragraph in frame.paragraphs
    ]


def _link(part, link, numbers):
    if link is None or (relationship := part.rels.get(link.get(f"{_R}id"))) is None:
        return None
    if relationship.is_external:
        return relationship.target_ref
    return numbers.get(relationship.target_part, "no slide")


def _chart(chart):
    workbook = chart.part.chart_workbook.xlsx_part
    sheet = workbook and openpyxl.load_workbook(BytesIO(workbook.blob)).worksheets[0]
    return {
        "title": chart.chart_title.text_frame.text if chart.has_title else None,
        "legend": chart.has_legend,
        "categories": [list(plot.categories) for plot in chart.plots],
        "series": [(x.name, x.values) for plot in chart.plots for x in plot.series],
        "cells": sheet and [row[1:] for row in sheet.values if any(row)],
    }


def _markup(element):
    if element is None:
        return None
    return [
        (each.tag, sorted(item for item in each.items() if not item[0].startswith(_R)))
        for each in element.iter()
    ]
