"""Reads and writes dates as a content control or a form field shows them."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time

_MONTHS = {
    "en": "January February March April May June July August September October November December",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre "
    "diciembre",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre "
    "dicembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro "
    "dezembro",
}
_DAYS = {
    "en": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "de": "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag",
    "es": "lunes martes miércoles jueves viernes sábado domingo",
    "fr": "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "it": "lunedì martedì mercoledì giovedì venerdì sabato domenica",
    "nl": "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
    "pt": "segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo",
}
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[ T]00:00:00\S*)?")
_FORMAT_TOKEN = re.compile(r"'[^']*'|(?i:am/pm)|[dD]+|M+|[yY]+|H+|h+|m+|s+")


@dataclass(frozen=True)
class DateFormat:
    pattern: str = "M/d/yyyy"
    """Such as "d MMMM yyyy", or "dd.MM.yy HH:mm"."""
    locale: str = "en"
    """The language of the names of months and days, such as "de-AT"."""

    @property
    def has_time(self) -> bool:
        return any(token[0] in "Hh" for token in _FORMAT_TOKEN.findall(self.pattern))

    @property
    def lacks_names(self) -> bool:
        """Whether it shows the name of a month or a day, in a language that is not known here."""
        has_names = re.search("MMM|ddd", self.pattern) is not None
        return has_names and not self.locale.lower().startswith(self._language)

    def read(self, text: str) -> date | None:
        """Return the day that a text gives, in the ISO form or in this format's order, or None."""
        if iso := _ISO_DATE.fullmatch(text.strip()):
            return _date(*map(int, iso.groups()))
        tokens = (x for x in _FORMAT_TOKEN.findall(self.pattern) if not re.match("ddd|DDD", x))
        order = [token[0].lower() for token in tokens if token[0] in "dDMyY"]
        numbers = re.findall(r"\d{1,9}", text)
        values = {"d": 1, "m": 1}
        if month := self._month_in(text):
            values["m"] = month
            order = [each for each in order if each != "m"]
        if "y" not in order or len(numbers) != len(order):
            return None
        values |= dict(zip(order, map(int, numbers), strict=True))
        year = values["y"] + 2000 if values["y"] < 100 else values["y"]
        return _date(year, values["m"], values["d"])

    def show(self, day: date) -> str:
        """Return a date, or a date and a time, in this format."""
        clock = day.time() if isinstance(day, datetime) else time()
        weekday = _DAYS[self._language].split()[day.weekday()]
        month = _MONTHS[self._language].split()[day.month - 1]
        numbers = {"d": day.day, "M": day.month, "H": clock.hour, "h": clock.hour % 12 or 12}
        numbers |= {"m": clock.minute, "s": clock.second}
        forms = {letter: [str(number), f"{number:02}"] for letter, number in numbers.items()}
        forms["D"] = forms["d"] = [*forms["d"], weekday[:3], weekday]
        forms["M"] += [month[:3], month]
        forms["Y"] = forms["y"] = [f"{day:%y}", f"{day:%y}", str(day.year)]
        forms["A"] = forms["a"] = ["AM" if clock.hour < 12 else "PM"]

        def shown(match: re.Match[str]) -> str:
            token = match[0]
            return token[1:-1] if token[0] == "'" else forms[token[0]][: len(token)][-1]

        return _FORMAT_TOKEN.sub(shown, self.pattern)

    @property
    def _language(self) -> str:
        language = self.locale.partition("-")[0].lower()
        return language if language in _MONTHS else "en"

    def _month_in(self, text: str) -> int | None:
        """Return the month that a text names, unless its letters could start several names."""
        words = set(re.findall(r"[^\W\d]{3,}", text.lower()))
        for language in (self._language, "en"):
            names = enumerate(_MONTHS[language].lower().split(), 1)
            if named := [number for number, name in names if any(map(name.startswith, words))]:
                return named[0] if len(named) == 1 else None
        return None


def iso_moment(text: str) -> datetime | None:
    """Return what a text such as "2026-03-01T09:30:00Z" says, without its time zone, or None."""
    try:
        return datetime.fromisoformat(text.strip()).replace(tzinfo=None)
    except ValueError:
        return None


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
