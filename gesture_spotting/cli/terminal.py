"""Standard error: warnings, errors and progress."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_SHOWS_PROGRESS = ContextVar("shows_progress", default=True)


def printable(text: str) -> str:
    """One line, in which a file's or a gesture's name cannot control the terminal."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d\u3000\xa0" else ascii(c)[1:-1] for c in text)


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        print(prefix + printable(record.getMessage()), file=sys.stderr)


_LINES = _Lines()


def log_to_terminal() -> None:
    logger = logging.getLogger("gesture_spotting")
    logger.addHandler(_LINES)
    logger.setLevel(logging.INFO)


def is_watched() -> bool:
    return _SHOWS_PROGRESS.get() and sys.stderr.isatty()


@contextmanager
def without_progress() -> Iterator[None]:
    """For a part of some work that has a bar of its own."""
    token = _SHOWS_PROGRESS.set(False)
    try:
        yield
    finally:
        _SHOWS_PROGRESS.reset(token)


@contextmanager
def progress(title: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """A bar, if somebody is watching, and the function that says how much of the total is done."""
    if not is_watched():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(escape(printable(title)), total=total)
        yield lambda done: bar.update(task, completed=done)
