"""Cross-references, captions and tables of contents follow an edit."""

from copy import deepcopy

import docx
import pytest

import validator
from checked import introduced
from clauses import bookmarked, clause, contents, contract_of, lines, styled, supply_contract
from documents_by_hand import XMLNS, add_part, document_of, field, found, paragraph, texts
from functions import documents
from functions.documents import delete, insert_paragraphs, update_references
from functions.documents.editing.notes import noteworthy
from office_files import parts, rewritten
from rich_files import edited_document

MAIN = "word/document.xml"


def with_audit(**options):
    """Add a second clause to the supply contract."""
    new = ["Audit", "We may look at the books."]
    return insert_paragraphs(supply_contract(), new, before="paragraph 7", **options)


def said(edited):
    return " ".join(edited.notes)


def renumbered(*content, last=()):
    """Add a first clause to a contract whose clause 1.1 has this content, and return the file."""
    file = contract_of(
        clause(1, "Goods"),
        clause(2, *content),
        clause(1, bookmarked("Fees", "Fees")),
        clause(2, "You pay:"),
        clause(3, bookmarked("Tax", "tax.")),
        *last,
    )
    return insert_paragraphs(file, "Parties", before="paragraph 1")


def caption(number, title):
    label = bookmarked(f"_Ref{number}", "Figure ", field("SEQ Figure \\* ARABIC", str(number)))
    return styled("Caption", bookmarked(f"_Toc{number}", label, f": {title}"))


def test_a_new_clause_gets_an_entry_and_references_follow():
    edited = with_audit()
    assert texts(edited)[:4] == ["1.\tGoods\t1", "2.\tAudit\t1", "3.\tFees\t1", "4.\tTerm\t1"]
    assert "1.1 Tea is paid for under clause 3.1." in lines(edited)
    assert "4.1 See Fees and 3.1(b)" in lines(edited)
    assert "4.2 Clause 4.1 survives, as does section 2 of the Sale of Goods Act." in lines(edited)
    (anchor,) = found(edited, "//w:p[2]/w:hyperlink/@w:anchor")
    assert found(edited, f"//w:p[w:bookmarkStart/@w:name='{anchor}']//w:t/text()") == ["Audit"]
    assert documents.check(edited) == []
    assert introduced(supply_contract(), edited) == []


def test_page_numbers_are_flagged():
    edited = with_audit()
    flagged = found(edited, "//w:r[w:fldChar/@w:dirty]/following-sibling::w:r[1]/*/text()")
    assert [each.split()[0] for each in flagged] == ["TOC", "PAGEREF"]
    assert "only Word can work them out" in said(edited)


def test_a_first_and_a_last_entry_are_inside_the_field():
    file = delete(supply_contract(), "paragraph 4")
    edited = insert_paragraphs(file, "Parties", before="paragraph 4")
    edited = insert_paragraphs(edited, "Law", style="Heading 1")
    assert texts(edited)[0] == "1.\tParties\t1"
    assert texts(edited)[4] == "5.\tLaw\t1"
    assert found(edited, "//w:body/w:p[1]/w:r/w:fldChar/@w:fldCharType") == ["begin", "separate"]
    assert found(edited, "//w:body/w:p[5]/w:r/w:fldChar/@w:fldCharType") == ["end"]


def test_a_deleted_clause_leaves_the_contents_and_its_references_say_so():
    edited = delete(supply_contract(), "paragraph 7 to 10")
    assert texts(edited)[:3] == ["1.\tGoods\t1", "2.\tTerm\t1", ""]
    assert "1.1 Tea is paid for under clause [2.1 deleted]." in lines(edited)
    assert "2.1 See [Fees deleted] and [2.1(b) deleted]" in lines(edited)
    assert "'2.1' at paragraph 5" in said(edited)
    assert documents.check(edited) == []


def test_the_contents_outlast_their_last_heading():
    emptied = delete(supply_contract(), "paragraph 5 to 13")
    assert texts(emptied) == ["No table of contents entries found.", ""]
    refilled = insert_paragraphs(emptied, ["Scope", "Law"], style="Heading 1")
    assert texts(refilled)[:3] == ["Scope\t1", "Law\t1", ""]
    assert found(refilled, "//w:body/w:p[1]/w:r/w:instrText/text()")[0].startswith("TOC")
    assert documents.check(refilled) == []


