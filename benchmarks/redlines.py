"""Times `redline`, and scores it on a folder of documents that are versions of each other."""

import random
import time
from collections import Counter
from functools import partial
from io import BytesIO
from itertools import groupby, permutations, product
from string import ascii_lowercase
from zipfile import ZipFile

import docx
from docx.opc.constants import CONTENT_TYPE
from lxml import etree

from clauses import clause, contents, contract_of
from documents_by_hand import XMLNS, add_part, field, paragraph, run, table
from functions import documents
from office_files import rewritten
from ontology import OntologyError
from validator import new_errors

TARGET = 5
SIZES = (200, 2000)
_PARAGRAPHS_ON_A_PAGE = 10
_PLAIN_EDITS = ("add a clause", "delete a paragraph", "make bold", "reword", "reword")
# These take bookmarks and footnotes away, and then `redline` proves its result.
_DEEP_EDITS = (*_PLAIN_EDITS, "delete a clause", "assign the text")
_OUTCOMES = (
    _EXACT := "no difference",
    _APART := "only noted styles, settings and the like",
    _NOTED := "noted differences in the content",
    _REFUSED := "refused",
    _WRONG := "silently wrong",
)
_CONTENT = ("paragraph", "table", "text box", "footnote", "endnote", "chart", "SmartArt")


def compare(rounds):
    """Yield (job, peer, target ratio, our seconds, the peer's seconds) for each size."""
    jobs = {
        "prose": edited_prose,
        "fields": partial(edited_contract, edits=_PLAIN_EDITS),
        "bookmarks": partial(edited_contract, edits=_DEEP_EDITS),
    }
    for (job, make), pages in product(jobs.items(), SIZES):
        before, after = make(pages)
        ours = min(_seconds(_redline, before, after) for _ in range(rounds))
        theirs = min(_seconds(_load_and_save, before) for _ in range(rounds))
        target = TARGET if pages == SIZES[0] else None  # The larger shows how the time grows.
        yield f"{pages:,} pages, {job}", "python-docx", target, ours, theirs


def edited_prose(pages):
    """Return a contract of headings and paragraphs only, and an edited version of it."""
    chance, document = random.Random(0), docx.Document()
    words = ["".join(chance.choices(ascii_lowercase, k=chance.randint(2, 9))) for _ in range(3000)]
    paragraphs = []
    for page in range(pages):
        paragraphs.append(document.add_heading(f"Topic {page}"))
        for _ in range(1, _PARAGRAPHS_ON_A_PAGE):
            paragraphs.append(each := document.add_paragraph())
            for at in range(8):
                each.add_run(f"{' '.join(chance.choices(words, k=5))} {'agree to ' * (at == 5)}")
    return _saved(document), _saved(_with_edits(document, paragraphs, _PLAIN_EDITS))


def edited_contract(pages, edits):
    """Return a contract, and a version of it that has a change on every other page.

    Each page is a bookmarked clause with a cross-reference and a footnote. Some have a table.
    """
    entries = [(f"_Toc{page}", f"{page + 1}.", f"Topic {page}") for page in range(pages)]
    body = contents('TOC \\o "1-1" \\h', *entries) + "".join(map(_page, range(pages)))
    ending = {"<w:sectPr": f"{body}{paragraph('Signed')}<w:sectPr"}
    document = docx.Document(BytesIO(rewritten(contract_of(), "word/document.xml", ending)))
    notes = (
        f'<w:footnote w:id="{n + 1}">{paragraph(f"Note {n}")}</w:footnote>' for n in range(pages)
    )
    xml = f"<w:footnotes {XMLNS}>{''.join(notes)}</w:footnotes>"
    add_part(document.part, "/word/footnotes.xml", CONTENT_TYPE.WML_FOOTNOTES, "footnotes", xml)
    paragraphs = document.paragraphs[pages + 1 :]
    return _saved(document), _saved(_with_edits(document, paragraphs, edits))


