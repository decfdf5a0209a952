"""The XML of tracked changes, as Word writes it."""

from itertools import count

from documents_by_hand import runs

_ids = count(100)


def mark(name, inside="", by="Ann", attributes=""):
    stamp = f'w:id="{next(_ids)}" w:author="{by}" w:date="2026-03-01T09:00:00Z"'
    return f"<w:{name} {stamp} {attributes}>{inside}</w:{name}>"


def inserted(*items, by="Ann"):
    return mark("ins", runs(*items), by)


def deleted(*items, by="Ann"):
    xml = runs(*items).replace("w:t ", "w:delText ").replace("w:t>", "w:delText>")
    return mark("del", xml.replace("w:instrText", "w:delInstrText"), by)


def formerly(name, properties="", by="Ann"):
    """Return the record of what some properties, such as "pPr", were."""
    return mark(f"{name}Change", f"<w:{name}>{properties}</w:{name}>", by)


def marked(*items, end="", properties="", later="", by="Ann"):
    """Return a paragraph. `end` names the revisions of its mark, such as "ins del"."""
    marks = "".join(mark(name, by=by) for name in end.split())
    own = f"{properties}<w:rPr>{marks}</w:rPr>{later}"
    return f"<w:p><w:pPr>{own}</w:pPr>{runs(*items)}</w:p>"


def ranged(name, *inside, attributes=""):
    """Return a range such as "moveToRange" round some XML."""
    start = mark(f"{name}Start", attributes=attributes)
    return f'{start}{"".join(inside)}<w:{name}End w:id="{start.split(chr(34))[1]}"/>'


def tracked_control(name, content):
    """Return a content control whose tags are in ranges such as "customXmlInsRange"."""
    opening = ranged(name, "<w:sdt><w:sdtPr/><w:sdtContent>")
    return opening + content + ranged(name, "</w:sdtContent></w:sdt>")


def cell(*blocks, properties=""):
    content = "".join(each if each.startswith("<") else marked(each) for each in blocks)
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"


def row(*cells, properties="", exceptions=""):
    return f"<w:tr>{exceptions}<w:trPr>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def table(*rows, columns=1, properties=""):
    grid = '<w:gridCol w:w="1000"/>' * columns
    layout = f"<w:tblPr>{properties}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
    return f"<w:tbl>{layout}{''.join(rows)}</w:tbl>"