def test_the_number_of_an_entry_is_not_taken_for_a_typed_one():
    assert "typed by hand" not in said(delete(supply_contract(), "paragraph 1 to 4"))


def test_a_bookmark_over_two_clauses_does_not_come_to_mean_the_second():
    both = bookmarked("Both", clause(1, "Goods"), clause(1, "Fees"))
    file = contract_of(both, paragraph("See ", field("REF Both \\r", "1")))
    assert texts(delete(file, "paragraph 1")) == ["Fees", "See [1 deleted]"]


def test_each_replacement_of_a_chain_reaches_what_quotes_its_text():
    file = contract_of(paragraph(bookmarked("Name", "Acme Ltd")), paragraph(field("REF Name", "")))
    edited = documents.replace(documents.replace(file, {"Ltd": "plc"}), {"Acme plc": "Bolt"})
    assert texts(edited) == ["Bolt", "Bolt"]


def test_a_new_title_reaches_the_contents_and_references():
    edited = documents.set_text(supply_contract(), {"paragraph 7": "Fees and tax"})
    assert texts(edited)[1] == "2.\tFees and tax\t1"
    assert "3.1 See Fees and tax and 2.1(b)" in lines(edited)


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("REF Fees \\r \\h", "2", "3"),
        ("REF Fees \\r \\h \\* MERGEFORMAT", "\u200e2", "3"),
        ("ref tax \\w", "2.1(a)", "3.1(a)"),
        ("REF Tax \\n", "(a)", "(a)"),
        ("REF Tax \\r \\t", "2.1(a)", "3.1(a)"),
        ("REF Fees \\r \\p", "2 below", "3 below"),
        ("REF Fees \\r \\p", "2 unten", "3 unten"),
    ],
)
def test_switches(code, old, new):
    assert texts(renumbered(field(code, old)))[2] == new


def test_a_relative_number_gains_its_context_when_the_clauses_part():
    file = contract_of(
        clause(1, "Fees"),
        clause(2, "You pay:"),
        clause(3, bookmarked("Tax", "tax;")),
        clause(3, "interest on ", field("REF Tax \\r", "(a)")),
    )
    edited = insert_paragraphs(file, "You also pay:", before="paragraph 4", style="paragraph 2")
    assert lines(edited)[-1] == "(a) interest on 1.1(a)"


def test_a_result_that_was_wrong_already_is_named_and_left():
    edited = renumbered(field("REF Fees \\r", "9"))
    assert texts(edited)[2] == "9"
    assert "'9' (should be '3') at paragraph 3" in said(edited)
    assert texts(update_references(edited))[2] == "3"


def test_an_edit_that_moves_nothing_touches_nothing_else():
    stale = rewritten(supply_contract(), MAIN, {">2.1<": ">9.9<"})
    edited = insert_paragraphs(stale, "Signed", style="Normal")
    [change] = documents.diff(stale, edited).changes
    assert (change.address, change.before, change.after) == ("paragraph 14", None, "Signed")


def test_captions_their_references_and_the_table_of_figures():
    entries = [("_Toc1", "Figure 1: Tea"), ("_Toc2", "Figure 2: Malt")]
    file = contract_of(
        contents('TOC \\h \\c "Figure"', *entries),
        caption(1, "Tea"),
        caption(2, "Malt"),
        paragraph(field("REF _Ref2 \\h", "Figure 2"), " differs. See figure 2."),
    )
    assert texts(delete(file, "paragraph 4")) == [
        "Figure 1: Malt\t1",
        "",
        "Figure 1: Malt",
        "Figure 1 differs. See figure 1.",
    ]


