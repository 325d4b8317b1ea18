"""What a node tells /diagnostics about the frames that pass through it."""

import time
from collections import Counter
from collections.abc import Mapping

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue

SILENCE_TIMEOUT = 2.0  # seconds
STARTING_TIME = 10.0  # seconds that the other nodes may need before their first frame


class Health:
    """Counts frames by their fate. Stamps and ages are in seconds."""

    def __init__(self) -> None:
        self._totals: Counter[str] = Counter()
        self._reported: Counter[str] = Counter()
        self._report_time = self._arrival = time.monotonic()
        self._stamp: float | None = None
        self._age = 0.0
        self._fault = ""

    @property
    def is_starting(self) -> bool:
        return not self._totals["received"] and time.monotonic() - self._arrival < STARTING_TIME

    def received(self, stamp: float) -> None:
        self._totals["received"] += 1
        self._totals["repeated"] += stamp == self._stamp
        self._stamp, self._arrival = stamp, time.monotonic()

    def published(self, age: float) -> None:
        self._totals["published"] += 1
        self._age = age

    def overtaken(self) -> None:
        self._totals["overtaken"] += 1

    def lost(self, count: int) -> None:
        self._totals["lost"] += count

    def refused(self, fault: str) -> None:
        self._totals["refused"] += 1
        self._fault = fault

    def report(self, explain_silence: str, details: Mapping[str, object]) -> DiagnosticStatus:
        """The state of things since the previous report."""
        now, totals = time.monotonic(), self._totals.copy()
        recent, period = totals - self._reported, max(now - self._report_time, 1e-3)
        self._reported, self._report_time = totals, now
        level, message = self._summary(recent, explain_silence if now - self._arrival > SILENCE_TIMEOUT else "")
        values = {
            "input rate (Hz)": f"{recent['received'] / period:.1f}",
            "output rate (Hz)": f"{recent['published'] / period:.1f}",
            "image age (ms)": f"{self._age * 1000:.0f}",
            "frames received": totals["received"],
            "frames lost on the way": totals["lost"],
            "frames dropped as old": totals["overtaken"],
            "frames dropped as unusable": totals["refused"],
            **details,
        }
        pairs = [KeyValue(key=key, value=str(value)) for key, value in values.items()]
        return DiagnosticStatus(level=level, message=message, values=pairs)

    def _summary(self, recent: Counter[str], silence: str) -> tuple[bytes, str]:
        if silence:
            return DiagnosticStatus.ERROR, silence
        if recent["refused"]:
            return (DiagnosticStatus.WARN if recent["published"] else DiagnosticStatus.ERROR), self._fault
        if recent["repeated"] > recent["received"] / 2:
            fault = "repeat" if self._stamp else "are zero"
            return DiagnosticStatus.ERROR, f"stamps {fault}: the camera's driver must give each image its own time"
        if recent["lost"] > recent["received"] / 4:
            return DiagnosticStatus.WARN, "images are lost on the way: raise net.core.rmem_max, or send them reliably"
        if recent["overtaken"] > recent["received"] * 2 / 3:
            return DiagnosticStatus.WARN, "overloaded, so most images are dropped: lower max_people or free some CPU"
        return DiagnosticStatus.OK, "running" if self._totals["received"] else "waiting for the first frame"
