from helpers import apply, preview

OBJECTS = """
class Lead(ObjectType):
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str | None]
    region: Mapped[str | None]
    __access__ = [Grant("clerk", can=["read", "edit", "delete"], edit_only=["name"])]
"""


def test_a_user_is_told_what_they_may_do_and_what_they_cannot_take_back(make_project):
    project = make_project(OBJECTS, settings='[users.ana]\nroles = ["clerk"]')
    apply(project, "edits.objects.Lead.create(1)")
    ana, delete = project.as_user("ana"), "edits.objects.Lead.delete(1)"
    assert "may: read, edit (only name), delete." in ana.call("get_code_executor_docs")
    assert "not be able to undo" in preview(ana, delete).warnings[0]
    assert preview(project, delete).warnings == []