def _with_edits(document, paragraphs, edits):
    """Make one change on every other page, and return the document."""
    for number in range(len(paragraphs) // _PARAGRAPHS_ON_A_PAGE // 2):
        first = 2 * number * _PARAGRAPHS_ON_A_PAGE
        _edit(edits[number % len(edits)], number, paragraphs[first : first + _PARAGRAPHS_ON_A_PAGE])
    return document


def _edit(edit, number, page):
    """Make one of several kinds of edit to the paragraphs of a page, with python-docx."""
    match edit:
        case "delete a clause":
            for each in page:
                each._p.getparent().remove(each._p)
        case "add a clause":
            page[0].insert_paragraph_before(f"Notices {number}", "Heading 1")
            page[0].insert_paragraph_before(f"Notice {number} must be given in writing.")
        case "delete a paragraph":
            page[5]._p.getparent().remove(page[5]._p)
        case "assign the text":
            page[1].text = page[1].text.replace("agree to", "have settled", 1)
        case "make bold":
            page[4].runs[2].bold = True
        case "reword":
            page[2].runs[5].text = page[2].runs[5].text.replace("agree to", "have settled")


def _page(page):
    first = page * _PARAGRAPHS_ON_A_PAGE
    texts = [_text(first + each) for each in range(1, _PARAGRAPHS_ON_A_PAGE)]
    texts[0] = _bookmarked(2 * page, f"_Ref{page}", texts[0])
    texts[1] += run("See clause ") + field(f"REF _Ref{page // 2} \\r \\h", f"{page // 2 + 1}.1")
    texts[2] += f'<w:r><w:footnoteReference w:id="{page + 1}"/></w:r>'
    heading = clause(1, _bookmarked(2 * page + 1, f"_Toc{page}", run(f"Topic {page}")))
    prices = table(*([f"Item {page}.{row}", "each", str(row)] for row in range(6)))
    return heading + "".join(clause(2, each) for each in texts) + ("" if page % 10 else prices)


def _bookmarked(id, name, xml):
    return f'<w:bookmarkStart w:id="{id}" w:name="{name}"/>{xml}<w:bookmarkEnd w:id="{id}"/>'


def _text(number):
    """Return about 50 words, split into short runs as Word would leave them."""
    sentences = (f"The parties agree to term {number * 8 + each}. " for each in range(8))
    return "".join(run(each, "<w:i/>" if at == 3 else "") for at, each in enumerate(sentences))


def print_scores(folder, should_validate=True):
    """Redline each ordered pair of the files whose names start alike, and print how it went."""
    outcomes, invalid = Counter(), 0
    for first, second in pairs_in(folder):
        before, after = first.read_bytes(), second.read_bytes()
        outcome, details, redline = _judged(before, after)
        outcomes[outcome] += 1
        if redline and should_validate:
            theirs = {each.identity for each in new_errors(before, after)}
            errors = [x for x in new_errors(before, redline) if x.identity not in theirs]
            invalid += bool(errors)
            details += [f"invalid: {each.description}" for each in errors]
        if details:
            print(f"{first.stem} -> {second.stem}: {outcome}", flush=True)
            print("".join(f"    {each[:200]}\n" for each in details[:4]), end="")
    total = outcomes.total()
    counts = {each: outcomes[each] for each in _OUTCOMES}
    for name, count in (counts | {"invalid": invalid} if should_validate else counts).items():
        print(f"{name:42}{count:4} of {total} ({count / total:.1%})")


def pairs_in(folder):
    """Return each ordered pair of documents whose names are the same up to the first hyphen."""
    families = groupby(sorted(folder.glob("*.docx")), lambda path: path.stem.partition("-")[0])
    return [pair for _, paths in families for pair in permutations(paths, 2)]


def _judged(before, after):
    """Return the outcome of one redline, the differences that are left, and the redline."""
    try:
        redline = documents.redline(before, after)
    except OntologyError as error:
        return _REFUSED, [str(error)], None
    left = []
    for settle, version in ((documents.accept, after), (documents.reject, before)):
        wanted, found = settle(version), settle(redline)
        if _texts(wanted.data) != _texts(found.data):
            return _WRONG, [f"{settle.__name__} gives other text"], redline
        left += documents.diff(wanted, found).changes
    notes = " ".join(redline.notes)
    if unnoted := [each for each in left if _area_of(each) not in notes]:
        return _WRONG, [*map(str, unnoted)], redline
    if in_content := [x for x in left if x.address == "body" or x.location.has(*_CONTENT)]:
        return _NOTED, [*map(str, in_content)], redline
    return _APART if left else _EXACT, [], redline


def _area_of(change):
    """Return the first word of a change's address, such as "styles" or "paragraph"."""
    return change.address.replace(",", " ").split()[0]


def _texts(data):
    """Return the text of each paragraph of the body, and of the notes, without ontofn's help."""
    document = docx.Document(BytesIO(data))
    with ZipFile(BytesIO(data)) as archive:
        names = {"word/footnotes.xml", "word/endnotes.xml"}.intersection(archive.namelist())
        notes = [etree.fromstring(archive.read(each)) for each in names]
    body = [_text_of(each) for each in document.element.iter("{*}p")]
    return body, sorted(filter(None, (_text_of(note) for root in notes for note in root)))


def _text_of(element):
    return "".join(each.text or "" for each in element.iter("{*}t", "{*}delText"))


def _redline(before, after):
    return documents.redline(before, after).data


def _load_and_save(data):
    return _saved(docx.Document(BytesIO(data)))


def _seconds(job, *arguments):
    start = time.process_time()
    job(*arguments)
    return time.process_time() - start


def _saved(document):
    document.save(buffer := BytesIO())
    return buffer.getvalue()
