"""What `merge` does alike for documents, decks and workbooks."""

from functools import cache
from io import BytesIO
from itertools import islice
from random import Random

import docx
import pptx
import pytest

import generated_documents
from benchmarks.merges.scores import SURVIVED, trials, versions_in
from decks import as_strict, deck_of
from functions import documents
from functions.documents import Edited, MergeConflict, UnreadableFile
from office_files import ledger, parts, rewritten, saved
from ontology.errors import InvalidValue
from rich_files import edited_document, zipped
from workbooks import holding, loaded

NAMES = [f"Item {letter * 3}" for letter in "abcdefgh"]
APPLICATION, CORE = "docProps/app.xml", "docProps/core.xml"


class Document:
    """A file that is a list of named items, with the edits that all three formats have."""

    def made(self):
        document = generated_documents.small_document()
        document.element.body[:-1] = []
        for name in NAMES:
            document.add_paragraph(name)
        return saved(document)

    def items(self, data):
        return [each.text for each in docx.Document(BytesIO(data)).paragraphs]

    def reword(self, data, name):
        return documents.replace(data, {name: f"{name} anew"})

    def add(self, data, name):
        return documents.insert_paragraphs(
            data, [f"Before {name[-3:]}"], before=self._at(data, name)
        )

    def delete(self, data, name):
        return documents.delete(data, [self._at(data, name)])

    def _at(self, data, name):
        return f"paragraph {self.items(data).index(name) + 1}"


class Deck(Document):
    def made(self):
        return saved(deck_of(*NAMES))

    def items(self, data):
        return [each.shapes.title.text for each in pptx.Presentation(BytesIO(data)).slides]

    def add(self, data, name):
        number = self.items(data).index(name) + 1
        return documents.add_slide(data, "Title Only", {"title": f"Before {name[-3:]}"}, to=number)

    def delete(self, data, name):
        return documents.delete_slide(data, self.items(data).index(name) + 1)


class Workbook(Document):
    def made(self):
        cells = {f"A{row}": name for row, name in enumerate(NAMES, 1)}
        return holding(**cells, **{f"B{row}": row * 10 for row in range(1, len(NAMES) + 1)})

    def items(self, data):
        return list(loaded(data).active.values)

    def add(self, data, name):
        return documents.insert_rows(data, "S", self._at(data, name), [[f"Before {name[-3:]}", 1]])

    def delete(self, data, name):
        return documents.delete_rows(data, "S", self._at(data, name))

    def _at(self, data, name):
        return [row[0] for row in self.items(data)].index(name) + 1


formats = pytest.mark.parametrize(
    "format", [Document(), Deck(), Workbook()], ids=lambda each: type(each).__name__
)


@cache
def document():
    return Document().made()


def random_edits(format, seed):
    """Return three edits, each of an item that is not next to another's."""
    chance = Random(seed)
    kinds = chance.choices([format.reword, format.add, format.delete], k=3)
    return list(zip(kinds, chance.sample(NAMES[::3], 3), strict=True))


def after(data, *edits):
    for edit, name in edits:
        data = edit(data, name).data
    return data


def resaved(data):
    """Return a file as if someone had opened it in Office and saved it unchanged."""
    contents = parts(data)
    contents[CORE] = contents[CORE].replace(b"<dcterms:modified", b"\n<dcterms:modified")
    contents[APPLICATION] = contents[APPLICATION].replace(b"<Application>", b"<Application>New ")
    return zipped(contents)


def conflicts(base, ours, theirs):
    with pytest.raises(MergeConflict) as caught:
        documents.merge(base, ours, theirs)
    return caught.value.conflicts


@formats
@pytest.mark.parametrize("seed", range(2))
def test_the_laws_hold(format, seed):
    other = after(base := format.made(), *random_edits(format, seed))
    assert documents.merge(base, base, other).data == other
    assert documents.merge(base, other, base).data == other
    assert documents.merge(base, other, other).data == other
    assert documents.merge(base, other, resaved(base)).data == other


@formats
@pytest.mark.parametrize("seed", range(3))
def test_a_merge_gives_what_making_the_edits_in_turn_does(format, seed):
    base, (own, shared, other) = format.made(), random_edits(format, seed)
    both = [shared] if seed % 2 else []
    merged = documents.merge(base, after(base, own, *both), after(base, *both, other))
    assert format.items(merged.data) == format.items(after(base, own, *both, other))


@pytest.mark.parametrize("seed", range(3))
def test_an_edit_of_any_markup_can_be_undone_through_a_later_one(seed):
    def with_title(data):
        return edited_document(data, lambda file: file.add_paragraph("Added later"))

    before, edited = generated_documents.versions(seed)
    undone = documents.merge(edited, before, with_title(edited))
    assert documents.diff(with_title(before), undone).changes == []


@formats
@pytest.mark.parametrize("is_ours_from_office", [False, True])
def test_a_conflict_has_each_side_the_right_way_round(format, is_ours_from_office):
    base = format.made()
    ours, theirs = (documents.replace(base, {"ccc": each}).data for each in ("mine", "yours"))
    [conflict] = conflicts(base, resaved(ours) if is_ours_from_office else ours, theirs)
    assert "mine" in conflict.ours
    assert "yours" in conflict.theirs
    assert "Item ccc" in documents.outline(base, conflict.address)


