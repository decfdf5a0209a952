"""What can be done to one object: the actions that take it, editing it, and uploading to it."""

from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from functions.actions.editing import editable_properties, may_set
from functions.actions.seen_values import version_of
from functions.loading.catalog import UPLOAD
from functions.present.titles import label_of
from functions.serve.console.forms.action_form import action_forms
from functions.serve.console.forms.edit_form import EditForm, edit_url
from functions.serve.console.forms.form import VALUES
from functions.serve.console.forms.receiving import FormWithFiles
from functions.serve.console.forms.steps import answer, form_page
from functions.serve.console.forms.upload_form import UploadForm
from functions.serve.console.tables.table_page import Key
from functions.serve.console.visitor import Visiting, Visitor
from functions.serve.routing import Segment, in_read_pool, in_run_pool
from ontology.errors import NotPermitted
from ontology.schema.object_type import ObjectType
from ontology.schema.properties import Property
from ontology.values import as_text

router = APIRouter()


@router.get("/edit/{type}/{key}")
@in_read_pool
def edit_page(caller: Visiting, type: Segment, key: Key) -> Response:
    found = caller.object_at(type, key)
    if not (properties := _editable(caller, found)):
        raise NotPermitted("There is nothing in this object that you may edit.")
    form = EditForm(caller, found._type, found.get_primary_key(), properties)
    return form_page(form, form.new_draft(caller, found))


@router.post("/edit/{type}/{key}")
@in_run_pool
def edit(caller: Visiting, type: Segment, key: Key, sent: FormWithFiles) -> Response:
    # The fields are those that were shown, so that one which has since been locked gets a refusal.
    type_schema = caller.type_named(type)
    visible = caller.properties(type_schema).values()
    shown = (each for each in visible if f"{VALUES}.{each.name}~seen" in sent)
    form = EditForm(caller, type_schema, type_schema.key.parse_text(key), shown)
    return answer(caller, form, sent)


@router.post("/objects/{type}/{key}/{property}")
@in_run_pool
def upload(
    caller: Visiting, type: Segment, key: Key, property: Segment, sent: FormWithFiles
) -> Response:
    found = caller.object_at(type, key)
    subject = caller.property_named(found._type, property)
    if subject.name not in _uploadable(caller, found):
        raise NotPermitted("You may not upload a file there.")
    return answer(caller, UploadForm(found, subject.name), sent)


def offers_for(visitor: Visitor, found: ObjectType) -> dict[str, Any]:
    """Return what object.html offers the visitor to do with this object."""
    key = found.get_primary_key()
    actions = {}
    for form in action_forms(visitor):
        parameters = form.parameters_taking(found._type)
        for name in parameters:
            title = f"{form.title} (as {label_of(name)})" if parameters[1:] else form.title
            actions[f"{form.address}?{urlencode({name: as_text(key)})}"] = title
    return {
        "actions": actions,
        "edit": edit_url(found._type.name, key) if _editable(visitor, found) else None,
        "uploads": {x: version_of(getattr(found, x)) for x in _uploadable(visitor, found)},
    }


def _editable(visitor: Visitor, found: ObjectType) -> list[Property]:
    project, key = visitor.project, found.get_primary_key()
    return [*editable_properties(project.rules, project.store.live, found._type, key)]


def _uploadable(visitor: Visitor, found: ObjectType) -> list[str]:
    """Return the media properties of this object to which the visitor may upload a file."""
    project, key = visitor.project, found.get_primary_key()
    if not project.rules.may_change(UPLOAD, found._type):
        return []
    return [x.name for x in found._type.media if may_set(project.store.live, x, key, UPLOAD)]
