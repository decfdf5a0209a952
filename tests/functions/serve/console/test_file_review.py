"""The changes inside files, as the console's pages show them."""

from io import BytesIO

import docx
import pytest
from lxml import html
from PIL import Image

from firms import words_of
from functions import documents
from helpers import apply, store_edits
from models import model
from office_files import rewritten, saved

HIDE_THREE = """
for number in range(24):
    contract = edits.objects.Contract.edit(f"c-{number:02}")
    document = Document(contract.file.get_media_content())
    document.paragraphs[0].runs[0].text = "Pay within 60 days."
    if number in (5, 11, 23):
        document.paragraphs[1].runs[0].font.hidden = True
    document.save(buffer := BytesIO())
    contract.file = client.ontology.media.upload_media(buffer.getvalue(), "terms.docx")
"""


def terms():
    document = docx.Document()
    document.add_paragraph("Pay within 30 days.")
    document.add_paragraph("The supplier is liable for all losses.")
    return saved(document)


def picture(size):
    Image.new("RGB", size, "teal").save(buffer := BytesIO(), "PNG")
    return buffer.getvalue()


class Console:
    """The shop project, and a browser's view of its console."""

    def __init__(self, firm):
        self.project, self.signed_in, self.page = firm.project, firm.http, firm.page
        self.http = firm.http(None)

    def follow(self, page, words):
        return self.page(page.xpath(".//a[contains(., $words)]/@href", words=words)[0])

    def replaced(self, before, after, name):
        """Store one file in place of another, and return the address of that action's page."""
        for data in (before, after):
            file = self.project.client.ontology.media.upload_media(data, name)
            receipt = self.project.apply("attach", {"contract": "spare", "file": file})
        return f"/history/{receipt.id}"


@pytest.fixture(scope="module")
def console(firm_for_files):
    def stock(client, edits):
        file = client.ontology.media.upload_media(terms(), "terms.docx")
        edits.objects.Contract.create("spare", region="US")
        for number in range(24):
            edits.objects.Contract.edit(f"c-{number:02}").file = file

    store_edits(firm_for_files.project, stock)
    return Console(firm_for_files)


def passages(page):
    return [[words_of(cell) for cell in row] for row in page.find_class("passage")]


def test_contracts_that_also_hide_a_clause_come_first(console):
    page = console.page(f"/history/{apply(console.project, HIDE_THREE).id}")
    cards = page.find_class("card")
    assert [words_of(each.find(".//h3")) for each in cards] == [
        "Edited Contract c-05",
        "Edited Contract c-11",
        "Edited Contract c-23",
        "Edited 21 objects of Contract, file changed from '30' to '60'",
    ]
    assert "hidden" in words_of(cards[0].find_class("notice")[0])
    assert "paragraph 2 visibility" in [row[0] for row in passages(cards[0])]


def test_a_clause_that_is_hidden_after_200_other_changes_is_still_shown(console):
    def clauses(days, hidden):
        document = docx.Document()
        for number in range(220):
            document.add_paragraph(f"Invoice {number} is due in {days} days.")
        document.add_paragraph().add_run("The supplier is liable.").font.hidden = hidden
        return saved(document)

    page = console.page(console.replaced(clauses(30, None), clauses(60, True), "long.docx"))
    assert passages(page)[-1][0] == "paragraph 221 visibility"
    assert "20 more changes in this file" in words_of(page)


def test_a_workbook_shows_its_results_with_their_labels(console):
    after = documents.set_cells(model(), {"Rate": 0}).data
    assert passages(console.page(console.replaced(model(), after, "model.xlsx"))) == [
        ["Rate (S!B3) value", "25%", "0%"],
        ["Results, as calculated by ontofn and not by Excel"],
        ["NPV (Summary!B9) result", "1,698,816", "2,648,000 (+55.9%)"],
    ]


def test_a_text_file_shows_its_line_diff_as_text(console):
    page = console.page(console.replaced(b"tea,4\nmilk,2\n", b"tea,4\nmilk,<b>3\n", "prices.csv"))
    assert passages(page) == [["line 2", "milk,2", "milk,<b>3"]]


def test_all_of_a_files_changes_can_be_paged_through_and_so_can_those_of_its_undo(console):
    old, new = ("".join(f"{n},{end}\n" for n in range(450)).encode() for end in ("old", "new"))
    address = console.replaced(old, new, "rows.csv")
    page = console.follow(console.page(address), "List all 450 changes")
    last = console.follow(console.follow(page, "Next"), "Next")
    assert len(passages(last)) == 50
    assert passages(last)[-1] == ["line 450", "449,old", "449,new"]
    undoing = console.follow(console.page(f"{address}/undo"), "List all 450 changes")
    assert passages(undoing)[0] == ["line 1", "0,new", "0,old"]


