"""The warnings for macros, links, signatures, protection and untracked changes."""

import pytest

from functions import documents
from office_files import ledger, parts, rewritten
from rich_files import agreement, briefing, field, run, zipped

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
MACROS = "http://schemas.microsoft.com/office/2006/relationships/vbaProject"
SIGNATURE = "http://schemas.openxmlformats.org/package/2006/relationships/digital-signature/origin"
BODY, SETTINGS = "word/document.xml", "word/settings.xml"
LISTINGS = {
    agreement: "word/_rels/document.xml.rels",
    briefing: "ppt/_rels/presentation.xml.rels",
    ledger: "xl/_rels/workbook.xml.rels",
}


def related(data, listing, type, target, mode="Internal"):
    entry = f'<Relationship Id="new" Type="{type}" Target="{target}" TargetMode="{mode}"/>'
    return rewritten(data, listing, {"</Relationships>": f"{entry}</Relationships>"})


def with_part(data, listing, type, content):
    return zipped(parts(related(data, listing, type, "/a.bin")) | {"a.bin": content})


def with_setting(setting):
    return rewritten(agreement(), SETTINGS, {"<w:defaultTabStop": f"{setting}<w:defaultTabStop"})


def warnings(before, after):
    return " ".join(documents.diff(before, after).warnings)


@pytest.mark.parametrize("make", LISTINGS)
def test_a_new_or_changed_macro_project_gives_a_warning_and_an_unchanged_one_none(make):
    first, second = (with_part(make(), LISTINGS[make], MACROS, x) for x in (b"one", b"two"))
    assert "macro project" in warnings(make(), first)
    assert "macro project" in warnings(first, second)
    [change] = documents.diff(first, second).changes
    assert change.address == "macro project"
    assert "not compared" in change.after
    word = documents.text(first).split()[0]
    assert "macro" not in warnings(first, documents.replace(first, {word: "Other"}))


def test_an_embedded_object_gives_a_warning():
    changed = with_part(agreement(), LISTINGS[agreement], f"{OFFICE}/oleObject", b"data")
    assert "embedded object" in warnings(agreement(), changed)


def test_a_picture_that_is_fetched_gives_a_warning():
    address = "https://example.com/pixel.png"
    changed = related(agreement(), LISTINGS[agreement], f"{OFFICE}/image", address, "External")
    assert f"loads content from {address!r}" in warnings(agreement(), changed)


def test_a_field_that_fetches_gives_a_warning_however_it_is_split():
    split = field('INCLUDE</w:instrText></w:r><w:r><w:instrText>TEXT "a.docx"', "")
    changed = rewritten(agreement(), BODY, {run("Net"): split + run("Net")})
    assert "INCLUDETEXT" in warnings(agreement(), changed)


@pytest.mark.parametrize("formula", ['_xlfn.WEBSERVICE("https://example.com")', "cmd|'/c a'!A0"])
def test_a_formula_that_fetches_gives_a_warning(formula):
    changed = rewritten(ledger(), "xl/worksheets/sheet2.xml", {"3+4": formula})
    assert "can reach outside the file" in warnings(ledger(), changed)


def test_an_edit_of_a_signed_file_gives_a_warning():
    signed = with_part(agreement(), "_rels/.rels", SIGNATURE, b"")
    assert "signature no longer holds" in warnings(signed, rewritten(signed, BODY, {"ten": "two"}))
    assert warnings(signed, signed) == ""


def test_a_change_of_protection_gives_a_warning():
    protected = with_setting('<w:documentProtection w:edit="readOnly" w:enforcement="1"/>')
    assert "protection is removed" in warnings(protected, agreement())


def test_an_untracked_change_gives_a_warning_only_in_a_file_that_tracks_changes():
    tracking = with_setting("<w:trackRevisions/>")
    edit = {"ten days": "two days"}
    assert "not mark them: paragraph 2" in warnings(tracking, documents.replace(tracking, edit))
    assert warnings(tracking, documents.replace(tracking, edit, track=True)) == ""
    assert warnings(agreement(), documents.replace(agreement(), edit)) == ""


def test_a_change_that_is_tracked_in_anothers_name_gives_a_warning():
    insertion = f'<w:ins w:id="9" w:author="Finance">{run("Not ")}</w:ins>'
    changed = rewritten(agreement(), BODY, {run("Net"): insertion + run("Net")})
    assert "another's name: 'Finance'" in warnings(agreement(), changed)
