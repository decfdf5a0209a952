"""Merging decks: the list of slides, and what belongs to the deck as a whole."""

from io import BytesIO

import pptx
import pytest
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

import validator
from deck_edits import remove
from deck_views import view_of
from decks import deck_of, parts_in, png, presentation_in, slides_in, with_sections
from functions import documents
from merged_decks import assert_both_survive, conflicts, edit, merged, small_briefing, titles
from office_files import parts, rewritten, saved
from powerpoint import saved_by_powerpoint

BASE = small_briefing()  # Aims, Sales, Risks and Costs
TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def retitled(data, number, title):
    return documents.set_text(data, {f"slide {number}, shape 'Title 1'": title})


def added(data, title, to=None, notes=None):
    return documents.add_slide(data, "Title Only", {"title": title}, to=to, notes=notes)


def test_both_sides_edit_add_move_and_delete_slides():
    ours = documents.delete_slide(retitled(BASE, 4, "Prices"), 2)
    ours = added(ours, "Ours", to=2, notes="Our notes")
    theirs = added(documents.move_slide(BASE, 4, 1), "Theirs", notes="Their notes")
    result = merged(BASE, ours, theirs)
    assert titles(result) == ["Prices", "Aims", "Ours", "Risks", "Theirs"]
    notes = [each["notes"] for each in view_of(result)["slides"]]
    assert notes == ["", "Pause here", "Our notes", "", "Their notes"]
    assert not parts_in(result, "charts")
    assert not validator.new_errors(BASE, result)


def test_slides_that_got_one_id_stay_two():
    result = merged(BASE, added(BASE, "Ours"), added(BASE, "Theirs"))
    assert titles(result)[4:] == ["Theirs", "Ours"]
    assert len({each.slide_id for each in slides_in(result)}) == 6
    assert "check their order" in result.notes[0]


def test_like_slides_that_got_one_id_stay_two_and_can_be_undone():
    base = in_sections(BASE, All=[256, 257, 258, 259])
    ours, theirs = (retitled(documents.copy_slide(base, 1), 2, x) for x in ("Ours", "Theirs"))
    result = merged(base, ours, theirs)
    assert titles(result)[:3] == ["Aims", "Theirs", "Ours"]
    assert view_of(result)["sections"] == [("All", [1, 2, 3, 4, 5, 6])]
    assert view_of(documents.merge(ours, base, result)) == view_of(theirs)


def test_a_slide_that_both_added_is_there_once():
    ours = retitled(added(BASE, "Plan"), 1, "Goals")
    assert titles(merged(BASE, ours, added(BASE, "Plan"))) == [
        *("Goals", "Sales", "Risks", "Costs", "Plan")
    ]


def test_an_edit_of_a_deleted_slide_conflicts():
    (conflict,) = conflicts(BASE, documents.delete_slide(BASE, 4), retitled(BASE, 4, "Prices"))
    assert conflict.address == "slide 4"
    assert conflict.ours is None
    assert "Prices" in conflict.theirs


def test_an_edit_of_a_deleted_slides_notes_conflicts():
    theirs = documents.set_text(BASE, {"slide 2, notes": "Mention tea"})
    assert conflicts(BASE, documents.delete_slide(BASE, 2), theirs)[0].address == "slide 2"


def test_two_moves_of_one_slide_conflict():
    base = added(added(BASE, "Five"), "Six")
    ours, theirs = (documents.move_slide(base, 1, to) for to in (4, 6))
    assert conflicts(base, ours, theirs)[0].reason == "both moved it, to different places"


def test_an_edit_goes_to_the_original_and_not_to_its_copy():
    theirs = retitled(documents.copy_slide(BASE, 1, to=1), 2, "Goals")
    ours = documents.replace(BASE, {"prices": "costs"})
    for result in (merged(BASE, ours, theirs), merged(BASE, theirs, ours)):
        texts = {x.shapes.title.text: x.placeholders[1].text for x in list(slides_in(result))[:2]}
        assert texts == {"Goals": "Grow abroad\nHold costs", "Aims": "Grow abroad\nHold prices"}


def test_copies_that_were_numbered_anew_are_not_guessed_between():
    theirs = rewritten(
        documents.copy_slide(BASE, 4).data, "docProps/app.xml", {"TitlesOfParts": "HLinks"}
    )
    with pytest.raises(documents.MergeConflict, match="copies of it that cannot be told apart"):
        documents.merge(BASE, retitled(BASE, 4, "Prices"), theirs)


def link_to(number):
    def change(slides):
        slides[3].shapes.title.click_action.target_slide = slides[number - 1]

    return change


def test_a_link_follows_its_slide():
    result = merged(BASE, edit(BASE, link_to(2)), documents.move_slide(BASE, 2, 3))
    assert slides_in(result)[3].shapes.title.click_action.target_slide.shapes.title.text == "Sales"


