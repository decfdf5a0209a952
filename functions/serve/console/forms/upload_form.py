"""The form that puts a file in a property of an object."""

from urllib.parse import quote

from functions.actions.operations import Upload
from functions.actions.seen_values import Outdated, version_of
from functions.present.values import text_of
from functions.serve.console.forms.containers import Struct
from functions.serve.console.forms.draft import Draft, read_file
from functions.serve.console.forms.field import Member
from functions.serve.console.forms.form import VALUES, OperationForm
from functions.serve.console.forms.references import Files
from functions.serve.console.templating import object_url
from ontology.errors import OntologyError
from ontology.schema.object_type import ObjectType

_FILE = f"{VALUES}.file"


class UploadForm(OperationForm):
    """Uploads one file. The draft's `seen` is the version of the file that it is to replace.

    The object's page sends it, so it is shown only if something stands in the way.
    """

    has_own_page = False
    fields = Struct(find_members=lambda: [Member("file", Files())])

    def __init__(self, found: ObjectType, property: str) -> None:
        self._type, self._key, self._property = found._type.name, found.get_primary_key(), property
        self.section = f"{self._type} {text_of(self._key)}", object_url(self._type, self._key)
        self.title = f"Upload to {self.section[0]}"
        self.address = f"{self.section[1]}/{quote(property)}"
        self.replaces = getattr(found, property)

    def operation(self, draft: Draft) -> Upload:
        content, name = self._file_in(draft)
        if not content:
            draft.complain(_FILE, "Choose a file that is not empty.")
        seen = {self._property: draft.text("seen")} if draft.text("seen") else {}
        return Upload(self._type, self._key, self._property, name, content, seen)

    def place(self, error: OntologyError, draft: Draft) -> bool:
        if not isinstance(error, Outdated):
            return False
        self.replaces = error.newer[self._property]
        draft.put("seen", version_of(self.replaces))
        what = "stored a newer file" if self.replaces else "removed the file"
        draft.complain(
            _FILE,
            f"Someone has {what} since you opened the page, so yours was not uploaded. It is kept "
            "here. To go on, press Preview, which shows what your file would change.",
        )
        return True

    def _file_in(self, draft: Draft) -> tuple[bytes, str]:
        """Return the file's content and name. A new one is not kept first, so it uses no quota."""
        if draft.new_files:
            _, file = draft.new_files[-1]
            return read_file(file)
        media = self.fields.read(draft, VALUES)["file"]
        return (media.get_media_content().read(), media.file.filename) if media else (b"", "")