def test_the_list_of_changes_is_bound_by_grants_and_by_what_exists(console):
    address = console.replaced(b"one\n", b"two\n", "secret.txt") + "/changes?property=file&change="
    assert console.http.get(address + "0").status_code == 200
    assert console.http.get(address + "1").status_code == 404
    assert console.signed_in("ana").get(address + "0").status_code == 404


def test_someone_who_sees_only_the_files_can_have_them_compared(console):
    address = console.replaced(b"one\n", b"two\n", "a.txt")
    lee = console.signed_in("lee")
    [link] = html.fromstring(lee.get(address).text).xpath("//a[.='Compare the two files']/@href")
    assert passages(html.fromstring(lee.get(link).text)) == [["line 1", "one", "two"]]


def test_a_changed_image_shows_both_pictures_and_their_sizes(console):
    page = console.page(console.replaced(picture((64, 48)), picture((32, 20)), "logo.png"))
    shown = [console.http.get(each.get("src")).content for each in page.iter("img")]
    assert [Image.open(BytesIO(each)).size for each in shown] == [(64, 48), (32, 20)]
    assert "32 x 20 pixels" in passages(page)[0][2]


def test_a_drawing_that_could_hold_a_script_is_only_offered_for_download(console):
    page = console.page(console.replaced(b"<svg/>", b"<svg><script/></svg>", "logo.svg"))
    assert list(page.iter("img", "svg", "script")) == []
    download = console.http.get(page.xpath(".//a[@download]/@href")[1])
    assert download.headers["content-disposition"].startswith("attachment")


def test_a_file_that_was_not_compared_says_so(console):
    page = console.page(console.replaced(b"\0\1", b"\0\2", "model.bin"))
    assert "The content was not compared" in passages(page)[0][1]


def test_a_file_that_was_only_saved_again_says_that_nothing_changed(console):
    original = terms()
    resaved = rewritten(original, "word/document.xml", {"<w:p>": '<w:p w:rsidR="00AB12CD">'})
    page = console.page(console.replaced(original, resaved, "terms.docx"))
    assert "Nothing in its content changed." in words_of(page)


def redline_link(console, address):
    return console.page(address).xpath(".//a[contains(., 'as a redline')]/@href")[0]


def test_a_word_file_downloads_as_a_redline_in_its_submitters_name(console):
    console.replaced(terms(), terms(), "terms.docx")
    code = "c = edits.objects.Contract.edit('spare')\n"
    code += "c.file = documents.replace(c.file, {'30': '45'})"
    link = redline_link(console, f"/history/{apply(console.project.as_user('lee'), code).id}")
    download = console.http.get(link)
    assert "terms%20%28redline%29.docx" in download.headers["content-disposition"]
    body = docx.Document(BytesIO(download.content)).element.body
    assert body.xpath(".//w:del[@w:author='lee']//w:delText/text()") == ["30"]
    assert body.xpath(".//w:ins[@w:author='lee']//w:t/text()") == ["45"]
    assert console.signed_in("ana").get(link).status_code == 404


def test_what_a_redline_cannot_track_is_told_before_the_download(console):
    restyled = docx.Document(BytesIO(terms()))
    restyled.styles["Normal"].font.hidden = True
    page = console.page(redline_link(console, console.replaced(terms(), saved(restyled), "t.docx")))
    assert "Normal" in words_of(page.find_class("notice")[0])
    [link] = page.xpath(".//a[contains(., 'Download')]/@href")
    assert console.http.get(link).content.startswith(b"PK")


def test_a_redline_tells_what_the_action_does_to_other_peoples_changes(console):
    def told(before, after):
        return words_of(
            console.page(redline_link(console, console.replaced(before, after, "t.docx")))
        )

    own = documents.replace(terms(), {"all losses": "nothing"}, track=True).data
    theirs = rewritten(own, "word/document.xml", {'w:author="owner"': 'w:author="Kim"'})
    accepted = documents.accept(theirs).data
    assert "accepts, rejects or alters them: Kim's deletion of 'all losses'" in told(
        theirs, accepted
    )
    assert "not in the name of owner: Kim's deletion" in told(terms(), theirs)


def test_a_file_that_has_no_redline_gives_a_page_that_says_why(console):
    def store_damaged(client, edits):
        file = client.ontology.media.upload_media(terms()[:-200], "t.docx")
        edits.objects.Contract.edit("spare").file = file

    store_edits(console.project, store_damaged)
    file = console.project.client.ontology.media.upload_media(terms(), "t.docx")
    receipt = console.project.apply("attach", {"contract": "spare", "file": file})
    response = console.http.get(redline_link(console, f"/history/{receipt.id}"))
    assert response.status_code == 400
    assert "No redline could be made. &#39;t.docx&#39; is damaged" in response.text
