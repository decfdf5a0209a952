"""ontofn's own tables. They are the storage format: any change needs a version and a migration."""

import sqlalchemy as sa

from ontology.schema.columns import LONG, UtcTimestamp

FORMAT_VERSION = 1

# A name that `Database` maps to the schema in which our tables really are. Not plain "ontofn":
# for a role of that name, PostgreSQL would make it the default schema.
OWN_SCHEMA = "ontofn_store"

metadata = sa.MetaData(schema=OWN_SCHEMA)

format_version = sa.Table(
    "ontofn_format",
    metadata,
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
)

# Every table that the project has declared, with its `Definition` as JSON.
declared_tables = sa.Table(
    "ontofn_tables",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("definition", sa.Text, nullable=False),
)

blobs = sa.Table(
    "ontofn_blobs",
    metadata,
    sa.Column("sha256", sa.Text, primary_key=True),
    sa.Column("content", sa.LargeBinary, nullable=False),
)

actions = sa.Table(
    "ontofn_actions",
    metadata,
    sa.Column("number", LONG, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("user", sa.Text),
    sa.Column("applied_at", UtcTimestamp, nullable=False),
    sa.Column("parameters", sa.Text, nullable=False),
    sa.Column("output", sa.Text, nullable=False),
    sa.Column("warnings", sa.Text, nullable=False),
)

changes = sa.Table(
    "ontofn_changes",
    metadata,
    sa.Column("action_number", sa.ForeignKey(actions.c.number), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("before", sa.Text),
    sa.Column("after", sa.Text),
    sa.Index("ontofn_changes_by_object", "type", "key"),
)