def test_a_link_to_a_deleted_slide_conflicts():
    assert conflicts(BASE, documents.delete_slide(BASE, 2), edit(BASE, link_to(2)))


def test_both_sides_write_the_first_notes_of_a_deck():
    base = saved(deck_of("One", "Two"))
    ours = documents.set_text(base, {"slide 1, notes": "Ours"})
    theirs = edit(base, lambda x: setattr(x[1].notes_slide.notes_text_frame, "text", "Theirs"))
    result = merged(base, ours, theirs)
    assert [each["notes"] for each in view_of(result)["slides"]] == ["Ours", "Theirs"]
    assert len(parts_in(result, "notesMasters")) == 1


def test_notes_fill_an_empty_page_that_the_other_side_made():
    ours = documents.set_text(BASE, {"slide 2, notes": "Ours"})
    theirs = edit(retitled(BASE, 2, "Turnover"), lambda slides: slides[1].notes_slide)
    assert view_of(merged(BASE, ours, theirs))["slides"][1]["notes"] == "Ours"


def test_different_new_notes_of_one_slide_conflict():
    ours, theirs = (documents.set_text(BASE, {"slide 2, notes": x}) for x in ("Ours", "Theirs"))
    (conflict,) = conflicts(BASE, ours, theirs)
    assert (conflict.ours, conflict.theirs) == ("Ours", "Theirs")


def in_sections(data, **sections):
    return saved(with_sections(pptx.Presentation(BytesIO(data)), **sections))


def test_slides_keep_their_sections():
    base = in_sections(BASE, Start=[256, 257], End=[258, 259])
    ours = added(documents.delete_slide(base, 2), "Ours")
    theirs = rewritten(added(base, "Theirs", to=2).data, "ppt/presentation.xml", {"End": "Rest"})
    result = merged(base, ours, theirs)
    assert titles(result) == ["Aims", "Theirs", "Risks", "Costs", "Ours"]
    assert view_of(result)["sections"] == [("Start", [1, 2]), ("Rest", [3, 4, 5])]


def test_a_new_slide_joins_the_other_sides_new_sections():
    one, other = added(BASE, "New", to=4), in_sections(BASE, Start=[256, 257], End=[258, 259])
    for result in (merged(BASE, one, other), merged(BASE, other, one)):
        assert view_of(result)["sections"] == [("Start", [1, 2]), ("End", [3, 4, 5])]


def add_show(name, *numbers):
    def change(slides):
        entries = "".join(f'<p:sld r:id="{slides._sldIdLst[x - 1].rId}"/>' for x in numbers)
        show = f'<p:custShow name="{name}" id="0"><p:sldLst>{entries}</p:sldLst></p:custShow>'
        shows = parse_xml(f"<p:custShowLst {nsdecls('p', 'r')}>{show}</p:custShowLst>")
        slides.parent.element.find("{*}notesSz").addnext(shows)

    return change


def test_custom_shows_that_got_one_id_stay_two():
    result = merged(BASE, edit(BASE, add_show("Ours", 2, 3)), edit(BASE, add_show("Theirs", 4)))
    assert sorted(view_of(result)["shows"]) == [("Ours", [2, 3]), ("Theirs", [4])]
    assert len({x.get("id") for x in presentation_in(result).element.iter("{*}custShow")}) == 2


def add_comment(author, number, text):
    def add_part(owner, name, kind, xml):
        content_type = f"application/vnd.openxmlformats-officedocument.presentationml.{kind}+xml"
        part = Part(PackURI(name), content_type, owner.package, xml.encode())
        owner.relate_to(part, f"{TYPES}/{kind}")

    def change(slides):
        person = f'<p:cmAuthor id="0" name="{author}" initials="X" lastIdx="1" clrIdx="0"/>'
        authors = f"<p:cmAuthorLst {nsdecls('p')}>{person}</p:cmAuthorLst>"
        comment = (
            f'<p:cmLst {nsdecls("p")}><p:cm authorId="0" dt="2026-01-05T10:00:00" idx="1">'
            f'<p:pos x="1" y="1"/><p:text>{text}</p:text></p:cm></p:cmLst>'
        )
        add_part(slides.part, "/ppt/commentAuthors.xml", "commentAuthors", authors)
        add_part(slides[number - 1].part, "/ppt/comments/comment1.xml", "comments", comment)

    return change


@pytest.mark.parametrize(("author", "number"), [("Legal", 1), ("Finance", 2)])
def test_comments_keep_their_authors(author, number):
    ours, theirs = add_comment("Legal", 1, "Ours"), add_comment(author, number, "Theirs")
    result = merged(BASE, edit(BASE, ours), edit(BASE, theirs))
    found = documents.comments(result)
    assert {(x.author, x.address, x.text) for x in found} == {
        ("Legal", "slide 1", "Ours"),
        (author, f"slide {number}", "Theirs"),
    }
    assert len({each.id for each in found}) == 2