@formats
def test_the_file_that_office_saved_is_the_one_that_is_kept(format):
    base = format.made()
    by_helper = format.reword(base, NAMES[0]).data
    by_office = resaved(format.reword(base, NAMES[4]).data)
    for sides in ((by_helper, by_office), (by_office, by_helper)):
        merged = documents.merge(base, *sides).data
        assert parts(merged)[APPLICATION] == parts(by_office)[APPLICATION]


def with_properties(data, **values):
    def edit(document):
        for name, value in values.items():
            setattr(document.core_properties, name, value)

    return edited_document(data, edit)


def test_properties_merge_one_by_one_and_who_saved_last_is_no_conflict():
    ours = with_properties(document(), title="Terms", last_modified_by="Ann")
    theirs = with_properties(document(), subject="Tea", last_modified_by="Bob")
    merged = docx.Document(BytesIO(documents.merge(document(), ours, theirs).data))
    assert merged.core_properties.title == "Terms"
    assert merged.core_properties.subject == "Tea"
    [conflict] = conflicts(document(), ours, with_properties(document(), title="Rules"))
    assert "Terms" in conflict.ours


def with_part(data, owner, type, name, content):
    """Return a file with one more part, to which the listing `owner` leads."""
    entry = f'<Relationship Id="new" Type="http://example.com/{type}" Target="/{name}"/>'
    declared = f'<Override PartName="/{name}" ContentType="application/octet-stream"/>'
    data = rewritten(data, owner, {"</Relationships>": f"{entry}</Relationships>"})
    data = rewritten(data, "[Content_Types].xml", {"</Types>": f"{declared}</Types>"})
    return zipped(parts(data) | {name: content})


@formats
def test_macros_come_whole_from_the_one_side_that_changed_them(format):
    def with_macros(data, code):
        listing = next(x for x in parts(data) if x.count("/") == 2 and x.endswith(".xml.rels"))
        return with_part(data, listing, "vbaProject", "vbaProject.bin", code)

    plain = format.made()
    base, ours = with_macros(plain, b"old"), with_macros(plain, b"ours")
    merged = documents.merge(base, ours, format.reword(base, NAMES[0]))
    assert [x for name, x in parts(merged.data).items() if "vbaProject" in name] == [b"ours"]
    [conflict] = conflicts(base, ours, with_macros(plain, b"theirs"))
    assert conflict.address == "macro project"


def test_a_new_signature_is_not_broken():
    signed = with_part(document(), "_rels/.rels", "origin", "origin.sigs", b"")
    listing = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"></Relationships>'
    signed = zipped(parts(signed) | {"_rels/origin.sigs.rels": listing})
    signed = with_part(signed, "_rels/origin.sigs.rels", "signature", "sig1.bin", b"<Signature/>")
    [conflict] = conflicts(document(), documents.replace(document(), {"aaa": "60"}), signed)
    assert "break the signature" in conflict.reason
    assert conflict.theirs == "signed"


def test_files_that_are_no_versions_of_each_other_are_refused():
    ours = documents.replace(document(), {"aaa": "60"})
    with pytest.raises(InvalidValue, match="theirs is a workbook"):
        documents.merge(document(), ours, ledger())
    with pytest.raises(UnreadableFile, match="truncated"):
        documents.merge(document(), ours, document()[:900])
    with pytest.raises(UnreadableFile, match="is encrypted"):
        documents.merge(
            document(), ours, b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
        )


def test_a_side_that_was_converted_to_strict_conflicts():
    base = Deck().made()
    [conflict] = conflicts(base, Deck().reword(base, NAMES[0]), as_strict(base))
    assert conflict.theirs == "Strict Open XML"


def test_the_result_has_the_name_and_the_notes_of_the_versions():
    base = Edited(document(), "Terms.docx", [])
    ours = Edited(documents.replace(document(), {"aaa": "60"}).data, "", ["Our note."])
    merged = documents.merge(base, ours, documents.replace(document(), {"ddd": "Agreed"}))
    assert merged.filename == "Terms.docx"
    assert "Our note." in merged.notes


def test_the_other_file_is_kept_if_a_change_cannot_be_carried():
    """Only the side that was saved with macros can keep its type."""
    types = {
        "openxmlformats-officedocument.wordprocessingml.document": "ms-word.document.macroEnabled"
    }
    ours = rewritten(document(), "[Content_Types].xml", types)
    theirs = resaved(Document().reword(document(), NAMES[0]).data)
    merged = documents.merge(Edited(document(), "Terms.docx", []), ours, theirs)
    assert merged.filename == "Terms.docm"
    assert "Item aaa anew" in documents.text(merged)


@pytest.mark.parametrize("folder", ["word_revisions", "workbook_edits"])
def test_an_unrelated_edit_survives_beside_a_persons(request, folder):
    [(_, *pair)] = versions_in(request.getfixturevalue(folder), sample=1)
    outcomes = [outcome for _, outcome, _ in islice(trials(*pair), 2)]
    assert outcomes == [SURVIVED, SURVIVED]
