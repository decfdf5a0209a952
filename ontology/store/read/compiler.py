"""Compiles queries to SQL. A query may come from the sandbox, so all of it is checked again."""

import operator
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, assert_never

import sqlalchemy as sa

from ontology.errors import InvalidValue, LimitExceeded, ProjectError
from ontology.query import predicates as nodes
from ontology.query import words
from ontology.query.folding import folded
from ontology.query.limits import checked_size
from ontology.query.patterns import portable
from ontology.query.select import FoldedOrdering, Ordering, Select
from ontology.query.simplify import simplified
from ontology.schema.access import NOTHING, OWNER, Access
from ontology.schema.kinds import TEXT
from ontology.schema.model import Schema, TypeSchema
from ontology.schema.properties import Property
from ontology.store.db.dialect import Clause, Dialect, Expression, raw
from ontology.visible_names import VisibleNames

Statement = sa.Select[*tuple[Any, ...]]
FoundKeys = dict[nodes.HasWords, list[Any]]
"""The keys of the objects that each search of files matches."""

# SQLite parses `a OR b OR ...` into a tree as deep as the list is long, and stops at 1,000.
_WIDEST_JUNCTION = 100
_MOST_LETTERS = 2000
_LARGEST_LIMIT = 2**31 - 1
_LARGE_FILTER = 100
"""A filter with more parts than this is worth simplifying."""


