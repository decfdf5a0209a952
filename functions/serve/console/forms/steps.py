"""Takes a form through its steps: it is filled in, previewed, and applied."""

import json
from dataclasses import dataclass
from typing import Any

from fastapi import Response
from starlette.datastructures import FormData

from functions.actions.operations import Operation
from functions.actions.previewed import Previewed
from functions.actions.seen_values import version_of
from functions.actions.submission import SubmitOptions
from functions.serve.console.files.shown_files import keep_preview
from functions.serve.console.forms.draft import Draft
from functions.serve.console.forms.form import VALUES, OperationForm
from functions.serve.console.forms.previews import preview_page
from functions.serve.console.review.changes import Place
from functions.serve.console.templating import entry_url, see
from functions.serve.console.visitor import Visitor, field
from functions.serve.failures import for_caller, status_of
from functions.serve.previews import FilledForm, Preview
from ontology.errors import (
    AlreadyExists,
    Conflict,
    FunctionFailed,
    NothingToEdit,
    OntologyError,
    TimedOut,
)
from ontology.store.records.summaries import checked_summary

# The errors whose own messages are written for whoever wrote the code.
_PLAIN_WORDS: dict[type[OntologyError], str] = {
    FunctionFailed: "The action stopped on an error, so nothing was changed. Check what you "
    "entered, or send the details below to the project's owner.",
    TimedOut: "The action took too long and was stopped, so nothing was changed.",
    NothingToEdit: "An object that this would change is no longer there, so nothing was changed.",
    AlreadyExists: "This would create an object that is already there, so nothing was changed.",
}


def form_page(form: OperationForm, draft: Draft, status: int = 200, **context: Any) -> Response:
    """Render a form with what has been typed in it."""
    draft.keep_files()
    context = {"problem": None, "details": None, "has_run": False, **context}
    return draft.visitor.page("form", status, form=form, draft=draft, root=VALUES, **context)


def answer(visitor: Visitor, form: OperationForm, sent: FormData) -> Response:
    """Do what the form's pressed button asks for. After any failure, show the form as it was."""
    draft = Draft.sent_by(visitor, sent)
    button = field(sent, "do") or "preview"
    if button != "run":  # Otherwise an upload needs its file kept only if it fails.
        draft.keep_files()
    if button not in ("preview", "apply", "run"):
        form.press(draft, button)
        return form_page(form, draft, 400 if draft.problems else 200)
    try:
        return _Request(form, draft, sent).carry_out(button)
    except OntologyError as error:
        shown = for_caller(error, visitor.request.scope["state"])
        context = {} if form.place(shown, draft) else _in_plain_words(shown)
        return form_page(form, draft, status_of(shown)[0], **context)


@dataclass(frozen=True)
class _Request:
    """A form that has been sent to be previewed, to be applied as previewed, or to run at once."""

    form: OperationForm
    draft: Draft
    sent: FormData

    def carry_out(self, button: str) -> Response:
        operation = self.form.operation(self.draft)
        if self.draft.problems:
            return form_page(self.form, self.draft, 400)
        checked_summary(self.draft.text("summary"))
        if button == "run":
            # After the Back button, the same page may send something else, which is a new request.
            content = version_of(json.dumps(operation.identities()))
            return self._submit(operation, f"{field(self.sent, 'once')}:{content}")
        return self._apply(operation) if button == "apply" else self._preview(operation)

    def _preview(self, operation: Operation, conflict: Conflict | None = None) -> Response:
        visitor = self.draft.visitor
        plan = visitor.project.preview_operation(operation)
        filled = FilledForm(self.form.title, self.form.address, self.draft.entries)
        id = keep_preview(visitor, plan, filled)
        return preview_page(visitor, id, Preview(plan, filled), Place(), conflict)

    def _apply(self, operation: Operation) -> Response:
        visitor, id = self.draft.visitor, field(self.sent, "preview")
        kept = visitor.site.previews.get(visitor.name, id)
        plan = kept.plan if kept and kept.form and kept.form.address == self.form.address else None
        try:
            done = self._submit(Previewed(operation, field(self.sent, "fingerprint"), plan), id)
        except Conflict as conflict:
            done = self._preview(operation, conflict)
        visitor.site.previews.discard(visitor.name, id)
        return done

    def _submit(self, operation: Operation, key: str) -> Response:
        options = SubmitOptions(f"console:{key}", summary=self.draft.text("summary"))
        receipt = self.draft.visitor.project.submit(operation, options)
        if receipt.id is None:
            return form_page(self.form, self.draft, has_run=True, details=receipt.output)
        return see(entry_url(receipt.id, is_proposal=receipt.status != "applied"))


def _in_plain_words(error: OntologyError) -> dict[str, str]:
    """Return the `problem` to show, and the `details` to fold away."""
    for kind, words in _PLAIN_WORDS.items():
        if isinstance(error, kind):
            return {"problem": words, "details": str(error)}
    return {"problem": error.message, "details": error.output}
