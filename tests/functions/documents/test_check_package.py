"""What `check` finds in any Office file, and how it takes files that are malformed."""

import hashlib
import random
from base64 import b64encode
from copy import deepcopy
from io import BytesIO
from xml.etree import ElementTree

import docx
import openpyxl
import pptx
import pytest
from lxml import etree

from checked import assert_one_problem, introduced, with_parts, zipped
from functions import documents
from functions.documents import UnreadableFile
from functions.documents.formats import kind_by_name
from office_files import contract, ledger, parts, rewritten, saved
from ontofn_demo import office

BODY, LINKS, TYPES = "word/document.xml", "word/_rels/document.xml.rels", "[Content_Types].xml"
HEADER = "word/header1.xml"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"


def test_a_name_that_is_in_the_zip_twice():
    entries = [*parts(contract()).items(), (HEADER.upper(), parts(contract())[HEADER])]
    problem, *_ = documents.check(zipped(entries))
    assert problem.severity == "damage"
    assert "two entries" in problem.message


@pytest.mark.parametrize(
    ("changes", "address", "words"),
    [
        ({HEADER: None}, "body", "refers to a part word/header1.xml"),
        ({HEADER: "<w:hdr>"}, "header", "is not valid XML"),
        ({HEADER: "<p/>"}, "header", "must start with <hdr>"),
        ({BODY: "<a>R&D</a>"}, f"part '{BODY}'", "is not valid XML"),
        ({BODY: None}, f"part '{BODY}'", "is missing"),
        ({BODY: "<a/>"}, "file", "does not lead to a proper"),
        ({"_rels/.rels": ""}, "part '_rels/.rels'", "is not valid XML"),
        ({LINKS: "<"}, f"part '{LINKS}'", "is not valid XML"),
        ({TYPES: None}, "file", "is missing"),
        ({"word/media/a.png": b"x"}, "part 'word/media/a.png'", "no content type"),
    ],
)
def test_missing_and_malformed_parts(changes, address, words):
    assert_one_problem(with_parts(contract(), changes), "damage", address, words)


def test_a_part_whose_bytes_are_corrupt():
    stored = with_parts(contract(), {})
    assert_one_problem(stored.replace(b"s terms", b"s worms"), "damage", "header", "unpacked")


def test_a_header_that_has_only_the_type_of_any_xml():
    file = rewritten(contract(), TYPES, {"/word/header1.xml": "/word/other.xml"})
    assert_one_problem(file, "damage", "header", "no content type")


def test_two_relationships_with_one_id():
    file = rewritten(contract(), LINKS, {'Id="rId2"': 'Id="rId1"'})
    assert_one_problem(file, "damage", "body", "have the id 'rId1'")


def test_xml_that_has_lost_its_namespace_declarations():
    body = ElementTree.tostring(ElementTree.fromstring(parts(contract())[BODY]))
    assert_one_problem(with_parts(contract(), {BODY: body}), "damage", "body", "mc:Ignorable")


def test_a_suffix_that_promises_macros():
    file = documents.Edited(ledger(), "ledger.xlsm", [])
    assert_one_problem(file, "warning", "file", "ends in .xlsx")


def test_damage_is_listed_before_warnings():
    file = rewritten(contract(), BODY, {"Signed": "{{ name }}", "<w:tr>": "<w:tr/><w:tr>"})
    assert [each.severity for each in documents.check(file)] == ["damage", "warning"]


@pytest.mark.parametrize(
    ("file", "words"),
    [
        (documents.Edited(b"%PDF-1.7", "terms.docx", []), "is a PDF"),
        (zipped([("a.txt", "a")]), "is a zip archive"),
        (documents.Edited(ledger(), "ledger.docx", []), "misnamed"),
    ],
    ids=["pdf", "zip", "misnamed"],
)
def test_what_is_no_office_file_raises(file, words):
    with pytest.raises(UnreadableFile, match=words):
        documents.check(file)


