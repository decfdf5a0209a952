"""The API reference lists every public name, and is up to date."""

from importlib import import_module

import api_reference


def test_every_public_name_has_a_docstring():
    assert api_reference.undocumented() == []


def test_every_exported_name_is_in_the_reference():
    listed = {item.path for section in api_reference.sections().values() for item in section}
    exported = {
        f"{path}.{name}"
        for path in api_reference.MODULES
        for name in getattr(import_module(path), "__all__", ())
    }
    assert "ontology.Conflict" in exported
    assert exported - listed == set()


def test_the_page_is_up_to_date():
    assert api_reference.PAGE.read_text() == api_reference.page(), "Run scripts/api-reference."
