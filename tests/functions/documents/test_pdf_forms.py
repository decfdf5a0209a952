"""Reading the fields of a PDF's form."""

from functions import documents
from pdfs import pdf


def test_a_field_is_listed_with_its_value():
    form = pdf("Name", field="Ann Lee")
    assert documents.form_fields(form) == {"a": "Ann Lee"}
    assert "⟦field 'a' (text): 'Ann Lee'⟧" in documents.outline(form)
    assert documents.form_fields(pdf("No form")) == {}


def test_a_tick_box_is_true_or_false():
    form = pdf("Agree", field="Yes").replace(b"/FT /Tx", b"/FT /Btn")
    form = form.replace(b"/V (Yes)", b"/V /Yes /AS /Yes /AP << /N << /Yes 5 0 R >> >>")
    assert documents.form_fields(form) == {"a": True}
    assert documents.form_fields(form.replace(b"/V /Yes /AS /Yes", b"/V /Off /AS /Off")) == {
        "a": False
    }