def test_a_reference_to_a_footnote():
    document = docx.Document()
    notes = "".join(f'<w:footnote w:id="{id}">{paragraph("Note")}</w:footnote>' for id in (1, 2))
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    xml = f"<w:footnotes {XMLNS}>{notes}</w:footnotes>"
    add_part(document.part, "/word/footnotes.xml", kind, "footnotes", xml)
    one, two = (f'<w:r><w:footnoteReference w:id="{id}"/></w:r>' for id in (1, 2))
    blocks = paragraph(one), paragraph(bookmarked("N", two), "See ", field("NOTEREF N \\h", "2"))
    assert texts(delete(document_of(*blocks, start=document), "paragraph 1")) == ["See 1"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("See Clause 2.", "See Clause 3."),
        ("Clauses 1, 2 and 2.1(a) apply", "Clauses 2, 3 and 3.1(a) apply"),
        ("In sections 1 to 2 of this Agreement", "In sections 2 to 3 of this Agreement"),
        ("Under sub-clause 2.1 (a)(ii) (Tax)", "Under sub-clause 3.1(a)(ii) (Tax)"),
        ("Clause 2 (Fees) and Regulation 2 apply", "Clause 3 (Fees) and Regulation 2 apply"),
        ("As in clause 2, 1 day later", "As in clause 3, 1 day later"),
        ("Clauses 1-2, cl. 2 and clause 1 or 2.", "Clauses 2-3, cl. 3 and clause 2 or 3."),
        ("Subject to Section 2.1, (a) you pay", "Subject to Section 3.1, (a) you pay"),
        ("Pay the Seller. Clause 2 applies", "Pay the Seller. Clause 3 applies"),
        ("Pay under clause 2 to the Seller", "Pay under clause 3 to the Seller"),
        ("SAVE AS IN SECTION 2, NO WARRANTY", "SAVE AS IN SECTION 3, NO WARRANTY"),
        ("Section 2.1 and Section 2 of the Tax Act", "Section 3.1 and Section 2 of the Tax Act"),
        ("See section 2 of the Companies Act 2006", None),
        ("See Companies Act 2006 section 2, Cal. Civ. Code § 2 and § 2-207", None),
        ("See Article 2 GDPR, page 2, clause 20 and clause 2.10", None),
    ],
)
def test_typed_references(old, new):
    edited = renumbered(old)
    assert texts(edited)[2] == (new or old)
    assert "were left" not in said(edited)


@pytest.mark.parametrize(
    "text",
    [
        *("See clause 2 of the Lease", "See paragraph 2 of Schedule 1", "See ISO Section 2"),
        *("Clause 2 and clause 7 of the Lease", "Under the Lease, clause 2 applies"),
        *("See Article 2, paragraph 7 of the Directive", "See paragraph 2 in the letter"),
        *("See paragraph 2 of this Schedule", "Clause 2 is hereby deleted", "Step 2 is next"),
        *("Strike out “see clause 2”", "See clause 2 (Goods)"),
    ],
)
def test_a_typed_reference_that_may_mean_something_else_is_only_named(text):
    edited = renumbered(text)
    assert texts(edited)[2] == text
    assert "2 (is now 3) at paragraph 3" in said(edited)


def test_a_noun_that_mostly_means_another_document_is_not_followed():
    edited = renumbered("In clause 2, add tea.", last=["Clause 9 of the Lease ends."])
    assert texts(edited)[2] == "In clause 2, add tea."
    assert "clause 2 (is now 3) at paragraph 3" in said(edited)


def test_a_schedule_that_is_longer_than_the_contract_does_not_take_its_references():
    items = [styled("ListNumber", each) for each in ("A", "B", "See clause 2", "D")]
    file = contract_of(clause(1, "Goods"), clause(1, "Fees"), *items)
    assert "See clause 2" in texts(insert_paragraphs(file, "New", before="paragraph 3"))


def test_a_range_that_takes_in_a_new_clause_is_named():
    file = contract_of(clause(1, "Goods"), clause(1, "Fees"), "Clauses 1 to 2 survive.")
    edited = insert_paragraphs(file, "Audit", before="paragraph 2")
    assert "clause 2 (is now 3, so its range takes in a new clause)" in said(edited)


def test_a_plan_warns_of_a_reference_that_was_renumbered_again_by_hand():
    twice = documents.replace(with_audit(), {"Clause 4.1": "Clause 5.1"})
    (problem,) = introduced(supply_contract(), twice)
    assert "referred to clause 3.1 (is now 4.1), and now says 5.1" in problem.message


@pytest.mark.parametrize("track", [False, True])
def test_the_diff_of_a_first_clause_has_only_its_words_and_numbers(track):
    deleted = delete(supply_contract(), "paragraph 5 to 6", track=track)
    added = insert_paragraphs(supply_contract(), "Parties", before="paragraph 5", track=track)
    for diff in (documents.diff(supply_contract(), each) for each in (deleted, added)):
        assert {each.kind for each in diff.changes} == {"text"}
        assert diff.losses == []
        assert diff.warnings == []


