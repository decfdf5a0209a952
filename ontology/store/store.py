"""A project's data, as one user sees it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from typing import Self

import sqlalchemy as sa

from ontology.errors import OntologyError
from ontology.media import Media
from ontology.plan import Plan, Receipt
from ontology.reads import Reads
from ontology.schema.access import User
from ontology.schema.model import Schema
from ontology.store.commit.transaction import Approval, Commit, CommitOptions, PlanCheck
from ontology.store.db.database import Database, retry_on_contention
from ontology.store.db.opening import prepare
from ontology.store.media.blobs import BlobWriter
from ontology.store.media.staging import stage, with_lasting_id
from ontology.store.read.reader import Reader
from ontology.store.records.notifications import Notifier
from ontology.store.search.file_search import FileSearch
from ontology.store.search.file_text import Extractor
from ontology.store.search.searches import searches_files
from ontology.uploads import Upload, UploadLimits, Uploads


class Store:
    """Gives snapshots to read and commits plans, with one user's grants.

    `live` is a reader that always sees the latest data. `user` is None for the owner. Without an
    `extractor`, files cannot be searched.
    """

    def __init__(
        self,
        schema: Schema,
        database: Database,
        limits: UploadLimits,
        extractor: Extractor | None = None,
    ) -> None:
        self.schema = schema
        self.user: User | None = None
        self.database = database
        self.check_plan: PlanCheck | None = None
        """A further rule for every plan, which is applied in the transaction that writes it."""
        self.notifier = Notifier(database)
        self._limits = limits
        try:
            prepare(self.database, schema)
        except BaseException:
            self.close()
            raise
        self.file_search = FileSearch(schema, database, extractor) if extractor else None
        self.live = self._reader(Uploads(UploadLimits(limits.media_mb)), None)

    @property
    def user_name(self) -> str | None:
        """The user's name, or None for the owner."""
        return self.user.name if self.user else None

    def as_user(self, user: User | None) -> Self:
        """Return the same data, bound by this user's grants.

        A user's errors leave out details of the database, and so do those of any store made from
        theirs.
        """
        other = copy(self)
        other.user = user
        other.database = self.database.redacting() if user else self.database
        other.live = other._reader(Uploads(self.live.uploads.limits), user)
        return other

    def for_batch(self, id: str) -> Self:
        """Return the same store, whose commits are reported together, as those of this batch."""
        return self.grouping_events(id, batch=id)

    def grouping_events(self, group: str, batch: str | None = None) -> Self:
        """Return the same store, whose notifications wait for `notifier.end_group`."""
        other = copy(self)
        other.notifier = replace(self.notifier, group=group, batch=batch)
        return other

    @contextmanager
    def snapshot(self, *, bulk: bool = False) -> Iterator[Reader]:
        """Yield a reader of the data as they are now. Afterwards, it reads the latest data.

        For `bulk` work, there is no limit on the total of its uploads.
        """
        version = self.database.dialect.version()
        with (
            self.database.reading() as connection,
            self.reader_on(connection, self.user) as reader,
        ):
            reader.version = version
            reader.may_save_texts = True
            if bulk:
                reader.uploads.limits = self.live.uploads.limits
            yield reader

    @contextmanager
    def recorded_snapshot(self) -> Iterator[Reader]:
        """Yield a snapshot that records its reads, for the commit of its plan to check."""
        with self.snapshot() as reader:
            reader.reads = Reads()
            try:
                yield reader
            finally:
                reader.reads = None

    def rehearse(self, plan: Plan, approval: Approval | None = None) -> None:
        """Write the plan and roll back, to raise what only the database's constraints can find."""
        if plan.changes:
            options = CommitOptions(approval=approval)
            self._index_searched_files(plan, options)
            retry_on_contention(self._commit_of(plan, options).rehearse)

    def commit(self, plan: Plan, options: CommitOptions) -> Receipt:
        """Apply the plan in one transaction, or store it as a proposal if it has approvers."""
        if not plan.changes and not options.key:
            return plan.receipt(None, "unchanged")
        self._index_searched_files(plan, options)
        return retry_on_contention(self._commit_of(plan, options).run)

    def commit_all(
        self, plans: Sequence[Plan], also: Callable[[sa.Connection], None]
    ) -> list[Receipt]:
        """Apply the plans as one action each, and call `also`, all in one transaction."""
        commits = [self._commit_of(plan, CommitOptions()) for plan in plans]
        return retry_on_contention(lambda: Commit.run_together(self.database, commits, also))

    def stage(self, content: bytes, filename: str, *, reuse: bool = False) -> Media:
        """Keep a file for a later action of this user's, on any server.

        With `reuse`, the same file always gets the same rid, and sending it again renews it.
        """
        upload = Uploads(self._limits).add(content, filename)
        if reuse:
            upload = with_lasting_id(upload, self.user)
        self.keep([upload], lambda connection: stage(connection, upload, self.user, self._limits))
        return Media(upload.source, upload.file, self.live)

    def keep(self, uploads: list[Upload], also: Callable[[sa.Connection], None]) -> None:
        """Store files that no object holds yet, and call `also` in the same transaction."""
        blob_writer = BlobWriter(self.database, uploads)

        def transaction() -> None:
            blob_writer.upload_to_blob_store()
            with self.database.writing() as connection:
                also(connection)
                blob_writer.record(connection)
                self.database.commit(connection)

        retry_on_contention(transaction)

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def reader_on(self, connection: sa.Connection, user: User | None) -> Iterator[Reader]:
        """Yield a reader that reads inside this connection's transaction, as this user."""
        reader = self._reader(Uploads(self._limits, self.live.uploads), user)
        with reader.pinned_to(connection):
            yield reader

    def _index_searched_files(self, plan: Plan, options: CommitOptions) -> None:
        """Index the new files that a commit will search, so that no writer has to wait for that.

        A commit repeats its plan's queries inside its transaction, which holds the write lock.
        """
        if not options.checks_reads or not self.database.dialect.may_have_changed(plan.version):
            return
        for query in filter(None, (each.select or each.aggregation for each in plan.reads)):
            if searches_files(query.where, self.schema):
                # The commit meets any error again, and words it for its user.
                with suppress(OntologyError), self.snapshot() as snapshot:
                    snapshot.index_searched_files(query)

    def _commit_of(self, plan: Plan, options: CommitOptions) -> Commit:
        return Commit(
            self.database, self.reader_on, self.user, plan, options, self.notifier, self.check_plan
        )

    def _reader(self, uploads: Uploads, user: User | None) -> Reader:
        return Reader(self.schema, self.database, uploads, user, self.file_search)