class Compiler:
    """Compiles queries for one user.

    The user's grants are inside every statement, so that counts, links and pages all agree.
    """

    def __init__(self, schema: Schema, dialect: Dialect, access: Access = OWNER) -> None:
        self.access = access
        self.unbound: Compiler = Compiler(schema, dialect) if access.user else self
        """A compiler that no grant restricts. It also compiles the grants themselves."""
        self.schema = schema
        self._dialect = dialect
        self._is_for_large_filter = False
        self._found_keys: FoundKeys = {}

    def with_found(self, keys: FoundKeys) -> "Compiler":
        """Return a compiler for a filter whose searches of files have found these objects."""
        compiler = copy(self)
        compiler._found_keys = keys
        return compiler

    def select(self, select: Select) -> Statement:
        """Return the statement that loads the requested objects, in order."""
        type_schema = self.schema.type_named(select.type)
        limit = None if select.limit is None else min(max(select.limit, 0), _LARGEST_LIMIT)
        return (
            self.rows(type_schema, select.properties)
            .where(self.matching(select.where, type_schema))
            .order_by(*(self._ordering(each, type_schema) for each in select.order))
            .order_by(self._dialect.sortable(type_schema.key))
            .limit(limit)
        )

    def matching(self, predicate: nodes.Predicate, type_schema: TypeSchema) -> Clause:
        """Return the clause for the objects that the user may see and that match the filter.

        Raise `LimitExceeded` if the filter is too large.
        """
        compiler = self
        if checked_size(predicate) > _LARGE_FILTER:
            predicate = simplified(predicate)
            compiler = copy(self)
            compiler._is_for_large_filter = True
        return self._visible(type_schema) & compiler.condition(predicate, type_schema)

    def subject(self, node: Any, type_schema: TypeSchema) -> Property:
        """Return the property that a filter, an order, a metric or a grouping is about.

        It reads as null wherever it is hidden. A property that is hidden on every object raises the
        same `UnknownName` as one that does not exist.
        """
        if node.type != type_schema.name:
            raise InvalidValue(
                f"A set of {type_schema.name} cannot be filtered, sorted or grouped by {node.type}."
                f"{node.property}. Use one of {type_schema.name}'s properties, or follow a link."
            )
        subject = type_schema.properties.get(node.property)
        if subject is None or self.access.mask(type_schema, subject.name) is NOTHING:
            view = self.access.view(self.schema) if self.access.user else None
            raise type_schema.unknown_property(node.property, VisibleNames(view))
        return self._masked(subject)

    def condition(self, predicate: nodes.Predicate, type_schema: TypeSchema) -> Clause:
        """Return the clause for a filter alone. Unlike `matching`, it admits hidden objects too."""
        match predicate:
            case nodes.And(parts):
                clauses = [self.condition(part, type_schema) for part in parts]
                return _junction(sa.and_, sa.true(), clauses)
            case nodes.Or(parts):
                clauses = [self.condition(part, type_schema) for part in parts]
                return _junction(sa.or_, sa.false(), clauses)
            case nodes.Not(part):
                # SQL's NOT would leave a comparison with a null unknown.
                return _bracketed(self.condition(part, type_schema)).is_not(sa.true())
            case nodes.Reached():
                return self._reached(predicate, type_schema)
            case _:
                return self._test(predicate, self.subject(predicate, type_schema))

    def rows(self, type_schema: TypeSchema, names: Sequence[str] | None = None) -> Statement:
        """Return a statement for these properties, or all, of every row in the type's table.

        Hidden values are null, but hidden objects are not left out. Values stay as the driver gives
        them, for the client to decode.
        """
        properties = map(type_schema.property_named, names or type_schema.properties)
        return sa.select(
            *(self._dialect.loaded(self._masked(each)) for each in properties)
        ).select_from(type_schema.table)

    def _visible(self, type_schema: TypeSchema) -> Clause:
        """Return the clause for the objects that the user may see."""
        return self.unbound.condition(self.access.visible(type_schema), type_schema)

    def _masked(self, subject: Property) -> Property:
        """Return the property with a column that is null in each object on which it is hidden."""
        type_schema = self.schema.types[subject.owner]
        mask = self.access.mask(type_schema, subject.name)
        if mask is nodes.EVERYTHING:
            return subject
        shown = sa.case((_bracketed(self.unbound.condition(mask, type_schema)), subject.column))
        return replace(subject, column=shown)  # type: ignore[arg-type]

    def _bound(self, value: Expression) -> Expression:
        """Return a bound value in the form in which this filter compares with it."""
        return self._dialect.among_many(value) if self._is_for_large_filter else value

    def _any_element(self, array: Property, check: Callable[[Expression], Clause]) -> Clause:
        """Return the clause for the objects whose array has an element that passes `check`."""
        table = self.schema.types[array.owner].table
        return sa.exists().where(check(self._dialect.elements(array))).correlate(table)

    def _of_any_value(self, subject: Property, check: Callable[[Expression], Clause]) -> Clause:
        """Return the clause for the objects whose value, or an element of it, passes `check`."""
        is_array = subject.kind.family == "array"
        return self._any_element(subject, check) if is_array else check(raw(subject.column))

    def _ordering(self, ordering: Ordering, type_schema: TypeSchema) -> Expression:
        subject = self.subject(ordering, type_schema).check_comparable()
        if isinstance(ordering, FoldedOrdering):
            expression = self._dialect.folded(subject.column)
        else:
            expression = self._dialect.sortable(subject)
        directed = expression.desc() if ordering.descending else expression.asc()
        return directed.nulls_last() if subject.nullable else directed

    def _test(self, test: nodes.PropertyTest, subject: Property) -> Clause:
        """Return the clause for a test of one property."""
        dialect = self._dialect
        match test:
            case nodes.IsNull():
                return raw(subject.column).is_(None)
            case nodes.In(values=values):
                operands = [subject.operand(each) for each in values]
                if subject.kind.family == "integer":
                    operands = [each for each in operands if isinstance(each, int)]
                return dialect.is_in(subject, operands) if operands else sa.false()
            case nodes.Compare(operator=name, value=value):
                side = dialect.equatable(subject) if name == "eq" else dialect.sortable(subject)
                operand = self._bound(dialect.literal(subject, subject.operand(value)))
                clause: Clause = getattr(operator, name)(side, operand)
                return clause
            case nodes.CompareFolded():
                return self._folded_test(test, subject)
            case nodes.Contains(value=value):
                wanted = dialect.element_literal(subject, subject.element().operand(value))
                return self._any_element(subject, lambda element: element == self._bound(wanted))
            case nodes.HasWords() if subject.kind.family == "media":
                return self._file_test(test, subject)
            case nodes.StartsWith() | nodes.HasWords() | nodes.Matches():
                return self._text_test(test, subject)
            case _:
                assert_never(test)

    def _folded_test(self, test: nodes.CompareFolded, subject: Property) -> Clause:
        """Return the clause for a test of a value's folded text, or of any element's."""
        if subject.kind.family != "array":
            subject.check_comparable()
        wanted = folded(replace(subject, kind=TEXT).operand(test.value))
        is_uuid = (subject.kind.element or subject.kind).family == "uuid"
        if is_uuid:  # Only PostgreSQL keeps a UUID's hyphens.
            wanted = wanted.replace("-", "")

        def check(value: Expression) -> Clause:
            if is_uuid:
                value = sa.func.replace(sa.cast(value, sa.Text), "-", "")
            if test.operator == "contains":
                return self._dialect.contains_folded(value, wanted)
            clause: Clause = getattr(operator, test.operator)(
                self._dialect.folded(value), raw(wanted)
            )
            return clause

        return self._of_any_value(subject, check)

    def _file_test(self, test: nodes.HasWords, subject: Property) -> Clause:
        """Return the clause for a search of files, which has been answered beforehand."""
        if test not in self._found_keys:
            raise ProjectError(
                f"A grant cannot search the files in {subject}. Keep what it needs in a property."
            )
        keys = self._found_keys[test]
        key = self.schema.types[subject.owner].key
        return self._dialect.is_in(key, keys) if keys else sa.false()

    def _text_test(
        self, test: nodes.StartsWith | nodes.HasWords | nodes.Matches, subject: Property
    ) -> Clause:
        """Return the clause for a search of a text, or of any element of an array of texts."""
        holds = partial(self._of_any_value, subject)
        if isinstance(test, nodes.StartsWith):
            prefix = subject.text().operand(test.prefix)
            wanted = self._bound(raw(prefix))
            return holds(lambda text: raw(sa.func.substr(text, 1, len(prefix))) == wanted)
        if isinstance(test, nodes.Matches):
            pattern = portable(subject.text().operand(test.pattern))
            return holds(lambda text: self._dialect.fits(text, pattern))
        patterns = word_patterns(test, subject)
        matches = [holds(lambda text, each=each: text.regexp_match(raw(each))) for each in patterns]  # type: ignore[misc]
        return _junction(sa.and_, sa.true(), matches) if matches else sa.false()

    def _reached(self, reached: nodes.Reached, type_schema: TypeSchema) -> Clause:
        """Return the clause for the objects that a link leads to from visible, matching ones."""
        link = self.schema.type_named(reached.type).link_to(reached.link, type_schema.name)
        # Uncorrelated, so that for a self link the inner table hides the outer one.
        sources = self._visible(link.source) & self.condition(reached.where, link.source)
        foreign_key = self._masked(link.reference.property).column if link.reference else None
        if link.source_holds_key:
            keys = sa.select(raw(foreign_key)).select_from(link.source.table).where(sources)
        else:
            source_keys = _as_cte(sa.select(raw(link.source.key.column)).where(sources))
            if foreign_key is not None:
                return raw(foreign_key).in_(source_keys)
            keys = sa.select(raw(link.target_column)).where(
                raw(link.source_column).in_(source_keys)
            )
        return raw(type_schema.key.column).in_(_as_cte(keys))


