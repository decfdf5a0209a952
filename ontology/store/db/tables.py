"""ontofn's own tables. They are the storage format: any change needs a version and a migration."""

import sqlalchemy as sa

from ontology.schema.columns import LONG, UtcTimestamp

FORMAT_VERSION = 3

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
    sa.Column("size_bytes", LONG, nullable=False),
    sa.Column("name", sa.Text),  # Its name in the media store, or null if it has `content`.
    sa.Column("content", sa.LargeBinary),
)

# Names in the media store that no blob has. Those with `since` are being stored, and those without
# are waiting to be deleted.
loose_files = sa.Table(
    "ontofn_loose_files",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("since", UtcTimestamp),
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
    sa.Column("code", sa.Text),
    sa.Column("diffs", sa.Text, nullable=False),
    sa.Column("counts", sa.Text, nullable=False),
    sa.Index("ontofn_actions_by_user", "user", "number"),
    sa.Index("ontofn_actions_by_action", "action", "number"),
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
    sa.Index("ontofn_changes_by_object", "type", "key", "action_number"),
)

# Two indexes on expressions. A query must repeat the very expression and condition to use one, so
# their constants are written out. They only save time: format 2 lacks them, and reads the same.
IS_UNDO = actions.c.action == sa.literal_column("'undo'")
UNDONE_ID = sa.func.substr(actions.c.parameters, sa.literal_column("8"), sa.literal_column("12"))
"""The action that an undo takes back. Its parameters begin with `{"id":"` and that id."""
IS_LINK = changes.c.kind.in_([sa.literal_column("'link'"), sa.literal_column("'unlink'")])
FAR_END = sa.func.coalesce(changes.c.after, changes.c.before)
"""A link's name and the key at its other end, as JSON."""
later_indexes = [
    sa.Index(
        "ontofn_undos_by_action",
        actions.c.action,
        UNDONE_ID,
        sqlite_where=IS_UNDO,
        postgresql_where=IS_UNDO,
    ),
    sa.Index(
        "ontofn_links_by_far_end",
        changes.c.type,
        FAR_END,
        changes.c.action_number,
        sqlite_where=IS_LINK,
        postgresql_where=IS_LINK,
    ),
]

