"""The time."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

from langchain_core.tools import ToolException


def current_time(timezone: str = "") -> str:
    """The date and time now, in a time zone such as Europe/Paris, or else the local one."""
    try:
        zone = ZoneInfo(timezone) if timezone else None
    except (KeyError, ValueError, OSError):
        if not available_timezones():
            raise RuntimeError("This machine has no time zones. Run: pip install tzdata") from None
        raise ToolException(f"Error: there is no time zone called {timezone}.") from None
    now = datetime.now(UTC).astimezone(zone)
    return f"{now:%A} {now.isoformat(timespec='seconds')}"
