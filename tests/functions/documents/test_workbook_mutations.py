"""Any change to a workbook's XML gives a diff, unless it is listed as meaning nothing."""

import random
from collections import Counter
from contextlib import suppress

import pytest
from lxml import etree

from functions import documents
from office_files import parts
from rich_files import zipped
from rich_workbook import accounts
from workbooks import edited

MEANINGLESS_ELEMENTS = """
    dimension selection fileVersion idmap id bgColor created modified Application AppVersion
    HeadingPairs TitlesOfParts Types theme
"""
MEANINGLESS_ATTRIBUTES = """
    Ignorable space spans dyDescent count uniqueCount calcId fullCalcOnLoad defaultThemeVersion
    xWindow yWindow windowWidth windowHeight tabSelected topLeftCell activePane customWidth
    sheetId workbookViewId priority tint uri id Id
"""
# Without one of these, what is left still says the same.
ONLY_DEFAULTS = "numCache xfrm fill patternFill color definedName ptCount DocSecurity"


def name(tag):
    return etree.QName(tag).localname


def is_meaningless(element):
    names = {name(each.tag) for each in (element, *element.iterancestors())}
    is_an_overlays_id = name(element.tag) == "numFmt" and "dxf" in names
    return is_an_overlays_id or not names.isdisjoint(MEANINGLESS_ELEMENTS.split())


def attributes_of(element):
    listed = MEANINGLESS_ATTRIBUTES.split()
    return [x for x in element.attrib if name(x) not in listed and not x.startswith("apply")]


def is_unused(element):
    """Return whether it is of the font that only the note's box has, or is a merge's empty cell."""
    fonts = (x for x in (element, element.getparent()) if name(x.tag) == "font")
    return element.get("r") == "C8" or any(x.find("*[@val='Tahoma']") is not None for x in fonts)


def says_something(element):
    inside = [each for each in element.iter() if not is_meaningless(each)]
    has_text = any((each.text or "").strip() not in ("", "false") for each in inside)
    return name(element.tag) not in ONLY_DEFAULTS.split() and (
        has_text or any(map(attributes_of, inside))
    )


def mutations_of(element):
    """Yield functions that each change an element in one way."""
    for attribute in attributes_of(element):
        yield lambda each, attribute=attribute: each.set(attribute, "7" + each.get(attribute))
    yield lambda each: each.set("extra", "1")
    yield lambda each: setattr(each, "text", "7" + (each.text or ""))
    yield lambda each: etree.SubElement(each, etree.QName(etree.QName(each).namespace, "extra"))
    if element.getparent() is not None and says_something(element) and not is_unused(element):
        yield lambda each: each.getparent().remove(each)


def all_mutations(contents):
    for part, content in contents.items():
        if part.endswith((".xml", ".vml")):
            for position, element in enumerate(etree.fromstring(content).iter()):
                if not is_meaningless(element):
                    yield from ((part, position, each) for each in mutations_of(element))


def test_any_mutation_gives_a_diff():
    contents = parts(accounts())
    for part, position, mutate in random.Random(0).sample(list(all_mutations(contents)), 150):
        root = etree.fromstring(contents[part])
        mutate(element := list(root.iter())[position])
        try:
            diff = documents.diff(accounts(), zipped(contents | {part: etree.tostring(root)}))
        except documents.UnreadableFile:
            continue
        assert diff.changes, (part, etree.tostring(element)[-300:])
        assert all(each.before != each.after for each in diff.changes)


def round_trips(corpus):
    for path in sorted(corpus.glob("*.xls[xm]")):
        with suppress(KeyError, ValueError, IndexError):  # openpyxl cannot read every workbook.
            yield path.read_bytes(), edited(path.read_bytes())


def edits_by_people(folder):
    """Yield every third pair, which is enough to judge a share of the changes."""
    for path in sorted(folder.glob("*-before.xlsx"))[::3]:
        yield path.read_bytes(), path.with_name(path.name.replace("before", "after")).read_bytes()


@pytest.mark.filterwarnings("ignore")
def test_hardly_any_change_in_real_workbooks_goes_unexplained(corpus, workbook_edits):
    kinds = Counter()
    for before, after in (*round_trips(corpus), *edits_by_people(workbook_edits)):
        kinds.update(each.kind for each in documents.diff(before, after).changes)
    assert kinds["other"] < kinds.total() / 100
