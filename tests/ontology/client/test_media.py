import dataclasses

import pytest

from helpers import apply, execute
from ontology import Media, OntologyError


def file_of(project, key):
    return project.client.ontology.objects.Contract.get(key).file


def test_an_upload_is_stored_with_its_metadata(shop):
    upload = "client.ontology.media.upload_media(body=b'x', filename='A.PPTX')"
    apply(shop, f"edits.objects.Contract.edit('c-2').file = {upload}")
    file = file_of(shop, "c-2")
    metadata = file.get_media_metadata()
    assert file.get_media_content().read() == b"x"
    assert metadata.path == "A.PPTX"
    assert metadata.size_bytes == 1
    assert metadata.media_type.endswith("presentationml.presentation")


@pytest.mark.parametrize("suffix", ["", ".get_media_reference()"])
def test_a_file_is_copied_by_reference_even_from_an_object_being_deleted(shop, suffix):
    code = f"""
        edits.objects.Contract.edit('c-2').file = objects.Contract.get('c-1').file{suffix}
        edits.objects.Contract.delete('c-1')
    """
    apply(shop, code)
    assert file_of(shop, "c-2").get_media_content().read() == b"terms"


def test_a_loaded_file_stays_readable_after_it_is_replaced(shop):
    old = file_of(shop, "c-1")
    new = shop.client.ontology.media.upload_media(b"new terms", "terms.txt")
    change = shop.apply("attach", {"contract": "c-1", "file": new}).changes[0]
    assert old.get_media_content().read() == b"terms"
    assert change.after["file"].get_media_content().read() == b"new terms"


def test_a_hash_gives_no_right_to_a_file(shop):
    real = file_of(shop, "c-1")
    forged = Media(dataclasses.replace(real.source, key="c-3"), real.file)
    with pytest.raises(OntologyError, match="leads to no file"):
        forged.get_media_content()
    with pytest.raises(OntologyError, match="leads to no file"):
        shop.apply("attach", {"contract": "c-2", "file": forged})


def test_an_upload_does_not_outlast_its_call(shop):
    rid = execute(shop, "print(client.ontology.media.upload_media(b'x', 'x.txt').rid)").strip()
    with pytest.raises(OntologyError, match="lasts only for the call"):
        apply(shop, f"edits.objects.Contract.edit('c-2').file = {rid!r}")


def test_an_unrewound_buffer_is_refused(shop):
    code = """
        Document().save(buffer := BytesIO())
        client.ontology.media.upload_media(buffer.read(), 'a.docx')
    """
    with pytest.raises(OntologyError, match=r"0 bytes.*getvalue"):
        apply(shop, code)


def test_an_upload_never_assigned_is_a_warning(shop):
    receipt = apply(shop, "client.ontology.media.upload_media(b'x', 'lost.txt')")
    assert receipt.status == "unchanged"
    assert "'lost.txt' was never assigned" in receipt.warnings[0]


def test_a_document_saved_only_to_the_temporary_folder_is_a_warning(shop):
    code = """
        Document().save('kept.docx'); Presentation().save('lost.pptx')
        upload = client.ontology.media.upload_media(open('kept.docx', 'rb').read(), 'kept.docx')
        edits.objects.Contract.edit('c-1').file = upload
    """
    [warning] = apply(shop, code).warnings
    assert warning.startswith("'lost.pptx' was saved only to the temporary folder")