# When a proposal is applied, its action gets the same id.
proposals = sa.Table(
    "ontofn_proposals",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("user", sa.Text),
    sa.Column("submitted_at", UtcTimestamp, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("decided_by", sa.Text),
    sa.Column("decided_at", UtcTimestamp),
    sa.Column("reason", sa.Text),
    sa.Column("approvers", sa.Text, nullable=False),
    sa.Column("files", sa.Text, nullable=False),
    sa.Column("plan", sa.Text, nullable=False),
    sa.Index("ontofn_proposals_by_status", "status", "submitted_at"),
)

idempotency_keys = sa.Table(
    "ontofn_keys",
    metadata,
    sa.Column("user", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("fingerprint", sa.Text, nullable=False),
    sa.Column("id", sa.Text),
    sa.Column("remarks", sa.Text, nullable=False),
    sa.Column("used_at", UtcTimestamp, nullable=False),
)

batches = sa.Table(
    "ontofn_batches",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("user", sa.Text),
    sa.Column("each", sa.Text, nullable=False),
    sa.Column("parameters", sa.Text, nullable=False),
    sa.Column("fingerprint", sa.Text, nullable=False),
    sa.Column("key", sa.Text),
    sa.Column("size", LONG, nullable=False),
    sa.Column("started_at", UtcTimestamp, nullable=False),
    sa.Column("closed_at", UtcTimestamp),
)

batch_items = sa.Table(
    "ontofn_batch_items",
    metadata,
    sa.Column("batch", sa.ForeignKey(batches.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("position", LONG, primary_key=True, autoincrement=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("id", sa.Text),
    sa.Column("error", sa.Text),
    sa.Index("ontofn_batch_items_by_id", "id"),
)

# What the submitter of an action, proposal or batch said that it is for.
summaries = sa.Table(
    "ontofn_summaries",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("summary", sa.Text, nullable=False),
)

# Each proposal that a refresh has withdrawn. `new_id` is null if nothing was left to propose.
refreshes = sa.Table(
    "ontofn_refreshes",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("batch", sa.Text),
    sa.Column("new_id", sa.Text),
    sa.Column("new_batch", sa.Text),
    sa.Column("changes", sa.Text, nullable=False),  # Those in which the two proposals differ.
    sa.Index("ontofn_refreshes_by_batch", "batch"),
    sa.Index("ontofn_refreshes_by_new_id", "new_id"),
    sa.Index("ontofn_refreshes_by_new_batch", "new_batch"),
)

# The changes that an approver left out. `id` is that of their proposal, or of its batch.
left_out = sa.Table(
    "ontofn_left_out",
    metadata,
    sa.Column("proposal", sa.ForeignKey(proposals.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("before", sa.Text),
    sa.Column("after", sa.Text),
    sa.Index("ontofn_left_out_by_id", "id"),
)

# What the first page of a large action, proposal or batch shows. It can be worked out again.
overviews = sa.Table(
    "ontofn_overviews",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("facts", sa.Text, nullable=False),
    sa.Column("review", sa.Text, nullable=False),
    sa.Column("objects", sa.Text, nullable=False),
    sa.Column("rest", sa.Text, nullable=False),
)

tokens = sa.Table(
    "ontofn_tokens",
    metadata,
    sa.Column("sha256", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("user", sa.Text),
    sa.Column("issued_at", UtcTimestamp, nullable=False),
    sa.Column("expires_at", UtcTimestamp),
)

# The console's sessions. A session without a token is the owner's, opened by a one-time link.
sessions = sa.Table(
    "ontofn_sessions",
    metadata,
    sa.Column("sha256", sa.Text, primary_key=True),
    sa.Column("token_id", sa.ForeignKey(tokens.c.id, ondelete="CASCADE")),
    sa.Column("user", sa.Text),
    sa.Column("issued_at", UtcTimestamp, nullable=False),
    sa.Column("expires_at", UtcTimestamp, nullable=False),
)

staged_uploads = sa.Table(
    "ontofn_uploads",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("user", sa.Text),
    sa.Column("file", sa.Text, nullable=False),
    sa.Column("size_bytes", LONG, nullable=False),
    sa.Column("expires_at", UtcTimestamp, nullable=False),
)

# The tickets of actions that wait for busy objects.
write_queue = sa.Table(
    "ontofn_turns",
    metadata,
    sa.Column("number", LONG, primary_key=True),
    sa.Column("claims", sa.Text, nullable=False),
    sa.Column("expires", sa.Double, nullable=False),
    sqlite_autoincrement=True,
)

# The text of each blob, for searches. Until the blob has been read, its `extractor` is 0.
texts = sa.Table(
    "ontofn_texts",
    metadata,
    sa.Column("id", LONG, primary_key=True),
    sa.Column("sha256", sa.ForeignKey(blobs.c.sha256, ondelete="CASCADE"), nullable=False),
    sa.Column("extractor", sa.Integer, nullable=False),
    sa.Column("problem", sa.Text),
    sa.Column("text", sa.LargeBinary),
    sa.UniqueConstraint("sha256"),
    # These list the unread and the unreadable contents, without going through the others.
    sa.Index("ontofn_texts_by_extractor", "extractor", "sha256"),
    sa.Index(
        "ontofn_texts_with_problems",
        "sha256",
        sqlite_where=sa.text("problem IS NOT NULL"),
        postgresql_where=sa.text("problem IS NOT NULL"),
    ),
    sqlite_autoincrement=True,
)

# Their full-text index. Each database has its own kind, which is made along with `texts`.
texts_index = sa.Table(
    "ontofn_texts_index",
    sa.MetaData(schema=OWN_SCHEMA),
    sa.Column("rowid", LONG),
    sa.Column("terms"),
)
# A trigger lists each new blob as unread, so that none is missed even if an older ontofn stores it.
_LIST_AS_UNREAD = (
    "INSERT INTO {texts} (sha256, extractor) VALUES (NEW.sha256, 0) ON CONFLICT DO NOTHING"
)
_AFTER_CREATING_TEXTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE {index} USING fts5(terms, tokenize = 'ascii')",
        "CREATE TRIGGER IF NOT EXISTS ontofn_list_as_unread AFTER INSERT ON {blobs} "
        f"BEGIN {_LIST_AS_UNREAD}; END",
    ],
    "postgresql": [
        "CREATE TABLE {index} "
        "(rowid bigint PRIMARY KEY REFERENCES {texts} ON DELETE CASCADE, terms tsvector NOT NULL)",
        # Every search reads the list of pending entries, so it is kept short.
        "CREATE INDEX ontofn_texts_by_term ON {index} USING gin (terms) "
        "WITH (gin_pending_list_limit = 1024)",
        "CREATE OR REPLACE FUNCTION {prefix}ontofn_list_as_unread() RETURNS trigger "
        f"LANGUAGE plpgsql AS 'BEGIN {_LIST_AS_UNREAD}; RETURN NULL; END'",
        "DROP TRIGGER IF EXISTS ontofn_list_as_unread ON {blobs}",
        "CREATE TRIGGER ontofn_list_as_unread AFTER INSERT ON {blobs} "
        "FOR EACH ROW EXECUTE FUNCTION {prefix}ontofn_list_as_unread()",
    ],
}


@sa.event.listens_for(texts, "after_create")
def _complete_texts(_table: sa.Table, connection: sa.Connection, **_options: object) -> None:
    """Create the full-text index and the trigger, and list the existing blobs as unread."""
    schema = connection.schema_for_object(texts)
    prefix = f"{schema}." if schema else ""
    tables = {"index": texts_index, "texts": texts, "blobs": blobs}
    names = {role: prefix + table.name for role, table in tables.items()}
    for statement in _AFTER_CREATING_TEXTS[connection.dialect.name]:
        connection.exec_driver_sql(statement.format(prefix=prefix, **names))
    unread = sa.select(blobs.c.sha256, sa.literal(0))
    connection.execute(texts.insert().from_select(["sha256", "extractor"], unread))


# Notifications that wait to be sent. Those with a `group` wait to be combined first.
notifications = sa.Table(
    "ontofn_notifications",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("receiver", sa.Text, nullable=False),
    sa.Column("group", sa.Text),
    sa.Column("event", sa.Text, nullable=False),
    sa.Column("due", sa.Double, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("failure", sa.Text),
    sa.Index("ontofn_notifications_in_order", "group", "due"),
)

# The tables of live folders follow. In each, `type` names the folder's object type.
sync_bindings = sa.Table(
    "ontofn_sync_bindings",
    metadata,
    sa.Column("type", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("counter", LONG, nullable=False),
    sa.Column("host", sa.Text, nullable=False),
    sa.Column("database", sa.Text, nullable=False),
    sa.Column("folder", sa.Text, nullable=False),
)

sync_bases = sa.Table(
    "ontofn_sync_bases",
    metadata,
    sa.Column("type", sa.Text, primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("sha256", sa.Text),
    sa.Column("fingerprint", LONG, nullable=False),
    sa.Column("identity", sa.Text, nullable=False),
    sa.Column("pushing", sa.Text),
    sqlite_with_rowid=False,
)

sync_conflicts = sa.Table(
    "ontofn_sync_conflicts",
    metadata,
    sa.Column("type", sa.Text, primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("conflict", sa.Text, nullable=False),
)

sync_rounds = sa.Table(
    "ontofn_sync_rounds",
    metadata,
    sa.Column("type", sa.Text, primary_key=True),
    sa.Column("synced_at", UtcTimestamp),
    sa.Column("stopped", sa.Text),
    sa.Column("waiting", sa.Text, nullable=False),
)

sync_leases = sa.Table(
    "ontofn_sync_leases",
    metadata,
    sa.Column("type", sa.Text, primary_key=True),
    sa.Column("holder", sa.Text, nullable=False),
    sa.Column("host", sa.Text, nullable=False),
    sa.Column("pid", LONG, nullable=False),
    sa.Column("expires", sa.Double, nullable=False),
    sa.Column("is_wanted", sa.Boolean, nullable=False),
)
