"""Settles which locale to calculate in, and finds the results for which that is in question."""

from collections.abc import Collection, Mapping
from functools import partial

from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.locales import (
    DAY_FIRST,
    ENGLISH,
    UNLIKE_ENGLISH,
    likely_locales,
    may_differ_in,
)
from functions.documents.workbook.calculation.model import Model
from functions.documents.workbook.calculation.stored import agree
from functions.documents.workbook.calculation.values import Result
from functions.documents.workbook.formulas.dependencies import Dependencies


class LocaleCheck:
    """The locales that a workbook may be meant for. A result must be the same in all of them.

    They are English and that of the Excel that saved the file, until stored results rule one out.
    """

    def __init__(self, book: Book) -> None:
        likely = likely_locales(book)
        self._is_language_unknown = likely is None
        self._candidates = likely or [ENGLISH]
        self._may_have_day_first = True

    @property
    def locale(self) -> str:
        """The one in which results are given."""
        return self._candidates[0]

    def narrow(self, model: Model, stored: Mapping[Place, Result]) -> None:
        """Keep the locales that reproduce the most stored results, and calculate in the first."""
        if places := self._sensitive(model.dependencies) & stored.keys():
            scores = _scores(model, self._candidates, places, stored)
            self._candidates = [x for x in self._candidates if scores[x] == max(scores.values())]
            model.use_locale(self.locale)
        numbers = [x for x in model.text_date_readers() if isinstance(stored.get(x), float)]
        if numbers and self.locale == ENGLISH:
            scores = _scores(model, [ENGLISH, DAY_FIRST], numbers, stored)
            self._may_have_day_first = scores[DAY_FIRST] >= scores[ENGLISH]

    def allow_for_unknown(
        self, dependencies: Dependencies, unreproduced: Collection[Place]
    ) -> None:
        """Add a contrasting locale, if there are signs that the workbook's is none of ours."""
        sensitive = dependencies.places_where(partial(may_differ_in, UNLIKE_ENGLISH))
        if self._is_language_unknown or any(place in unreproduced for place in sensitive):
            contrast = UNLIKE_ENGLISH if self.locale == ENGLISH else ENGLISH
            self._candidates = list(dict.fromkeys([*self._candidates, contrast]))

    def varying(self, model: Model, places: Collection[Place]) -> set[Place]:
        """Return those of these results that are not the same in every locale."""
        sensitive = [each for each in self._sensitive(model.dependencies) if each in places]
        found = _varying(model, self._candidates, sensitive)
        if self.locale == ENGLISH and self._may_have_day_first:
            readers = [each for each in model.text_date_readers() if each in places]
            found |= _varying(model, [ENGLISH, DAY_FIRST], readers)
        return found

    def _sensitive(self, dependencies: Dependencies) -> set[Place]:
        others = set(self._candidates) - {ENGLISH} if len(self._candidates) > 1 else set()
        return {
            x for each in others for x in dependencies.places_where(partial(may_differ_in, each))
        }


def _scores(
    model: Model, locales: list[str], places: Collection[Place], stored: Mapping[Place, Result]
) -> dict[str, int]:
    """Return how many of some stored results each locale reproduces."""
    return {
        locale: sum(agree(stored[place], values[place]) for place in places)
        for locale, values in model.values_in(locales, places).items()
    }


def _varying(model: Model, locales: list[str], places: list[Place]) -> set[Place]:
    if not places:
        return set()
    first, *others = model.values_in(locales, places).values()
    return {x for x in places if not all(agree(first[x], each[x]) for each in others)}
