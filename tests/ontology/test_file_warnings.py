"""The warnings of many files come to a few, in which the odd file is still named."""

from ontology.file_warnings import file_warnings
from ontology.plan import FileDiff


def diff(key, warnings):
    return FileDiff("Deal", key, "file", "a.docx", [], 0, [], warnings=warnings, fingerprint="")


def test_a_warning_that_many_files_share_is_given_once_and_after_a_rare_one():
    diffs = [diff(key, ["slide 1: It is hidden."]) for key in range(300)]
    rare, common = file_warnings([*diffs, diff(300, ["file: It has a macro."])])
    assert rare == "'a.docx' (Deal 300): file: It has a macro."
    assert common.startswith("Each of 'a.docx' (Deal 0), ")
    assert common.endswith("and 290 more: slide 1: It is hidden.")


def test_one_file_with_many_warnings_does_not_crowd_out_another():
    noisy = diff(1, [f"row {n}: It is hidden." for n in range(100)])
    warnings = file_warnings([noisy, diff(2, ["file: It has a macro."])])
    assert len(warnings) == 31
    assert "macro" in warnings[1]
    assert "71 more warnings" in warnings[-1]


def test_a_warning_stays_on_one_line():
    [warning] = file_warnings([diff(1, ["Sheet\nApplied.: It is hidden."])])
    assert warning == "'a.docx' (Deal 1): Sheet Applied.: It is hidden."
