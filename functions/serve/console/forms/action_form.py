"""The form of an action, made from its signature and docstring."""

import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import quote

import docstring_parser

from functions.actions.operations import CallAction
from functions.actions.rights import could_act
from functions.loading.catalog import EXECUTE_WITH_EDITS
from functions.loading.function import Function
from functions.present.json_data import to_json_data
from functions.present.titles import label_of
from functions.serve.console.forms.annotations import field_for, member_for
from functions.serve.console.forms.containers import Struct
from functions.serve.console.forms.draft import Draft
from functions.serve.console.forms.field import Member
from functions.serve.console.forms.form import VALUES, OperationForm
from functions.serve.console.forms.references import Picker
from functions.serve.console.forms.scalars import Text
from functions.serve.console.visitor import Visitor
from ontology.errors import InvalidValue, ObjectNotFound, OntologyError
from ontology.schema.model import TypeSchema


class ActionForm(OperationForm):
    """Calls one action."""

    section = ("Actions", "/actions")

    def __init__(self, visitor: Visitor, function: Function) -> None:
        self.function = function
        self.title = label_of(function.name)
        self.address = f"/actions/{quote(function.name)}"
        description = docstring_parser.parse(function.doc).description or ""
        self.paragraphs = [each for each in description.split("\n\n") if each.strip()]
        self.is_previewable = visitor.project.rules.is_previewable(function.name)
        self.fields = Struct(find_members=self._members)

    def new_draft(self, visitor: Visitor, keys: Mapping[str, str]) -> Draft:
        """Return a draft with the defaults, and with the objects that `keys` gives by parameter."""
        picked = {}
        for name, picker in self._pickers().items():
            with suppress(KeyError, InvalidValue):
                picked[name] = to_json_data(picker.type.key.parse_text(keys[name]))
        draft = Draft(visitor)
        self.fields.write(draft, VALUES, picked)
        return draft

    def parameters_taking(self, type_schema: TypeSchema) -> list[str]:
        """Return the parameters that take one or several objects of this type."""
        return [name for name, each in self._pickers().items() if each.type is type_schema]

    def operation(self, draft: Draft) -> CallAction:
        values = self.fields.read(draft, VALUES)
        # A default that still stands is left to the function, since JSON may hold it inexactly.
        defaults = {x.name: repr(x.default) for x in self.fields.members if x.default is not None}
        given = {x: v for x, v in values.items() if x not in defaults or repr(v) != defaults[x]}
        return CallAction(self.function.name, [given])

    def place(self, error: OntologyError, draft: Draft) -> bool:
        blamed = [name for name in error.parameters if name in self.function.parameters]
        for name in blamed:
            draft.complain(f"{VALUES}.{name}", _fault_in(name, error))
        return bool(blamed)

    def _members(self) -> list[Member]:
        hints, descriptions = self.function.hints, self.function.descriptions
        fields = {name: field_for(hint) for name, hint in hints.items()}
        if self.function.name == EXECUTE_WITH_EDITS and hints.get("code") is str:
            fields["code"] = Text(is_code=True)
        return [
            member_for(name, fields[name], descriptions.get(name), each.default)
            for name, each in self.function.parameters.items()
        ]

    def _pickers(self) -> dict[str, Picker]:
        return {x.name: x.field for x in self.fields.members if isinstance(x.field, Picker)}


def action_forms(visitor: Visitor) -> list[ActionForm]:
    """Return the form of each action that the visitor's roles and grants let them use, by title."""
    project = visitor.project
    forms = (
        ActionForm(visitor, each)
        for name, each in project.catalog.actions.items()
        if not each.unsupported and could_act(name, project.rules, project.store.live.access)
    )
    return sorted(forms, key=lambda x: x.title)


def _fault_in(parameter: str, error: OntologyError) -> str:
    """Return what an error says about one parameter, without the programmer's words around it."""
    if isinstance(error, ObjectNotFound):
        return "That is no longer there. Pick another."
    # The message lists each fault as "place: reason", where a place is such as "lines.0.price".
    pattern = rf"[.;] {re.escape(parameter)}(?:\.(\S*))?: (.+?)(?=; \S+: |; and \d|\. It takes: )"
    faults = [
        _place_in_words(place) + re.sub(r"^(Input|String|Decimal input) ", "This ", reason)
        for place, reason in re.findall(pattern, error.message, re.DOTALL)
    ]
    return ". ".join(faults) + "." if faults else "The action cannot take this value."


def _place_in_words(place: str) -> str:
    steps = [f"row {int(x) + 1}" if x.isdecimal() else x for x in place.split(".") if x]
    return f"{label_of(', '.join(steps))}: " if steps else ""