def test_the_diff_shows_an_entry_that_was_left_outside_the_contents():
    def move_opening(document):
        first, second = document.paragraphs[:2]
        second._p[1:1] = [each._r for each in first.runs]

    diff = documents.diff(supply_contract(), edited_document(supply_contract(), move_opening))
    assert "field 'TOC" in str(diff)


def test_a_tag_in_the_code_of_a_simple_field_is_filled():
    link = '<w:fldSimple w:instr="HYPERLINK &quot;{{ url }}&quot;"/>'
    filled = documents.fill(document_of(paragraph(link)), {"url": "mailto:ann@example.com"})
    assert found(filled, "//@w:instr") == ['HYPERLINK "mailto:ann@example.com"']


def test_numbers_that_have_words_in_them():
    file = contract_of(
        clause(1, "Goods"),
        clause(1, "Fees"),
        clause(2, bookmarked("Pay", "You pay:")),
        clause(3, "as in Article 2, Section 2.1(a) and ", field("REF Pay \\w \\t", "2.1")),
    )
    patterns = {'"%1."': '"Article %1"', '"%1.%2"': '"Section %1.%2"'}
    edited = delete(rewritten(file, "word/numbering.xml", patterns), "paragraph 1")
    assert texts(edited)[-1] == "as in Article 1, Section 1.1(a) and 1.1"


def test_a_typed_number_that_two_lists_have():
    schedule = [styled("ListNumber", each) for each in ("One", "See paragraph 2")]
    edited = renumbered("See clause 2", last=schedule)
    assert texts(edited)[2] == "See clause 3"
    assert texts(edited)[-1] == "See paragraph 2"
    assert "paragraph 2 (is now 3) at paragraph 8" in said(edited)


def test_a_typed_reference_to_a_sibling_or_a_deleted_clause():
    items = [clause(3, each) for each in ("tea;", "malt;", "as in paragraphs (a) and (b)")]
    edited = delete(contract_of(clause(1, "Goods"), clause(2, "We sell:"), *items), "paragraph 3")
    assert texts(edited)[-1] == "as in paragraphs [(a) deleted] and (a)"


def test_a_redline_of_a_helpers_edit_does_not_follow_a_reference_twice():
    file = contract_of(*(clause(1, x) for x in ("A", "B", "C")), "See clause 2 and clauses 3, 1.")
    edited = delete(file, "paragraph 2")
    redlined = documents.redline(file, edited.data)
    assert lines(documents.accept(redlined))[-1] == "See clause [2 deleted] and clauses 2, 1."
    assert redlined.notes == []


def test_the_diff_and_the_notes_of_a_tracked_edit_follow_the_entries():
    assert "'2.\\tFees\\t1' -> '3.\\tFees\\t1'" in str(
        documents.diff(supply_contract(), with_audit())
    )
    tracked = with_audit(track=True)
    assert found(tracked, "//w:body/w:p[3]//w:delText/text()") == ["2"]
    assert "clause 3.1 (is now 4.1) at paragraph 16" in said(tracked)


def test_one_of_several_equal_clauses_is_told_from_the_others():
    file = contract_of(*[clause(1, "Reserved")] * 3, "See clauses 1, 2 and 3.")
    assert texts(delete(file, "paragraph 1"))[-1] == "See clauses [1 deleted], 1 and 2."


def test_a_template_that_leaves_a_clause_out_has_its_fields_follow():
    optional = "{% if audit %}", clause(1, "Audit"), "{% endif %}"
    last = paragraph("See ", field("REF Fees \\r", "2"), " and clause 2")
    template = contract_of(*optional, clause(1, bookmarked("Fees", "Fees")), last)
    filled = documents.fill(template, {"audit": False})
    assert texts(filled) == ["Fees", "See 1 and clause 2"]
    assert "clause 2 (is now 1)" in said(filled)


def test_a_reference_in_new_text_is_left_and_named():
    edited = insert_paragraphs(supply_contract(), "See clause 2.1.", before="paragraph 8")
    assert "2.1 See clause 2.1." in lines(edited)
    assert any("The new text has references" in each for each in edited.notes)
    assert not any("The new text" in each for each in noteworthy(edited.notes))