def signed_contract():
    """Return a document with a signature over its body and the relationship that leads there."""
    main = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    normal_form = (
        f'<Relationships xmlns="{PACKAGE}/relationships"><Relationship Id="rId1" Target="{BODY}" '
        f'TargetMode="Internal" Type="{main}"></Relationship></Relationships>'
    )
    transform = (
        f'<Transforms><Transform Algorithm="{PACKAGE}/RelationshipTransform">'
        '<RelationshipReference SourceId="rId1"/></Transform></Transforms>'
    )
    references = "".join(
        f'<Reference URI="/{part}?ContentType=a">{transforms}'
        '<DigestMethod Algorithm="http://www.w3.org/2001/04/xmlenc#sha256"/>'
        f"<DigestValue>{b64encode(hashlib.sha256(content).digest()).decode()}</DigestValue>"
        "</Reference>"
        for part, transforms, content in [
            (BODY, "", parts(contract())[BODY]),
            ("_rels/.rels", transform, normal_form.encode()),
        ]
    )
    signature = f"<Signature><Object><Manifest>{references}</Manifest></Object></Signature>"
    type = f"{PACKAGE}/relationships/digital-signature/signature"
    link = f'<Relationship Id="s" Type="{type}" Target="_xmlsignatures/sig1.xml"/></Relationships>'
    file = with_parts(contract(), {"_xmlsignatures/sig1.xml": signature})
    return rewritten(file, "_rels/.rels", {"</Relationships>": link})


def test_a_signature_breaks_only_when_what_it_covers_changes():
    signed = signed_contract()
    assert documents.check(signed) == []
    assert documents.check(rewritten(signed, HEADER, {"terms": "rules"})) == []
    assert_one_problem(rewritten(signed, BODY, {"Pay": "Owe"}), "warning", "file", BODY)
    repointed = rewritten(signed, "_rels/.rels", {'Target="word/': 'Target="/word/'})
    assert_one_problem(repointed, "warning", "file", "_rels/.rels")


def mutated(data, chance):
    """Return a file with one element or attribute of one part changed at random."""
    contents = parts(data)
    part = chance.choice(
        [x for x in contents if x.endswith((".xml", ".rels")) and "styles" not in x]
    )
    root = etree.fromstring(contents[part])
    node, other = chance.choices(list(root.iter("{*}*")), k=2)
    odd = chance.choice(["", "-1", "1.5", "9" * 5000, "\u00b2", "A0:2B", "{x}", "'!["])
    match chance.randrange(6):
        case 0 if node is not root:
            node.getparent().remove(node)
        case 1:
            node.append(deepcopy(other))
        case 2 if node.attrib:
            del node.attrib[chance.choice(node.keys())]
        case 3 | 4 if node.attrib:
            node.set(chance.choice(node.keys()), odd)
        case _:
            node.text = odd
    return with_parts(data, {part: etree.tostring(root)})


@pytest.mark.parametrize("build", [contract, ledger, office.deck])
def test_malformed_files_are_checked_in_full(build):
    original, chance = build(), random.Random(1)
    for _ in range(40):
        problems = documents.check(mutated(original, chance))
        assert not any("could not be checked" in each.message for each in problems)


def office_files_in(*folders):
    return [x for folder in folders for x in sorted(folder.iterdir()) if kind_by_name(x.name)]


@pytest.mark.slow
def test_no_real_file_has_damage(corpus, workbook_edits, word_revisions):
    damage = [
        (path.name, problem)
        for path in office_files_in(corpus, word_revisions)
        + sorted(workbook_edits.glob("*-before*"))
        for problem in documents.check(path.read_bytes())
        if problem.severity == "damage"
    ]
    assert damage == []


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_saving_a_real_file_with_a_library_can_only_lose_relationships(corpus):
    libraries = {
        ".docx": docx.Document,
        ".pptx": pptx.Presentation,
        ".xlsx": openpyxl.load_workbook,
    }
    for path in office_files_in(corpus):
        data = path.read_bytes()
        if path.suffix in libraries and b"purl.oclc.org" not in parts(data)["_rels/.rels"]:
            for problem in introduced(data, saved(libraries[path.suffix](BytesIO(data)))):
                assert "uses the relationship" in problem.message, path.name
