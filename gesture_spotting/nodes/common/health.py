"""What a node tells /diagnostics about the frames that pass through it."""

import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from diagnostic_msgs.msg import DiagnosticStatus

SILENCE_TIMEOUT = 2.0  # seconds
STARTING_TIME = 10.0  # seconds that the other nodes may need before their first frame


class Status(NamedTuple):
    level: bytes  # DiagnosticStatus.OK, WARN or ERROR
    message: str
    is_starting: bool = False  # so a complaint is not worth logging yet


class Health:
    """Counts frames by their fate. Stamps and ages are in seconds."""

    def __init__(self) -> None:
        self._totals: Counter[str] = Counter()
        self._reported: Counter[str] = Counter()
        self._report_time = self._arrival = time.monotonic()
        self._stamp = self._age = 0.0
        self._fault = ""

    def received(self, stamp: float) -> None:
        self._totals["received"] += 1
        self._totals["repeated"] += stamp == self._stamp
        self._stamp, self._arrival = stamp, time.monotonic()

    def published(self, age: float) -> None:
        self._totals["published"] += 1
        self._age = age

    def overtaken(self) -> None:
        self._totals["overtaken"] += 1

    def misstamped(self) -> None:
        self._totals["misstamped"] += 1

    def lost(self, count: int) -> None:
        self._totals["lost"] += count

    def refused(self, fault: str) -> None:
        self._totals["refused"] += 1
        self._fault = fault

    def report(self, explain_silence: Callable[[], str], warning: str) -> tuple[Status, dict[str, object]]:
        """The state of things since the previous report. `warning` is the summary unless frames fare badly."""
        now, totals = time.monotonic(), self._totals.copy()
        recent, period = totals - self._reported, max(now - self._report_time, 1e-3)
        self._reported, self._report_time = totals, now
        if (silence := now - self._arrival) > SILENCE_TIMEOUT:
            is_starting = not totals["received"] and silence < STARTING_TIME
            summary = Status(DiagnosticStatus.ERROR, explain_silence(), is_starting)
        else:
            summary = self._summary(recent, warning)
        return summary, {
            "input rate (Hz)": f"{recent['received'] / period:.1f}",
            "output rate (Hz)": f"{recent['published'] / period:.1f}",
            "image age (ms)": f"{self._age * 1000:.0f}",
            "frames received": totals["received"],
            "frames lost on the way": totals["lost"],
            "frames dropped as old": totals["overtaken"],
            "frames dropped as unusable": totals["refused"],
            "frames dropped for their stamps": totals["misstamped"],
        }

    def _summary(self, recent: Counter[str], warning: str) -> Status:
        if recent["refused"]:
            return Status(DiagnosticStatus.WARN if recent["published"] else DiagnosticStatus.ERROR, self._fault)
        if recent["misstamped"] > recent["received"] * 2 / 3:
            fault = ("repeat" if self._stamp else "are zero") if recent["repeated"] else "are out of order"
            return Status(DiagnosticStatus.ERROR, f"stamps {fault}: the driver must give each image its own time")
        if recent["lost"] > recent["received"] / 4:
            warning = "images are lost on the way: raise net.core.rmem_max, or send them reliably"
        elif recent["overtaken"] > recent["received"] * 2 / 3:
            warning = "overloaded, so most images are dropped: lower max_people or free some CPU"
        if warning:
            return Status(DiagnosticStatus.WARN, warning)
        return Status(DiagnosticStatus.OK, "running" if self._totals["received"] else "waiting for the first frame")
