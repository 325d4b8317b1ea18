"""Changing a model in another process. A thread would slow the frames, and keep scikit-learn in memory."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Literal

type Learned = tuple[bytes, list[str], list[str]]  # the new model's file, the warnings, and notes on what was done


@contextmanager
def learning(function: Literal["teach", "ignore"], *arguments: object, **options: object) -> Iterator[Future[Learned]]:
    """Run that function of `training` in a worker, which outlives neither the block nor this process."""
    context = multiprocessing.get_context("spawn")
    # The worker reads from this pipe, whose other end closes however this process ends.
    theirs, ours = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(1, context, initializer=_prepare, initargs=(theirs,))
    with theirs, ours:
        result = pool.submit(_learn, function, *arguments, **options)
        pool.shutdown(wait=False)
        yield result


def _prepare(pipe: Connection) -> None:
    def end_with_pipe() -> None:
        pipe.poll(None)
        os._exit(0)

    threading.Thread(target=end_with_pipe, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(5)


def _learn(function: str, *arguments: object, **options: object) -> Learned:
    from gesture_spotting import training

    result = getattr(training, function)(*arguments, **options)
    with tempfile.TemporaryDirectory() as folder:
        result.model.save(path := Path(folder, "learned.npz"))
        return path.read_bytes(), result.warnings, result.notes
