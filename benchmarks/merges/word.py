"""Unrelated edits of a Word document, and what is in one, read without ontofn's help.

An edit finds its place by the text, so it can be made in either version of the document.
"""

import re
from collections import Counter
from io import BytesIO
from itertools import groupby, pairwise, zip_longest
from zipfile import ZipFile

import docx
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from lxml import etree

from functions import documents

_STORY = re.compile(
    r"word/(document|header|footer|footnotes|endnotes|comments|diagrams/data)\d*\.xml"
)
_SENTENCE = re.compile(r"\w[^.!?\t\n]{8,}")
_MARKS = ("ins", "del", "moveFrom", "moveTo", "hyperlink", "sdt")
_SHOWN = ("t", "delText", "instrText", "tab", "br", "drawing", "footnoteReference")
_NOTE_MARKS = ".//w:footnoteReference | .//w:endnoteReference"
_ANY = "{*}"


def edits_for(before, after):
    """Return the edits, by name, that touch nothing which the person changed."""
    old, new = (docx.Document(BytesIO(each)) for each in (before, after))
    edits = {}
    if len(old.sections) and len(new.sections):
        edits["widen the margin"] = _with_python_docx(_widen_margin)
    if sentences := _once_in_both(*(_sentences(each) for each in (old, new))):
        sentence = sentences[len(sentences) // 2]
        reworded = {sentence: f"{sentence.rstrip()} as we agreed"}
        edits["reword a sentence"] = lambda file: documents.replace(file, reworded).data
        edits["reword it, tracked"] = lambda file: (
            documents.replace(file, reworded, track=True).data
        )
    texts = _once_in_both(*([x.text for x in _plain(each)] for each in (old, new)))
    # The text of a paragraph does not show whether the person added a note to it.
    noted = {x.text for each in (old, new) for x in _plain(each) if x._p.xpath(_NOTE_MARKS)}
    if without_notes := [each for each in texts if each not in noted]:
        text = without_notes[len(without_notes) // 2]
        edits["strike a paragraph out"] = _with_python_docx(_strike_out, text)
    neighbours = [list(pairwise(x.text for x in _paragraphs(each))) for each in (old, new)]
    if pairs := [each for each in _once_in_both(*neighbours) if each[1] in texts]:
        edits["insert a paragraph"] = _with_python_docx(_insert_before, pairs[len(pairs) // 2][1])
    return edits


def differences(expected, found):
    """Yield the paragraphs that differ between two documents, in text, format or revisions."""
    for wanted, has in zip_longest(_content(expected), _content(found)):
        if wanted != has:
            yield f"{has!r}, not {wanted!r}"


def _once_in_both(old, new):
    had, has = Counter(old), Counter(new)
    return [each for each in had if each and had[each] == has[each] == 1]


def _paragraphs(document):
    return [Paragraph(each, document) for each in document.element.body.iter(qn("w:p"))]


def _plain(document):
    """Return the paragraphs that have only runs of text, and no tracked change round them."""
    others = (
        ".//w:ins | .//w:del | .//w:fldChar | .//w:drawing | .//w:pict | ancestor::w:txbxContent"
    )
    return [each for each in _paragraphs(document) if not each._p.xpath(others)]


def _sentences(document):
    whole = "\n".join(
        "".join(each.itertext(qn("w:t"))) for each in document.element.iter(qn("w:p"))
    )
    found = (text for each in _plain(document) for text in _SENTENCE.findall(each.text))
    return [each for each in found if whole.count(each) == 1]


def _with_python_docx(change, *arguments):
    def edit(file):
        change(document := docx.Document(BytesIO(file)), *arguments)
        document.save(saved := BytesIO())
        return saved.getvalue()

    return edit


def _widen_margin(document):
    document.sections[-1].left_margin = docx.shared.Cm(4)


def _strike_out(document, text):
    for run in next(each for each in _plain(document) if each.text == text).runs:
        run.font.strike = True


def _insert_before(document, text):
    next(x for x in _plain(document) if x.text == text).insert_paragraph_before("Added by us.")


def _content(data):
    """Return the margins, and then each paragraph of each story. Parts may be numbered any way."""
    with ZipFile(BytesIO(data)) as archive:
        names = [each for each in archive.namelist() if _STORY.fullmatch(each)]
        roots = [etree.fromstring(archive.read(each)) for each in names]
    margins = [x.get(qn("w:left")) for root in roots for x in root.iter(qn("w:pgMar"))]
    stories = ([_paragraph(each) for each in root.iter("{*}p")] for root in roots)
    with_text = (story for story in stories if any(runs for _, runs in story))
    return [margins, *(each for story in sorted(with_text, key=repr) for each in story)]


def _paragraph(paragraph):
    """Return a paragraph's place and properties, and its stretches of one format."""
    place = [_name(each) for each in paragraph.iterancestors("{*}tc", "{*}sdt")]
    shown = paragraph.iter(*(_ANY + each for each in _SHOWN))
    runs = [
        (form, "".join(each.text or f"<{_name(each)}>" * (_name(each) != "t") for each in group))
        for form, group in groupby(shown, _format_of)
    ]
    return (place, _properties(paragraph.find("{*}pPr"))), [each for each in runs if each[1]]


def _format_of(text):
    marks = [_name(each) for each in text.iterancestors(*(_ANY + each for each in _MARKS))]
    return marks, _properties(text.getparent().find("{*}rPr"))


def _properties(element):
    inside = [] if element is None else element.iterdescendants("{*}*")
    return sorted(f"{_name(x)} {x.get(qn('w:val'), '')}" for x in inside if _name(x) != "rPr")


def _name(element):
    return etree.QName(element).localname
