"""Clock times and durations: `09:30`, `오후 2:15`, `1:02:03.5`, `1시간 30분`."""

import re

from kqa_hf.tables.values.marks import bare_value

# Parts of the day, and the hours of each that a clock of 24 counts twelve later.
_PAST_NOON = {"새벽": (), "아침": (), "낮": range(1, 7), "저녁": range(1, 13), "밤": range(6, 13)}
PART_OF_DAY = "|".join(["오전", "오후", *_PAST_NOON])
CLOCK = (
    rf"(?P<before>{PART_OF_DAY}|[AP]M)? ?(?P<hour>\d{{1,4}})"
    r"(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?|시(?: ?(?P<분>[0-5]?\d)분)?)"
    r"(?: ?(?P<after>[AaPp]\.?[Mm]\.?)| Uhr)?"
)
_CLOCK = re.compile(CLOCK)
_DURATION = re.compile(
    r"(?:(\d+(?:\.\d+)?) ?(?:시간|h|hrs?|hours?) ?)?(?:(\d+) ?(?:분|m|mins?|minutes?) ?)?"
    r"(?:(\d+(?:\.\d+)?) ?(?:초|s|secs?|seconds?))?"
)
_LAP = re.compile(r"()(\d{1,3}):([0-5]\d\.\d+)")


def parse_time(text: str) -> float | None:
    """One whole cell as seconds, or None. `9:30` is hours and minutes, `9:30.5` a lap time."""
    text = bare_value(text)
    if match := _CLOCK.fullmatch(text):
        return clock_seconds(match)
    if text and (match := _LAP.fullmatch(text) or _DURATION.fullmatch(text)):
        hours, minutes, seconds = (float(part or 0) for part in match.groups())
        return hours * 3600 + minutes * 60 + seconds
    return None


def clock_seconds(match: re.Match[str]) -> float:
    """The seconds since midnight of a match of `CLOCK`."""
    hour = int(match["hour"])
    if (half := match["before"] or match["after"]) in _PAST_NOON:
        hour += 12 * (hour in _PAST_NOON[half])
    elif half:
        hour = hour % 12 + (12 if half == "오후" or half[0] in "Pp" else 0)
    minute = int(match["minute"] or match["분"] or 0)
    return hour * 3600 + minute * 60 + float((match["second"] or "0").replace(",", "."))
