"""`token`, `prune`, `migrate` and `copy` refuse clearly what they cannot do."""

import pytest

from helpers import command, copy_project


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return copy_project("shop", tmp_path_factory.mktemp("shop"))


@pytest.mark.parametrize("days", ["nan", "inf", "-inf", "1e-400", "1e-20", "0", "-1", "36501"])
def test_a_lifetime_out_of_range_issues_no_token(folder, days):
    result = command("-C", folder, "token", f"--expires={days}")
    assert "Give a number above 0 and at most 36,500" in result.stderr
    assert "There are no tokens" in command("-C", folder, "token", "--list").stderr


@pytest.mark.parametrize("time", ["0001-01-01T00:00+14:00", "9999-12-31T23:59-14:00"])
def test_a_time_that_utc_cannot_hold_is_refused(folder, time):
    assert "outside the years 1 to 9999" in command("-C", folder, "prune", "--before", time).stderr


@pytest.mark.parametrize(
    "time", ["0001-01-01", "9999-12-31T23:59:59.999999", "2026-01-01T00:00+23:59"]
)
def test_every_other_time_is_accepted(tmp_path, database_url, time):
    folder = copy_project("shop", tmp_path, f'database = "{database_url}"')
    assert command("-C", folder, "prune", "--before", time).stdout.startswith("Dropped 0 actions")


@pytest.mark.parametrize("arguments", [["migrate"], ["copy", "--database", "sqlite:///new.db"]])
def test_another_applications_tables_are_neither_migrated_nor_copied(tmp_path, arguments):
    command("-C", copy_project("shop", tmp_path), "log")
    copy_project("shop", tmp_path, "manage_schema = false")
    assert "Another application owns these tables" in command("-C", tmp_path, *arguments).stderr
    assert not (tmp_path / "new.db").exists()
