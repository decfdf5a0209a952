"""Replaces a picture, or a chart's data."""

import posixpath
from collections.abc import Mapping, Sequence
from io import BytesIO
from math import isfinite
from typing import Any

from lxml import etree

from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, File, content_of
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified
from functions.documents.opening import Edit
from functions.documents.stories import stories_of
from ontology.errors import InvalidValue, brief, no_such

_WHOLE = 100_000


def replace_picture(file: File, name: str, image: File, where: str | None = None) -> Edited:
    """Every picture of that name; or only those in `where`, such as "slide 2".

    The image is turned upright, and cropped to fill the frame without being stretched.
    """
    edit = Edit(file)
    package = edit.package
    labels = [x.part for x in stories_of(package) if where in (None, str(x.address))]
    every = [(part, picture) for part in labels for picture in package.xml(part).iter("{*}pic")]
    if not (found := [each for each in every if name in names_of(each[1])]):
        names = {names_of(picture)[0] for _, picture in every}
        raise InvalidValue(no_such(where or package.label, "picture", name, names))
    data, suffix, size = _upright(content_of(image)[0])
    like = f"{posixpath.dirname(package.main)}/media/image.{suffix}"
    stored = package.add(like, data, f"image/{suffix}")
    embed = package.relationship_attribute("embed")
    for part, picture in found:
        root, blip = package.changed(part), picture.find(".//{*}blip")
        old = {each.get(embed) for each in blip.iter()} - {None}
        blip[:] = [each for each in blip if not each.tag.endswith("}extLst")]  # An SVG would win.
        blip.set(embed, package.relate(part, "image", stored))
        _crop(blip, size, _frame_of(package, part, picture))
        package.unrelate(part, old - {x for each in root.iter() for x in each.attrib.values()})
    return edit.result()


def replace_chart_data(
    file: File, chart: str, categories: Sequence[Any], series: Mapping[str, Sequence[float | None]]
) -> Edited:
    """`chart` is as `outline` titles it, such as "slide 3, chart". Its look is kept."""
    from pptx.chart.data import CategoryChartData
    from pptx.chart.xmlwriter import SeriesXmlRewriterFactory
    from pptx.oxml import parse_xml

    edit = Edit(file)
    package = edit.package
    part, root = _chart(package, chart)
    if not series or not len(categories):
        raise InvalidValue("A chart needs at least one category and one series.")
    data = CategoryChartData(root.findtext(".//{*}val//{*}formatCode") or "General")
    data.categories = list(categories)
    for title, values in series.items():
        if len(values := list(values)) != len(categories) or any(
            isinstance(x, str) for x in values
        ):
            raise InvalidValue(f"The series {brief(title)} needs a number for each category.")
        data.add_series(title, [x if x is not None and isfinite(x) else None for x in values])
    space = parse_xml(etree.tostring(root))
    SeriesXmlRewriterFactory(None, data).replace_series_data(space)
    package.write(part, etree.tostring(space, xml_declaration=True, encoding="UTF-8"))
    for workbook in package.related(part, "package"):
        package.write(workbook, data.xlsx_blob)
    return edit.result(["The chart's own workbook now holds just these data."])


def names_of(picture: Element) -> list[str]:
    """The one that Office shows comes first."""
    frames = picture.iterancestors("{*}inline", "{*}anchor")
    named = [
        *(x for each in frames for x in each.iterfind("{*}docPr")),
        *picture.iterfind("*/{*}cNvPr"),
    ]
    return [each.get("name", "") for each in named] or [""]


def _chart(package: Package, title: str) -> tuple[str, Element]:
    charts = {str(x.address): x.part for x in stories_of(package) if "/charts/" in x.part}
    if package.kind == "workbook":
        raise CannotEdit("A workbook's chart shows its cells. Change those with set_cells.")
    if (part := charts.get(title) or charts.get(f"{title}, chart")) is None:
        raise InvalidValue(no_such(package.label, "chart", title, charts))
    root = package.xml(part)
    is_plain = "2006/chart}" in root.tag and root.find(".//{*}xVal") is None
    is_linked = root.find("{*}externalData") is not None and not package.related(part, "package")
    if not is_plain or is_linked:
        raise CannotEdit(
            f"{title} is a scatter, bubble, modern, Strict or linked chart, whose data cannot be "
            "replaced. Edit it in Office."
        )
    return part, root


def _upright(data: bytes) -> tuple[bytes, str, tuple[int, int]]:
    from PIL import Image, ImageOps

    try:
        image = Image.open(BytesIO(data))
        upright = ImageOps.exif_transpose(image)
    except (OSError, Image.DecompressionBombError):
        raise InvalidValue("The new picture is no image that can be read. Give a PNG.") from None
    suffix = "jpeg" if image.format in ("JPEG", "MPO") else "png"
    if image.format != suffix.upper() or image.getexif().get(0x0112, 1) != 1:
        upright.convert("RGB" if suffix == "jpeg" else "RGBA").save(
            buffer := BytesIO(), suffix, quality=92
        )
        data = buffer.getvalue()
    return data, suffix, upright.size


def _frame_of(package: Package, part: str, picture: Element) -> tuple[int, int] | None:
    """A placeholder's may be its layout's."""
    shapes = [picture]
    for own in picture.iterfind("*/*/{*}ph"):
        for layout in map(package.xml, package.related(part, "slideLayout")):
            alike = layout.iterfind(f".//{{*}}ph[@idx='{int(own.get('idx', 0))}']")
            shapes += [each.getparent().getparent().getparent() for each in alike]
    sizes = (size for shape in shapes for size in shape.iterfind("{*}spPr/{*}xfrm/{*}ext"))
    return next(((int(size.get("cx")), int(size.get("cy"))) for size in sizes), None)


def _crop(blip: Element, image: tuple[int, int], frame: tuple[int, int] | None) -> None:
    if not frame or not all(frame):
        raise CannotEdit("That picture has no frame of its own. Replace it in Office.")
    for old in blip.getparent().findall("{*}srcRect"):
        old.getparent().remove(old)
    wider = (image[0] / image[1]) / (frame[0] / frame[1])
    sides, cut = ("lr", 1 - 1 / wider) if wider > 1 else ("tb", 1 - wider)
    margins = dict.fromkeys(sides, str(round(cut / 2 * _WHOLE)))
    blip.addnext(blip.makeelement(qualified(blip, "srcRect"), margins))