def _as_cte(keys: Statement) -> Statement:
    """Return the query as a common table expression, as SQLite parses few nested queries."""
    return sa.select(*keys.correlate(None).cte().columns).correlate(None)


def word_patterns(test: nodes.HasWords, subject: Property) -> list[str]:
    """Return the patterns that must all match, or raise `LimitExceeded` for a long search."""
    wanted = words.words_in(subject.search_terms(test.terms))
    # A fuzzy pattern spells a word out again for each of its letters.
    letters = sum(len(word) ** 2 if test.fuzzy else len(word) for word in wanted)
    if letters > _MOST_LETTERS:
        raise LimitExceeded("This search has too many letters. Use fewer terms, or in_().")
    return words.patterns_for(test.match, wanted, test.fuzzy)


def _junction(join: Callable[..., Clause], neutral: Clause, clauses: Sequence[Clause]) -> Clause:
    """Join clauses with AND or OR, as a balanced tree if there are many of them."""
    if len(clauses) <= _WIDEST_JUNCTION:
        return join(neutral, *clauses)
    halves = clauses[: len(clauses) // 2], clauses[len(clauses) // 2 :]
    return join(*(_bracketed(_junction(join, neutral, half)) for half in halves))


def _bracketed(clause: Clause) -> Clause:
    """Return the clause in brackets that SQLAlchemy will not flatten away."""
    return raw(sa.tuple_(clause))
