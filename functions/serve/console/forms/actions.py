"""The pages that list the actions, and that run one."""

from fastapi import APIRouter, Response

from functions.loading.catalog import EXECUTE_WITH_EDITS
from functions.serve.console.forms.action_form import ActionForm, action_forms
from functions.serve.console.forms.draft import Draft
from functions.serve.console.forms.receiving import FormWithFiles
from functions.serve.console.forms.references import Picker
from functions.serve.console.forms.steps import answer, form_page
from functions.serve.console.visitor import Visiting, Visitor
from functions.serve.routing import Segment, in_read_pool, in_run_pool
from ontology.errors import Unsupported

router = APIRouter()


@router.get("/actions")
@in_read_pool
def actions(caller: Visiting) -> Response:
    forms = action_forms(caller)
    for_code = [each for each in forms if each.function.name == EXECUTE_WITH_EDITS]
    return caller.page("actions", forms=[x for x in forms if x not in for_code], for_code=for_code)


@router.get("/actions/{name}")
@in_read_pool
def blank_form(caller: Visiting, name: Segment) -> Response:
    """Show an action's form. The query may give the key of an object for each parameter."""
    form = _form_of(caller, name)
    return form_page(form, form.new_draft(caller, caller.request.query_params))


@router.post("/actions/{name}")
@in_run_pool
def filled_form(caller: Visiting, name: Segment, sent: FormWithFiles) -> Response:
    return answer(caller, _form_of(caller, name), sent)


@router.get("/choices/{type}")
@in_read_pool
def choices(caller: Visiting, type: Segment, name: str, search: str, many: bool) -> Response:
    """Show what the search of a form's picker finds, for the page's script to put in place."""
    picker = Picker(type=caller.type_named(type), many=many)
    draft = Draft(caller, {f"{name}~search": [search]})
    return caller.page("choices", field=picker, name=name, draft=draft)


def _form_of(visitor: Visitor, name: str) -> ActionForm:
    function = visitor.project.catalog.action_named(name)
    if function.unsupported:
        raise Unsupported("This action cannot be run here. Tell the project's owner.")
    return ActionForm(visitor, function)
