"""Times `redline`, and scores it on a folder of documents that are versions of each other."""

import time
from collections import Counter
from io import BytesIO
from itertools import groupby, permutations
from zipfile import ZipFile

import docx
from lxml import etree

from documents_by_hand import paragraph, run
from functions import documents
from office_files import rewritten
from ontology import OntologyError
from validator import new_errors

TARGET = 5
SIZES = (200, 2000)
_PARAGRAPHS_ON_A_PAGE = 10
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
    for pages in SIZES:
        before, after = edited_contract(pages)
        ours = min(_seconds(_redline, before, after) for _ in range(rounds))
        theirs = min(_seconds(_load_and_save, before) for _ in range(rounds))
        target = TARGET if pages == SIZES[0] else None  # The larger shows how the time grows.
        yield f"{pages:,} pages", "python-docx", target, ours, theirs


def edited_contract(pages):
    """Return a contract, and a version of it that has a change on every other page."""
    count = pages * _PARAGRAPHS_ON_A_PAGE
    clauses = "".join(map(_clause, range(count)))
    ending = {"<w:sectPr": f"{clauses}{paragraph('Signed')}<w:sectPr"}
    document = docx.Document(
        BytesIO(rewritten(_saved(docx.Document()), "word/document.xml", ending))
    )
    before = _saved(document)
    for number, clause in enumerate(document.paragraphs[: count : 2 * _PARAGRAPHS_ON_A_PAGE]):
        if number % 5 == 0:
            clause.insert_paragraph_before(f"Notice {number} must be given in writing.")
        elif number % 5 == 1:
            clause._p.getparent().remove(clause._p)
        elif number % 5 == 2:
            clause.runs[2].bold = True
        else:
            clause.runs[5].text = clause.runs[5].text.replace("agree to", "have settled")
    return before, _saved(document)


def _clause(number):
    """Return a paragraph of about 50 words, split into short runs as Word would leave it."""
    sentences = (f"The parties agree to term {number * 8 + each}. " for each in range(8))
    runs = (run(each, "<w:i/>" if at == 3 else "") for at, each in enumerate(sentences))
    return paragraph(f"{number}. ", *runs)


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
