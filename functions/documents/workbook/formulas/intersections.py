"""Finds where a plain formula takes one value out of several: its implicit intersections.

Today's Excel calculates what is typed for every value of a range. It stores a formula as plain
only if that makes no difference, and shows a plain formula with `@` wherever it would.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from functions.documents.workbook.book import DefinedName
from functions.documents.workbook.formulas import shapes
from functions.documents.workbook.formulas.references import name_of
from functions.documents.workbook.formulas.shapes import ARRAY, ONE, RANGE, Shape
from functions.documents.workbook.formulas.signatures import SIGNATURES, Parameter
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.formulas.tree import Expression, Node, operands_of, parse
from functions.documents.workbook.formulas.vocabulary import Vocabulary

_AGGREGATES_OF_RANGES = [str(number) for number in range(1, 14)]
"""The first arguments with which AGGREGATE takes only ranges, rather than an array and a k."""


class Intersection(NamedTuple):
    operand: Expression
    would_spill: bool
    """Whether its values would reach the formula's result, rather than a function such as SUM."""


@dataclass
class Intersections:
    implicit: list[Intersection] = field(default_factory=list)
    spelled_out: list[Node] = field(default_factory=list)
    """The calls of SINGLE, the stored form of `@`, that a plain formula does not need."""
    calls_array_function: bool = False
    """Whether it calls one of the newer functions that return arrays, such as FILTER."""

    @property
    def needs_array(self) -> bool:
        return bool(self.implicit) or self.calls_array_function


def intersections_in(stored: str, vocabulary: Vocabulary, sheet: str) -> Intersections:
    """Return the intersections that a stored formula makes if it is not an array formula."""
    finder = _Finder(vocabulary, sheet, {})
    try:
        finder.expression(parse(tokenize(stored)), _Context(_Takes.ONE_VALUE, True, {}))
    except RecursionError:  # Hundreds of brackets. An array formula is right whatever they hold.
        return Intersections(calls_array_function=True)
    return finder.found


class _Takes(Enum):
    """What a plain formula accepts in some place."""

    ONE_VALUE = auto()
    ONE_CELL = auto()
    """One cell of a range, but all of an array."""
    RANGES = auto()
    """Any range or array, but an operator there takes one cell."""
    ANYTHING = auto()


class _Context(NamedTuple):
    takes: _Takes
    reaches_result: bool
    variables: Mapping[str, Shape]

    def reduces(self, shape: Shape) -> bool:
        takes_cell = self.takes is _Takes.ONE_CELL and shape.is_reference
        return shape.is_many and (takes_cell or self.takes is _Takes.ONE_VALUE)

    def inside(self, parameter: Parameter) -> "_Context":
        """Return the context of an argument of a function that is called in this one."""
        takes = outer = self.takes
        match parameter:
            case Parameter.ARRAY:
                return _Context(_Takes.ANYTHING, False, self.variables)
            case Parameter.RANGE:
                takes = outer if outer is _Takes.ANYTHING else _Takes.RANGES
                return _Context(takes, False, self.variables)
            case Parameter.VALUE:
                takes = _Takes.ONE_CELL if outer is _Takes.RANGES else outer
            case Parameter.CONDITION:
                takes = outer if outer is _Takes.ONE_VALUE else _Takes.ONE_CELL
            case Parameter.SCALAR:
                takes = _Takes.ONE_VALUE
            case Parameter.BRANCH:
                takes = _Takes.RANGES if outer is _Takes.ANYTHING else outer
        return _Context(takes, self.reaches_result, self.variables)


