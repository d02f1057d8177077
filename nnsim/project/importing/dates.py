"""Dates and times as people write them, read just well enough to put them in order."""

import re
from datetime import datetime

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = f"({'|'.join(_MONTHS)})[a-z]*"
_QUARTER = re.compile(r"(\d{4})[- ]?q([1-4])|q([1-4])[-/ ]?(\d{4})", re.IGNORECASE)
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?:\d\d(:[\d.]+)?"
    rf"|\d{{4}}(-|/|-?m)\d\d|\d\d[-/]\d{{4}}|{_QUARTER.pattern}|\d{{4}}[- ]{_MONTH}"
    rf"|(\d\d?[-. ]+)?{_MONTH}[-, ]+\d{{2,4}}|{_MONTH}\.? \d\d?,? \d{{4}})([ tz].*)?",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?.*")
_DAY = 86_400  # seconds
_CENTURY_ENDS = 40  # 39 is 2039, and 40 is 1940

ORDERS = ("dmy", "mdy", "ymd")  # that 01/02/03 could be in


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def day_number(text: str, order: str) -> float | None:
    """Days since the year 1. None if the text is no date, time or month in that order."""
    text, time_of_day = text.casefold()[:60], 0.0
    if clock := _CLOCK.search(text):
        hour = int(clock[1]) % 12 + (12 if clock[4] == "pm" else 0) if clock[4] else int(clock[1])
        time_of_day = (3600 * hour + 60 * int(clock[2]) + float(clock[3] or 0)) / _DAY
        text = text[: clock.start()]
        if not text:
            return time_of_day
    parts = _parts(text, order)
    if parts is None:
        return None
    year, month, day = parts
    if year < 100:
        year += 2000 if year < _CENTURY_ENDS else 1900
    try:
        return datetime(year, month, day).toordinal() + time_of_day
    except (ValueError, OverflowError):
        return None


def _parts(text: str, order: str) -> tuple[int, int, int] | None:
    """The year, the month and the day."""
    if quarter := _QUARTER.fullmatch(text):
        return int(quarter[1] or quarter[4]), 3 * int(quarter[2] or quarter[3]) - 2, 1
    digits = re.findall(r"[0-9]+", text)
    if len(digits) == 1 and len(text := text.strip()) == 8 and text.isdecimal():
        digits = [text[:4], text[4:6], text[6:]]
    year_first = bool(digits) and len(digits[0]) == 4
    numbers = [int(each) for each in digits]
    if named := re.search(_MONTH, text):
        year, day = [*(numbers if year_first else numbers[::-1]), 1, 1][:2]
        return year, _MONTHS.index(named[1]) + 1, day
    if len(numbers) == 3:
        part = dict(zip("ymd" if year_first else order, numbers, strict=True))
        return part["y"], part["m"], part["d"]
    if len(numbers) == 2 and max(map(len, digits)) == 4:
        return (numbers[0], numbers[1], 1) if year_first else (numbers[1], numbers[0], 1)
    return (numbers[0], 1, 1) if year_first else None
