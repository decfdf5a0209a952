"""`merge` inside a Word paragraph, and among paragraphs."""

import pytest

from documents_by_hand import blocks, control, field, found, paragraph, run, table
from functions import documents
from office_files import rewritten
from word_merges import conflict_of, document, merges, wording
from word_saves import saved_by_word

FEE, TERM, LAW = "The fee is 100 euros.", "The term is 30 days.", "Dutch law applies."
ALL = f"{FEE} {TERM} {LAW}"
LONG = "The seller delivers the goods to the buyer within 30 days of the order."
BOLD, ITALIC = "<w:b/>", "<w:i/>"


def lines(text):
    return document(*text.split("|"))


@pytest.mark.parametrize(
    ("base", "one", "other", "merged"),
    [
        (ALL, ("100", "200"), ("30", "45"), f"The fee is 200 euros. The term is 45 days. {LAW}"),
        (ALL, ("euros", "yen"), ("The term", "It"), f"The fee is 100 yen. It is 30 days. {LAW}"),
        (ALL, (f"{FEE} ", ""), ("30", "45"), f"The term is 45 days. {LAW}"),
        (ALL, (f"{TERM} ", ""), (f" {LAW}", ""), f"{FEE} "),
        (
            ALL,
            (LAW, f"{LAW} No more."),
            ("applies", "holds"),
            f"{FEE} {TERM} Dutch law holds. No more.",
        ),
        (
            ALL,
            ("100", "200"),
            ("100 euros. The term is 30", "200 euros. The term is 9"),
            f"The fee is 200 euros. The term is 9 days. {LAW}",
        ),
        (ALL, (f"{FEE} ", f"{FEE}|"), ("Dutch", "Irish"), f"{FEE}|{TERM} Irish law applies."),
        (ALL, ("Dutch", "Irish"), (f"{FEE} ", f"{FEE}|"), f"{FEE}|{TERM} Irish law applies."),
        (f"{FEE}|{TERM}", ("|", " "), ("30", "45"), f"{FEE} The term is 45 days."),
        (f"{FEE}|{TERM}", ("30", "45"), ("|", " "), f"{FEE} The term is 45 days."),
        ("费用一百。期限三十天。", ("一", "二"), ("三", "四"), "费用二百。期限四十天。"),
    ],
)
def test_changes_to_different_sentences_both_survive(base, one, other, merged):
    versions = (base, base.replace(*one), base.replace(*other))
    for result in merges(*map(lines, versions)):
        assert wording(result) == merged.split("|")


def test_changes_far_apart_in_a_sentence_survive_with_a_note():
    versions = (LONG, LONG.replace("seller", "agent"), LONG.replace("30", "45"))
    result = documents.merge(*map(lines, versions))
    assert wording(result) == [LONG.replace("seller", "agent").replace("30", "45")]
    assert "Both versions changed one sentence in paragraph 1. Read it over." in result.notes


@pytest.mark.parametrize(
    ("base", "one", "other"),
    [
        (ALL, ("100", "200"), ("100", "300")),
        (ALL, ("30", "45"), ("days", "weeks")),
        (ALL, (f"{TERM} ", ""), ("30", "45")),
        (ALL, (LAW, f"{LAW} One."), (LAW, f"{LAW} Two.")),
        (f"{ALL} End.", (f"{FEE} ", ""), (f"{ALL} ", f"{TERM} {LAW} {FEE} ")),
        (FEE, (FEE, f"{FEE} Plus tax."), (FEE, LAW)),
        (LONG, ("delivers", "never delivers"), ("delivers", "delivers only")),
        (LONG, ("order", "invoice"), (LONG[:45], "Our agent collects all samples from us w")),
    ],
)
def test_changes_to_the_same_words_or_a_rewritten_sentence_conflict(base, one, other):
    ours, theirs = base.replace(*one), base.replace(*other)
    conflict = conflict_of(*map(lines, (base, ours, theirs)))
    assert conflict.address == "paragraph 1"
    assert conflict.ours == ours
    assert conflict.theirs == theirs


def text_with(file, name):
    return "".join(found(file, f"//w:r[w:rPr/w:{name}]/w:t/text()"))


def test_a_new_word_takes_the_format_that_the_other_side_gave_the_old_one():
    reworded, bold = lines(FEE.replace("100", "200")), document(paragraph(run(FEE, BOLD)))
    for result in (
        *merges(lines(FEE), reworded, bold),
        documents.merge(lines(FEE), bold, reworded),
    ):
        assert text_with(result, "b") == "The fee is 200 euros."


def test_a_new_sentence_does_not_take_the_format_of_the_one_word_beside_it():
    bold = document(paragraph(run("The", BOLD), FEE[3:]))
    assert text_with(documents.merge(lines(FEE), lines(f"{LAW} {FEE}"), bold), "b") == "The"