class _Finder:
    """Walks a formula. Each method returns the shape that is left after any intersection."""

    def __init__(self, vocabulary: Vocabulary, sheet: str, names: dict[DefinedName, Shape]) -> None:
        self._vocabulary, self._sheet, self._names = vocabulary, sheet, names
        self.found = Intersections()

    def expression(self, nodes: Expression, context: _Context) -> Shape:
        if not any(each.is_arithmetic for each in nodes):
            return self._operand(nodes, context) if nodes else ONE
        inner = context.inside(Parameter.VALUE)
        return shapes.calculated_from([self._operand(each, inner) for each in operands_of(nodes)])

    def _operand(self, nodes: Expression, context: _Context) -> Shape:
        if len(nodes) == 1:
            shape = self._node(nodes[0], context)
        else:  # Ranges that are joined or intersected, or a LAMBDA and its arguments.
            for each in nodes:
                self._node(each, context.inside(Parameter.RANGE))
            shape = RANGE
        is_position = nodes[0].function in ("ROW", "COLUMN") and context.takes != _Takes.ANYTHING
        if context.reduces(shape) or (is_position and shape.is_many):
            self.found.implicit.append(Intersection(nodes, context.reaches_result))
            return ONE
        return shape

    def _node(self, node: Node, context: _Context) -> Shape:
        match node.token.kind:
            case Kind.REFERENCE | Kind.TABLE:
                return shapes.shape_of_cells(node.token)
            case Kind.NAME:
                return self._name(node, context)
            case Kind.OPEN_ARRAY:
                return ARRAY if len(node.arguments) > 1 else ONE
            case Kind.OPEN if len(node.arguments) == 1:
                return self.expression(node.arguments[0], context)
            case Kind.OPEN:
                self._arguments(node, context.inside(Parameter.RANGE))
                return RANGE
            case Kind.FUNCTION:
                return self._call(node, context)
        return ONE

    def _name(self, node: Node, context: _Context) -> Shape:
        if (variable := context.variables.get(node.token.text.casefold())) is not None:
            return variable
        name = name_of(node.token)
        if (defined := self._vocabulary.definition(name, self._sheet)) is None:
            return RANGE if self._vocabulary.book.find_table(name.name) else ONE
        if defined not in self._names:
            self._names[defined] = ARRAY  # In case it refers to itself.
            inner = _Finder(self._vocabulary, self._sheet, self._names)
            self._names[defined] = inner.expression(
                parse(tokenize(defined.formula)), _Context(_Takes.ANYTHING, False, {})
            )
        return self._names[defined]

    def _call(self, call: Node, context: _Context) -> Shape:
        if call.function is None:
            return self._other_call(call, context)
        if call.function == "LET":
            return self._let(call, context)
        if call.function == "SINGLE":
            return self._single(call, context)
        signature = SIGNATURES[call.function]
        parameters = [_parameter(call, index) for index in range(len(call.arguments))]
        given = [
            self.expression(argument, context.inside(parameter))
            for argument, parameter in zip(call.arguments, parameters, strict=True)
        ]
        if signature.returns_array:
            self.found.calls_array_function |= bool(signature.prefix)
            return ARRAY
        if call.function in ("ROW", "COLUMN"):
            is_row = call.function == "ROW"
            return Shape(is_row and given[0].is_tall, not is_row and given[0].is_wide)
        pairs = zip(given, parameters, strict=True)
        passed_on = [shape for shape, x in pairs if x not in (Parameter.RANGE, Parameter.ARRAY)]
        return shapes.either(shapes.shape_of_selection(call, given), *passed_on)

    def _other_call(self, call: Node, context: _Context) -> Shape:
        """Take the call of a macro, or of a LAMBDA by its name."""
        name = name_of(call.token)
        is_variable = name.name.casefold() in context.variables
        if is_variable or self._vocabulary.definition(name, self._sheet):
            self.found.calls_array_function = True
            self._arguments(call, context.inside(Parameter.ARRAY))
            return ARRAY
        self._arguments(call, context.inside(Parameter.RANGE))
        return ONE

    def _let(self, call: Node, context: _Context) -> Shape:
        *pairs, result = call.arguments
        for name, value in zip(pairs[::2], pairs[1::2], strict=False):
            shape = self.expression(value, context.inside(Parameter.RANGE))
            new = {each.token.text.casefold(): shape for each in name}
            context = context._replace(variables={**context.variables, **new})
        return self.expression(result, context)

    def _single(self, call: Node, context: _Context) -> Shape:
        argument, implicit = call.arguments[0], self.found.implicit
        self.expression(argument, context._replace(reaches_result=False))
        if implicit and implicit[-1].operand is argument:
            implicit.pop()
            self.found.spelled_out.append(call)
        return ONE

    def _arguments(self, node: Node, context: _Context) -> None:
        for each in node.arguments:
            self.expression(each, context)


def _parameter(call: Node, index: int) -> Parameter:
    if call.function == "AGGREGATE" and index > 2:
        first = "".join(each.token.text for each in call.arguments[0])
        if first in _AGGREGATES_OF_RANGES:
            return Parameter.RANGE
    return SIGNATURES[call.function or ""].parameter(index)
