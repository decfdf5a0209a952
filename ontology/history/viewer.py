"""Decides how much of an action or proposal one user is shown."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from ontology.errors import ProjectError
from ontology.history.diffs import with_visible_diffs
from ontology.history.entries import Entry, narrowed, without_details
from ontology.history.stored_entries import StoredEntry
from ontology.history.visibility import Visibility
from ontology.notices import without_file_names
from ontology.plan import Change
from ontology.query.predicates import EVERYTHING
from ontology.schema.access import OWNER, Access, User
from ontology.store.read.reader import Reader
from ontology.store.records.proposals import Approvers


@dataclass(frozen=True)
class Viewer:
    """The reader's user.

    `approvers_of` gives the roles that may approve an action, and `user_named` a user, by name.
    """

    reader: Reader
    approvers_of: Callable[[str], Collection[str]]
    user_named: Callable[[str | None], User | None] | None = None

    def entries(self, stored: Sequence[StoredEntry]) -> list[Entry]:
        """Return what the user may see of each entry, leaving out those that are hidden."""
        changes = (change for each in stored for change in each.plan.changes)
        earliest = min((each.number for each in stored if each.number is not None), default=None)
        visibility = Visibility(self.reader, changes, earliest)
        shown = (self._entry(x, visibility.shown(x.plan.changes, x.number)) for x in stored)
        return [entry for entry in shown if entry]

    def is_submitter_or_owner(self, entry: Entry) -> bool:
        user = self.reader.access.user
        return user is None or user.name == entry.user

    def is_approver(self, action: str, approvers: Approvers) -> bool:
        """Return whether the user has a role of the action's approvers, or of a proposal's."""
        roles = {*self.approvers_of(action), *(role for each in approvers for role in each)}
        user = self.reader.access.user
        return user is None or not roles.isdisjoint(user.roles)

    def reads_as_much_as(self, submitter: str | None) -> bool:
        """Return whether the user reads the whole of every type that a submitter may read.

        The submitter's words can then tell them nothing that is hidden from them.
        """
        own, theirs = self.reader.access, self._access_of(submitter)
        return all(
            own.readable(each, name) is EVERYTHING
            for each in filter(theirs.may_read, self.reader.schema)
            for name in each.properties
        )

    def _access_of(self, name: str | None) -> Access:
        """Return a user's access or, if that user is not known, the widest there is."""
        try:
            return Access(self.user_named(name)) if self.user_named else OWNER
        except ProjectError:
            return OWNER

    def _entry(self, stored: StoredEntry, changes: list[Change]) -> Entry | None:
        """Return the entry with its visible changes, and with its details if they may be seen."""
        entry, whole = narrowed(stored.head, changes), stored.plan
        if not self.is_submitter_or_owner(entry):
            is_approver = self.is_approver(entry.action, entry.approvers)
            # The code may have printed what is hidden from this user.
            if not is_approver or changes != whole.changes:
                is_shown = changes or is_approver
                return without_details(replace(entry, changes=changes)) if is_shown else None
            whole = replace(whole, warnings=without_file_names(whole.warnings))
        visible = with_visible_diffs(whole, changes, self.reader)
        return replace(
            entry,
            changes=changes,
            parameters=whole.parameters,
            code=whole.code,
            output=whole.output,
            warnings=visible.warnings,
            warning_count=len(visible.warnings),
            diffs=visible.diffs,
        )