@pytest.mark.parametrize(
    "edit",
    [
        with_audit,
        lambda **options: delete(supply_contract(), "paragraph 7 to 10", **options),
        lambda **options: delete(supply_contract(), "paragraph 5 to 6", **options),
        lambda **options: insert_paragraphs(
            supply_contract(), "A", before="paragraph 5", **options
        ),
    ],
)
def test_a_tracked_edit_tracks_the_updates_too(edit):
    tracked = edit(track=True)
    assert documents.diff(supply_contract(), documents.reject(tracked)).changes == []
    assert lines(documents.accept(tracked)) == lines(edit())
    assert introduced(supply_contract(), tracked) == []


def test_accepting_someones_deletion_names_what_is_stale_and_the_call_that_mends_it():
    mark = 'w:id="900" w:author="Ann"'
    struck = f"<w:del {mark}><w:r><w:delText>Goods</w:delText></w:r></w:del>"
    file = contract_of(
        contents("TOC \\o \\h", ("_Toc1", "1.", "Goods"), ("_Toc2", "2.", "Fees")),
        clause(1, bookmarked("_Toc1", struck), properties=f"<w:rPr><w:del {mark}/></w:rPr>"),
        clause(1, bookmarked("_Toc2", "Fees")),
        paragraph(field("REF _Toc2 \\r", "2"), ", also called clause 2"),
    )
    accepted = documents.accept(file)
    assert texts(accepted)[-1] == "2, also called clause 2"
    assert "REF _Toc2 shows '2', and should show '1'" in said(accepted)
    assert "clause 2 (is now 1)" in said(accepted)
    assert "update_references(result, before=reject(file))" in said(accepted)
    mended = update_references(accepted, before=documents.reject(file))
    assert texts(mended) == ["1.\tFees\t1", "", "Fees", "1, also called clause 1"]
    assert texts(documents.reject(file))[-1] == "2, also called clause 2"


def by_python_docx(document):
    goods, fees, term = (document.paragraphs[index] for index in (4, 6, 10))
    fees._p.addprevious(deepcopy(goods._p))
    document.paragraphs[6].text = "Audit"
    term.text = "Duration"


def test_an_edit_by_python_docx_is_warned_of_and_can_be_mended():
    original = supply_contract()
    edited = edited_document(original, by_python_docx)
    messages = " ".join(each.message for each in introduced(original, edited))
    assert "REF _RefPay shows '2.1', and should show '3.1'. Call update_references" in messages
    assert "The contents say '2. Fees' for the heading '3. Fees'" in messages
    assert "The contents have no entry for 'Audit'" in messages
    assert "still refers to clause 3.1 (is now 4.1)" in messages
    mended = update_references(edited, before=original)
    assert introduced(original, mended) == []
    assert texts(mended)[1:4] == ["2.\tAudit\t1", "3.\tFees\t1", "4.\tDuration\t1"]
    assert lines(documents.accept(documents.redline(original, mended))) == lines(mended)


def test_an_accepted_redline_is_the_edited_version_even_if_its_contents_are_stale():
    edited = edited_document(supply_contract(), by_python_docx)
    accepted = documents.accept(documents.redline(supply_contract(), edited))
    assert lines(accepted) == lines(edited)


def test_the_contents_follow_a_move():
    def move(document):
        document.element.body.sectPr.addprevious(document.paragraphs[4]._p)

    mended = update_references(edited_document(supply_contract(), move))
    assert [each.split("\t")[1] for each in texts(mended)[:3]] == ["Fees", "Term", "Goods"]


def test_a_level_that_the_contents_did_not_have_is_valid():
    file = rewritten(supply_contract(), MAIN, {"1-1": "1-2"})
    edited = insert_paragraphs(file, "Tea", after="paragraph 6", style="Heading 2")
    edited = delete(edited, "paragraph 9 to 12", track=True)
    assert found(edited, "//w:p[.//w:t='Tea']//w:pStyle/@w:val") == ["TOC2", "Heading2"]
    assert b'"toc 2"' in parts(edited.data)["word/styles.xml"]
    assert validator.new_errors(file, edited) == []
