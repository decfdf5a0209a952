"""Diffs of files that are not Office files: text, JSON, PDFs, images and the rest."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from functions import documents
from functions.documents.other_files.comparing import compare_other_files
from office_files import contract
from pdfs import pdf

PRICES = "item,price\ntea,4\ncafé,5\nmilk,2\n"


def diff(before, after, name="a.txt"):
    before, after = (each.encode() if isinstance(each, str) else each for each in (before, after))
    return compare_other_files(before, after, name, name)


def lines(before, after, name="a.txt"):
    return [str(each) for each in diff(before, after, name).changes]


def image(size, colour="red", format="PNG"):
    Image.new("RGB", size, colour).save(buffer := BytesIO(), format)
    return buffer.getvalue()


def test_a_changed_line_is_paired_with_its_old_self():
    changed = "item,price\nrice,9\ntea,4\ncafé,6\n"
    assert lines(PRICES, changed) == [
        "line 2: nothing -> 'rice,9'",
        "line 4: 'café,5' -> 'café,6'",
        "line 4: 'milk,2' -> nothing",
    ]


def test_lines_that_move_together_are_one_change():
    assert lines("a\nb\nc\nd\ne\n", "d\ne\na\nb\nc\n") == [
        "line 1 to 2: moved here from line 4 to 5: starting with 'd'"
    ]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (PRICES.encode("utf-8-sig"), "encoding UTF-8 -> encoding UTF-8 with a byte order mark"),
        (b"\xfe\xff" + PRICES.encode("utf-16-be"), "-> encoding UTF-16 BE with a byte order mark"),
        (PRICES.encode("cp1252"), "encoding UTF-8 -> encoding Windows-1252"),
        (PRICES.replace("\n", "\r\n"), "line endings LF -> line endings CRLF"),
        (PRICES.replace("\n", "\r\n", 1), "line endings LF -> line endings LF and CRLF"),
        (PRICES.rstrip(), "final newline removed"),
    ],
)
def test_a_change_of_only_how_text_is_stored_is_one_change(after, expected):
    [line] = lines(PRICES, after)
    assert line.endswith(expected)


def test_a_line_whose_ending_changes_is_named_in_files_that_mix_endings():
    assert lines("a\nb\r\nc\n", "a\r\nb\r\nc\n") == ["line 1: line ending LF -> line ending CRLF"]


def test_letters_whose_encoding_was_guessed_come_with_a_warning():
    before = PRICES.encode("cp1252")
    assert diff(before, before.replace(b"4", b"3")).warnings == []
    assert "read as Windows-1252" in diff(before, before.replace(b"5", b"6")).warnings[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pay \u202e001", "U+202E RIGHT-TO-LEFT OVERRIDE is invisible and can change the order"),
        ("pa\u200by", "U+200B ZERO WIDTH SPACE is invisible."),
        ("pa\u200dy", "U+200D ZERO WIDTH JOINER"),
        ("pay\U000e0041", "U+E0041"),
        ("pay\x1b[8m", "U+001B"),
    ],
)
def test_a_new_invisible_character_gives_a_warning(text, expected):
    [warning] = diff("one\npay\n", f"one\n{text}\n").warnings
    assert warning.startswith(f"line 2: The new character {expected}")


def test_invisible_characters_that_were_there_or_that_a_script_needs_give_no_warning():
    assert diff("pa\u200by 1", "pa\u200by 2").warnings == []
    assert diff("a", "\u0645\u06cc\u200c\u0631 \U0001f469\u200d\u2695\ufe0f").warnings == []


def stock(**changes):
    items = [{"id": number, "name": f"item {number}", "price": 5} for number in range(300)]
    items[120] |= changes
    return {"shop": "Leaf", "items": items}


def test_json_on_one_line_is_compared_by_its_values():
    after = stock(price="6")
    after["items"].insert(7, {"id": 900})
    del after["shop"]
    assert lines(json.dumps(stock()), json.dumps(after)) == [
        "line 1, $.shop: '\"Leaf\"' -> nothing",
        "line 1, $.items[7]: nothing -> '{\"id\": 900}'",
        "line 1, $.items[121].price: '5' -> '\"6\"'",
    ]


def test_indenting_json_does_not_bury_its_one_change():
    assert lines(json.dumps(stock()), json.dumps(stock(price=6), indent=1)) == [
        "file: JSON on 1 line -> JSON on 1,505 lines",
        "$.items[120].price: '5' -> '6'",
    ]


@pytest.mark.parametrize("ending", ['"a": 1.00000000000000000001}', '"a": 1.0, "a": 1.0}'])
def test_json_changes_that_a_parser_would_hide_are_shown(ending):
    opening = '{"padding": "' + "x" * 300 + '", '
    [change] = diff(opening + '"a": 1.0}', opening + ending).changes
    assert change.address == "line 1, $.a"


def test_any_other_very_long_line_shows_each_place_where_it_changes():
    before = "".join(f"<td>cell {number}</td>" for number in range(2000))
    after = before.replace("cell 5<", "five<").replace("cell 1900<", "late<")
    assert [each.after for each in diff(before, after).changes] == ["five</td>", "late</td>"]


def test_one_line_inserted_among_very_many_is_one_change():
    rows = [f"{number},{number % 7}\n" for number in range(50_000)]
    assert lines("".join(rows), "".join([*rows[:9], "new\n", *rows[9:]])) == [
        "line 10: nothing -> 'new'"
    ]


def test_text_beyond_the_limit_says_that_it_was_not_compared():
    [line] = lines("\n" * 500_001, "a\n")
    assert "not compared, because only text of up to 500,000 lines" in line


def test_a_pdf_gets_a_text_diff_by_page_and_says_what_it_leaves_out():
    before = pdf("Terms\nPay within 30 days\nThanks", "Signed in Leeds")
    after = pdf("Cover", "Terms\nPay within 90 days\nThanks", "Signed in Leeds")
    *changes, rest = lines(before, after, "a.pdf")
    assert changes == [
        "page 1: page inserted: 'Cover'",
        "page 2: 'Pay within 30 days' -> 'Pay within 90 days'",
    ]
    assert "Pictures and layout were not compared on page 2:" in rest


def test_moved_and_deleted_pages_are_named():
    found = lines(pdf("One", "Two", "Three", "Four"), pdf("Four", "One", "Two"), "")
    assert found[:2] == ["page 1: page 4 moved to 1", "page 3: page deleted: 'Three'"]


def test_a_pdf_with_the_same_text_and_other_bytes_is_not_called_unchanged():
    [line] = lines(pdf("One"), pdf("One").replace(b"/Catalog", b"/Catalog /Lang (en)"))
    assert "No change was found on the pages, but the bytes differ" in line
    assert "scripts and the like were not compared" in line


@pytest.mark.parametrize(
    ("old", "new", "where"),
    [
        (
            b"[]",
            b"[<< /Subtype /Square /IC [0 0 0] /Rect [500 700 560 720] >>]",
            "at the top right",
        ),
        (b"50 660 Td", b"55 660 Td", "at the top left"),
        (b"50 660 Td", b"50 060 Td", "over much of the page"),
        (b"600 800", b"500 800", "in its proportions"),
    ],
)
def test_a_page_with_the_same_text_says_where_it_looks_different(old, new, where):
    assert lines(pdf("One"), pdf("One").replace(old, new))[:-1] == [
        f"page 1: looks different {where}"
    ]


def test_a_field_is_drawn_with_its_page():
    before = pdf("One", field="Ann")
    after = before.replace(b"(/F 12 Tf)", b"(/F 12 Tf 1 0 0 rg)")
    assert lines(before, after)[:-1] == ["page 1: looks different on the left"]


def test_the_pages_beyond_those_that_are_drawn_are_named():
    before = pdf(*(f"Sheet {number}" for number in range(51)))
    [line] = lines(before, before + b" ")
    assert "Pictures and layout were not compared on page 51:" in line


def test_a_pdf_that_cannot_be_read_says_why():
    assert "the new PDF is encrypted" in lines(pdf("One"), pdf("One", password="x"))[0]
    assert "the old PDF is damaged" in lines(b"%PDF-1.4\n", pdf("One"))[0]


def test_images_give_their_format_and_size():
    [change] = diff(image((64, 48)), image((32, 24), format="JPEG"), "").changes
    assert change.before.startswith("PNG image, 64 x 48 pixels")
    assert change.after.startswith("JPEG image, 32 x 24 pixels")


def test_two_images_of_one_size_are_told_apart():
    [change] = diff(image((4, 4), "red", "BMP"), image((4, 4), "blue", "BMP")).changes
    assert change.before != change.after


@pytest.mark.parametrize(
    ("before", "after"),
    [(b"\0\1\2", b"\0\1\2\3"), (b"text", b"\0\1"), (image((2, 2)), pdf("One"))],
    ids=["binary", "text to binary", "image to PDF"],
)
def test_any_other_file_says_that_it_was_not_compared(before, after):
    [change] = diff(before, after, "a.bin").changes
    assert change.kind == "other"
    assert "content was not compared" in change.after
    assert f"{len(before)} bytes" in change.after
    assert f"{len(after)} bytes" in change.after


FRAGMENTS = [b"a", b"b", b"\n", b"\r", b"\xe9", b"\x81", b"\\x81", b"\xff\xfe", b"\0", b"[1]", b" "]
files = st.lists(st.sampled_from(FRAGMENTS), max_size=8).map(b"".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(files, files)
def test_a_diff_is_empty_only_for_the_same_bytes(before, after):
    assert bool(diff(before, after).changes) == (before != after)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (contract()[:-200], "truncated"),
    ],
    ids=["encrypted", "truncated"],
)
def test_the_bytes_of_an_office_file_that_does_not_open_raise(content, reason):
    with pytest.raises(documents.UnreadableFile, match=reason):
        documents.diff(content, content + b"\0")


def test_bytes_that_are_compared_with_an_office_file_must_be_one():
    with pytest.raises(documents.UnreadableFile, match="a PDF"):
        documents.diff(contract(), b"%PDF-1.4")


def test_the_bytes_of_a_plain_zip_are_said_not_to_be_compared():
    def zipped(text):
        with ZipFile(buffer := BytesIO(), "w") as archive:
            archive.writestr("list.txt", text)
        return buffer.getvalue()

    [change] = documents.diff(zipped("tea"), zipped("malt")).changes
    assert "not compared" in change.after
