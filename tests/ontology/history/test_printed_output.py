"""Who may read what an action printed."""

from functions import Project
from helpers import SHOP_STAFF, copy_project, plain_sql, preview
from ontology.store.commit.transaction import CommitOptions


def test_an_approver_who_sees_only_a_part_is_not_shown_the_output(tmp_path):
    with Project.open(copy_project("shop", tmp_path, SHOP_STAFF)) as project:
        plain_sql(project, "INSERT INTO contract (id, region) VALUES ('c-1', 'EU')")
        lee = project.as_user("lee")
        plan = preview(
            lee, "c = edits.objects.Contract.edit('c-1'); c.margin = 7021; print(c.margin)"
        )
        id = lee.store.commit(plan, CommitOptions(approvers=[["sales", "legal"]])).id
        assert project.as_user("ana").log.entry(id).output is None
        assert project.as_user("max").log.entry(id).output == "7021\n"