def test_text_that_one_side_put_in_a_table_is_not_deleted_by_both():
    in_a_table = document("A", table([FEE]), "B")
    assert "moved" in conflict_of(lines(f"A|{FEE}|B"), lines("A|B"), in_a_table).reason


def test_two_formats_of_the_same_words_are_combined():
    bold = document(paragraph(run("The fee", BOLD), " is 100 euros."))
    italic = document(
        paragraph('<w:pPr><w:jc w:val="center"/></w:pPr>', "The ", run(FEE[4:], ITALIC))
    )
    for result in merges(lines(FEE), bold, italic):
        assert text_with(result, "b") == "The fee"
        assert text_with(result, "i") == "fee is 100 euros."
        assert found(result, "//w:jc/@w:val") == ["center"]


def test_two_sizes_for_one_word_conflict():
    sizes = (document(paragraph(run(FEE, f'<w:sz w:val="{each}"/>'))) for each in (20, 40))
    assert conflict_of(lines(FEE), *sizes).address == "paragraph 1"


def test_a_format_on_just_the_words_that_were_deleted_conflicts():
    bold = document(paragraph(f"{FEE} ", run(TERM, BOLD)))
    assert "format" in conflict_of(lines(f"{FEE} {TERM}"), lines(FEE), bold).reason


def test_links_fields_and_controls_stay_whole():
    def version(link, name, town):
        return document(
            paragraph(
                f'<w:hyperlink w:anchor="_top">{run(link)}</w:hyperlink>',
                f'<w:fldSimple w:instr="TITLE">{run(". Terms. ")}</w:fldSimple>',
                control('<w:tag w:val="name"/>', name),
                " in ",
                control('<w:tag w:val="town"/>', town),
            )
        )

    sides = version("Start", "Ann", "[town]"), version("Top", "[name]", "Leeds")
    for result in merges(version("Top", "[name]", "[town]"), *sides):
        assert found(result, "string(//w:hyperlink)") == "Start"
        assert found(result, "string(//w:fldSimple[@w:instr = 'TITLE'])") == ". Terms. "
        assert ["".join(x.itertext("{*}t", with_tail=False)) for x in found(result, "//w:sdt")] == [
            "Ann",
            "Leeds",
        ]


def test_the_form_of_a_field_and_its_result_are_no_edit_of_a_deleted_paragraph():
    short = paragraph("Page ", f'<w:fldSimple w:instr=" PAGE ">{run("1")}</w:fldSimple>')
    saved = document(paragraph("Page ", field("PAGE", "2")), TERM.replace("30", "45"))
    result = documents.merge(document(short, TERM), lines(TERM), saved)
    assert wording(result) == ["The term is 45 days."]


def test_an_edit_in_a_text_box_survives_one_beside_it():
    def version(outside, *inside):
        box = f"<v:textbox><w:txbxContent>{blocks(*inside)}</w:txbxContent></v:textbox>"
        return document(paragraph(outside, f"<w:r><w:pict><v:shape>{box}</v:shape></w:pict></w:r>"))

    sides = version("Note well. ", "Fee 200", "Term 30"), version("Note. ", "Fee 100", "Term 45")
    for result in merges(version("Note. ", "Fee 100", "Term 30"), *sides):
        assert wording(result) == ["Note well. ", "Fee 200", "Term 45"]


@pytest.mark.parametrize(
    ("base", "one", "other", "merged"),
    [
        ("A|B|C", "A|New|B|C", "A|B", "A|New|B"),
        ("A|B|C", "A|C", "A|C|D", "A|C|D"),
        (
            "1. Fee|2. Law",
            "1. Aim|2. Fee|3. Law",
            "1. Fee paid|2. Law",
            "1. Aim|2. Fee paid|3. Law",
        ),
        (
            f"{FEE} {TERM}",
            f"{FEE} Pay it. {TERM}",
            f"{FEE} Our term is 30 days.",
            f"{FEE} Pay it. Our term is 30 days.",
        ),
        (
            "Pay us today. 30 days apply.",
            "Pay us later. 30 days apply.",
            "Pay us today. 45 days apply.",
            "Pay us later. 45 days apply.",
        ),
        ("A|B|C", "A|New|B|C", "A|New|B|C|D", "A|New|B|C|D"),
        (f"{FEE}|B|C", f"B|C|{FEE}", "The fee is 5 euros.|B|C", "B|C|The fee is 5 euros."),
        (f"{FEE}|B|C", "The fee is 5 euros.|B|C", f"B|C|{FEE}", "B|C|The fee is 5 euros."),
        ("A|Same|B|Same|C", "A|Same|B|Same too|C", "New|A|B|Same|C", "New|A|B|Same too|C"),
        ("A|Same|Same|B", "A|Same|Same too|B", "New|A|Same|Same|B", "New|A|Same|Same too|B"),
    ],
)
def test_paragraphs_that_come_go_and_move(base, one, other, merged):
    for result in merges(*map(lines, (base, one, other))):
        assert wording(result) == merged.split("|")


