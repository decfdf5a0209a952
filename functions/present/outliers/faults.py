"""The words for what a group of odd changes have in common."""

OTHER_CHANGE = "a different change"
FAR_VALUE = "a far-off value"
REPEATED_VALUE = "a repeated value"
EMPTIED = "an emptied value"
OTHER_KIND = "another kind of value"
MISFIT = "values that do not fit together"
CUT_TEXT = "a text that looks cut off"
OTHER_SIZE = "a file of another size"
RARE_KIND = "a rare kind of change"
OVERWRITES = "overwrites a newer value"
NOT_AS_BEFORE = "not as in the earlier proposal"

MISSING_VALUE = "a missing value"
RARE_VALUE = "a rare value"
RARE_OLD_VALUE = "a rare old value"
RARELY_SET = "set in few objects"
RARELY_UNSET = "left out in few objects"
OTHER_ROUNDING = "a number that is not rounded"
OTHER_FORM = "a text of another form"
OTHER_LENGTH = "a text of another length"

EVERYDAY = frozenset(
    {
        MISSING_VALUE,
        RARE_VALUE,
        RARE_OLD_VALUE,
        RARELY_SET,
        RARELY_UNSET,
        OTHER_FORM,
        OTHER_LENGTH,
        OTHER_ROUNDING,
    }
)
"""The faults that right data often have too, as a table with many optional columns does."""