def test_a_master_a_layout_and_the_size_merge_with_slides():
    def redesign(slides):
        slides.parent.slide_width += 12_700
        slides.parent.slide_master.shapes[0].left = 1
        slides[0].slide_layout.shapes[0].text_frame.text = "Say it"

    def add(slides):
        slides.add_slide(slides[0].slide_layout).shapes.title.text = "New"
        slides.parent.slide_master.shapes[1].top = 2

    assert_both_survive(BASE, redesign, add)


def test_different_colours_of_the_theme_merge():
    ours = rewritten(BASE, "ppt/theme/theme1.xml", {"4F81BD": "111111"})
    theirs = rewritten(BASE, "ppt/theme/theme1.xml", {"C0504D": "222222"})
    theme = parts(merged(BASE, ours, theirs).data)["ppt/theme/theme1.xml"]
    assert b"111111" in theme
    assert b"222222" in theme


@pytest.mark.parametrize(("layout", "count"), [(0, 3), (3, 4)])
def test_both_sides_bring_slides_with_their_layouts(layout, count):
    ours = documents.copy_slide(BASE, 1, source=saved(deck_of("Ours", layout=0)))
    theirs = documents.copy_slide(BASE, 1, source=saved(deck_of("Theirs", layout=layout)))
    result = merged(BASE, ours, theirs)
    assert [each["layout"] for each in view_of(result)["slides"][4:]] == [
        view_of(each)["slides"][4]["layout"] for each in (theirs, ours)
    ]
    assert len(parts_in(result, "slideLayouts")) == count


def test_both_sides_bring_a_master():
    def bring(title, colour):
        other = saved(deck_of(title, layout=0))
        other = rewritten(other, "ppt/theme/theme1.xml", {"4F81BD": colour})
        return documents.copy_slide(BASE, 1, source=other)

    result = merged(BASE, bring("Ours", "111111"), bring("Theirs", "222222"))
    masters = [each.slide_layout.slide_master.part for each in slides_in(result)]
    assert b"222222" in masters[4].part_related_by(f"{TYPES}/theme").blob
    assert b"111111" in masters[5].part_related_by(f"{TYPES}/theme").blob


def test_a_slide_gets_another_layout_and_an_edit():
    def change_layout(slides):
        (link,) = (x for x in slides[3].part.rels.values() if x.reltype.endswith("slideLayout"))
        slides[3].part.rels.pop(link.rId)
        slides[3].part.relate_to(slides[0].slide_layout.part, link.reltype)

    result = merged(BASE, edit(BASE, change_layout), retitled(BASE, 4, "Prices"))
    assert titles(result)[3] == "Prices"
    assert slides_in(result)[3].slide_layout.name == "Title and Content"


def test_a_new_slide_whose_layout_lost_its_placeholder_conflicts():
    ours = documents.add_slide(BASE, "Title and Content", {"body": "Text"})
    theirs = edit(BASE, lambda slides: remove(slides[0].slide_layout.shapes[1]))
    assert "placeholders" in conflicts(BASE, ours, theirs)[0].reason


def test_a_slide_on_a_deleted_layout_conflicts():
    base = saved(deck_of("One"))
    ours = edit(base, lambda x: x.parent.slide_layouts.remove(x.parent.slide_layouts[0]))
    assert conflicts(base, ours, documents.add_slide(base, "Title Slide", {"title": "Two"}))


ACTIONS = {
    "add_slide": lambda: added(BASE, "New", to=2, notes="Say this"),
    "bring a slide": lambda: documents.copy_slide(BASE, 1, source=saved(deck_of("X", layout=0))),
    "delete_slide": lambda: documents.delete_slide(BASE, 2),
    "delete": lambda: documents.delete(BASE, ["slide 3, shape 'Map'", "slide 2, chart"]),
    "insert_rows": lambda: documents.insert_rows(BASE, "slide 4, shape 'Table 2'", 2),
    "delete_columns": lambda: documents.delete_columns(BASE, "slide 4, shape 'Table 2'", 2),
    "replace_picture": lambda: documents.replace_picture(BASE, "Map", png(30, 30).getvalue()),
    "replace_chart_data": lambda: documents.replace_chart_data(
        BASE, "slide 2, chart", ["Q1"], {"Rice": [1], "Tea": [2]}
    ),
}


@pytest.mark.parametrize("name", ACTIONS)
def test_an_action_is_reversed_through_a_later_edit(name):
    later = {"Grow": "Expand", "Item": "Thing", "Frost": "Hail"}
    after = ACTIONS[name]()
    present = saved_by_powerpoint(documents.replace(after, later))
    assert view_of(documents.merge(after, BASE, present)) == view_of(documents.replace(BASE, later))
