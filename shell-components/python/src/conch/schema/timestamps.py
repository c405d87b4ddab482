"""Timestamps as ISO-8601 text, to the nanosecond."""

from __future__ import annotations

from datetime import datetime, timezone


class PreciseDatetime(datetime):
    """Keeps the digits below a microsecond, so that passing a timestamp on loses nothing."""

    nanosecond = 0


def parse(text: str) -> datetime:
    # Before Python 3.11, fromisoformat takes neither a Z nor nine decimals.
    seconds, _, fraction = text.rstrip("Z").partition(".")
    fraction = fraction.ljust(9, "0")
    plain = f"{seconds}.{fraction[:6]}+00:00"
    if fraction[6:] == "000":
        return datetime.fromisoformat(plain)
    precise = PreciseDatetime.fromisoformat(plain)
    precise.nanosecond = int(fraction[6:])
    return precise


def to_text(moment: datetime) -> str:
    text = datetime.isoformat(moment.astimezone(timezone.utc), timespec="microseconds")
    nanosecond = getattr(moment, "nanosecond", 0)
    return f"{text[:26]}{nanosecond:03}Z" if nanosecond else f"{text[:26]}Z"