def test_different_paragraphs_added_at_one_place_are_both_kept_with_a_note():
    result = documents.merge(*map(lines, ("A|B", "A|Ours|B", "A|Theirs|B")))
    assert wording(result) == ["A", "Theirs", "Ours", "B"]
    assert "check their order" in result.notes[0]


@pytest.mark.parametrize(
    ("base", "one", "other"),
    [
        (f"A|{FEE}|B", "A|B", "A|The fee is 5 euros.|B"),
        ("A|B|C|D", "B|C|D|A", "B|C|D"),
        ("A|B", "A", "B"),
        ("A|B", f"A|{LONG}|B", f"A|{LONG.replace('30', '45')}|B"),
        ("A|Same|Same|B", "A|Same|B", "A|Same too|Same|B"),
        ("A|Same|B", "A|Same|Same|B", "A|Same too|B"),
        (f"A|{FEE}|B|C", "A|B|C|The fee is 500 euros.", "A|B|C"),
        (f"Hi. {FEE}|B|C.", f"Hi.|B|C. {FEE}", "Hi.|B|C."),
        (f"Hi. {FEE}|B.|C.", f"Hi.|B.|C. {FEE}", f"Hi.|B. {FEE}|C."),
        ("A|Same|B|C|D", "A|Same|D|B|C|Same", "A|Same too|B|C|D"),
        ("A|Same|B|Same", "A|Same", "A|Same too|B|Same"),
        ("A|Same|B|Same", "B|Same|A|Same", "A|Same|B|Same too"),
        (f"{LAW} Pay 1.|{LAW} Pay 2.", f"{LAW} Pay 3.", f"Irish law applies. Pay 1.|{LAW} Pay 2."),
    ],
)
def test_an_edit_whose_paragraph_is_gone_or_uncertain_conflicts(base, one, other):
    assert conflict_of(*map(lines, (base, one, other))).address.startswith("paragraph")


def test_an_edit_follows_a_copied_paragraph_only_if_its_id_stayed():
    def with_ids(*ids):
        first, last = (f'<w:p w14:paraId="0000000{x}">{run(FEE)}</w:p>' for x in ids)
        return "A", first, "B", last

    base, edited = document(*with_ids(1, 2)[:3]), lines("A|The fee is 5 euros.|B")
    result = documents.merge(base, edited, document(*with_ids(1, 2)))
    assert wording(result) == ["A", "The fee is 5 euros.", "B", FEE]
    assert conflict_of(base, edited, document(*with_ids(2, 1))).address == "paragraph 2"


def test_both_sides_may_retype_a_paragraph_that_had_formats_and_a_link():
    link = f'<w:hyperlink w:anchor="terms">{run("these terms")}</w:hyperlink>'
    opening = "Late fees of 100 euros a month are due from the buyer on every open invoice. "
    base = document(paragraph(run(opening, "<w:b/>"), "See ", link))
    one, other = f"{opening}See these rules", f"{opening}See these terms".replace("100", "5")
    for result in merges(base, document(one), document(other)):
        assert wording(result) == [one.replace("100", "5")]


def test_a_paragraph_that_word_only_saved_can_be_deleted():
    proofed = paragraph(run("The fee is ", '<w:lang w:val="en-GB"/>'), "100 euros.")
    theirs = saved_by_word(document(proofed, "The term is 45 days."))
    result = documents.merge(lines(f"{FEE}|{TERM}"), lines(TERM), theirs)
    assert wording(result) == ["The term is 45 days."]


def test_the_formats_that_libreoffice_spells_out_are_no_edit_of_a_deleted_paragraph():
    def from_libreoffice(format):
        properties = '<w:pPr><w:widowControl/><w:jc w:val="left"/></w:pPr>'
        file = document(f"<w:p>{properties}{run(FEE, format)}</w:p>", "The term is 45 days.")
        return rewritten(file, "docProps/app.xml", {"Microsoft Macintosh Word": "LibreOffice/7.4"})

    base, theirs = (
        lines(f"{FEE}|{TERM}"),
        from_libreoffice('<w:b w:val="false"/><w:sz w:val="22"/>'),
    )
    for sides in ((lines(TERM), theirs), (theirs, lines(TERM))):
        assert wording(documents.merge(base, *sides)) == ["The term is 45 days."]
    assert conflict_of(base, lines(TERM), from_libreoffice("<w:b/>")).address == "paragraph 1"


def test_every_conflict_is_listed():
    versions = (f"{FEE}|B|{TERM}".replace("0 ", f"{each} ") for each in "012")
    with pytest.raises(documents.MergeConflict) as raised:
        documents.merge(*map(lines, versions))
    assert [each.address for each in raised.value.conflicts] == ["paragraph 1", "paragraph 3"]
