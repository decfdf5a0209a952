"""Generated names and generated source."""

import keyword
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from functions import Project
from helpers import write_project
from ontology.transfer.codegen.source import (
    ForeignKeySource,
    JoinTableSource,
    PropertySource,
    RelationshipSource,
    TypeSource,
    render,
)
from ontology.transfer.naming import class_names, folded, property_names

KEY = PropertySource("id", "int", key=True)


def loaded(folder, source):
    write_project(folder).joinpath("objects.py").write_text(source)
    with Project.open(folder) as project:
        return project.catalog.schema


@pytest.mark.parametrize(
    ("headers", "names"),
    [
        (["Order ID", "unitPrice", "Margin %"], ["order_id", "unit_price", "margin_percent"]),
        (["class", "Object type", "rid", "xmin"], ["class_", "object_type_", "rid_", "xmin_"]),
        (["2024", "", "_x", "Größe", "名前"], ["n_2024", "column_2", "x", "größe", "名前"]),
        (["a", "A", "a2", "a 2"], ["a", "a_3", "a2", "a_2_2"]),
    ],
)
def test_property_names(headers, names):
    assert property_names(headers) == names


def test_class_names():
    given = ["sales 2024", "2024", "none", "media", "order_lines", "ontofn x", "?"]
    assert class_names(given, taken=["OrderLines"]) == [
        *("Sales2024", "Data2024", "NoneData", "MediaData", "OrderLines2", "DataOntofnX", "Data")
    ]


@given(st.lists(st.text(st.characters(max_codepoint=0x3100))))
def test_any_text_gives_distinct_valid_names(texts):
    for names in (property_names(texts), class_names(texts)):
        assert len({*map(folded, names)}) == len(texts)
        for name in names:
            assert name.isidentifier()
            assert not keyword.iskeyword(name)
            assert name == unicodedata.normalize("NFKC", name)


def test_a_new_module_reads_as_if_written_by_hand():
    price = PropertySource("price", "Decimal", "Price", "Numeric(9, 2)", nullable=True)
    assert render([TypeSource("Item", [KEY, price], doc="For sale.", tablename="items")]) == (
        '"""Object types. Each class is one table."""\n\n'
        "from decimal import Decimal\n\n"
        "from sqlalchemy import Numeric\n"
        "from sqlalchemy.orm import Mapped, mapped_column\n\n"
        "from ontology import ObjectType\n\n\n"
        "class Item(ObjectType):\n"
        '    """For sale."""\n\n'
        '    __tablename__ = "items"\n\n'
        "    id: Mapped[int] = mapped_column(primary_key=True)\n"
        '    price: Mapped[Decimal | None] = mapped_column("Price", Numeric(9, 2))\n'
    )


def test_links_and_names_that_hide_imports_load(tmp_path):
    hostile = '"""\\\nraise SystemExit # \''
    table = TypeSource(
        "Table",
        [
            KEY,
            PropertySource("date", "date", unique=True, doc=hostile),
            PropertySource("str", "str", sql_type="Text", server_default="text(\"'a'\")"),
            PropertySource("parent_id", "int", foreign_key=ForeignKeySource("table.id", "CASCADE")),
        ],
        [
            RelationshipSource("parent", "Table", options={"remote_side": "Table.id"}),
            RelationshipSource("texts", "Text", to_many=True, options={"secondary": "pairs"}),
        ],
        doc=hostile,
    )
    ends = {"a": ForeignKeySource("table.id"), "b": ForeignKeySource("text.id")}
    source = render([JoinTableSource("pairs", ends), table, TypeSource("Text", [KEY])])
    type_schema = loaded(tmp_path, source).types["Table"]
    assert [p.kind.label for p in type_schema.properties.values()] == ["int", "date", "str", "int"]
    assert type_schema.properties["date"].column.doc == hostile
    assert [link.target.name for link in type_schema.links.values()] == ["Table", "Text"]


def test_appending_keeps_what_is_there_and_merges_imports(tmp_path):
    existing = "import datetime  # mine\n\nfrom ontology import Grant\n\nSTART = datetime.MINYEAR\n"
    properties = [KEY, PropertySource("at", "datetime"), PropertySource("file", "Media")]
    source = render([TypeSource("Scan", properties)], existing)
    assert "import datetime  # mine\nfrom datetime import datetime as datetime_\n" in source
    assert "from ontology import Grant, Media, ObjectType\n\nSTART" in source
    assert loaded(tmp_path, source).types["Scan"].properties["at"].kind.family == "timestamp"
