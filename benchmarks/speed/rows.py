"""Measuring, and printing a measurement beside its goal."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a small process stands between them.
METER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, time.perf_counter() - began, usage.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    cpu: float  # seconds
    wall: float
    memory: float  # peak MB


def row(
    what: str, figure: float, unit: str, detail: str = "", *, at_least: float = 0, at_most: float = float("inf")
) -> None:
    goal = at_least or at_most
    verdict = f"goal {goal:g}: {'met' if at_least <= figure <= at_most else 'short'}" if goal < float("inf") else ""
    print(f"{what:58}{figure:9.2f} {unit:8}{verdict:17}{detail}", flush=True)


def cpu(work: Callable[..., object], *arguments: object) -> float:
    """CPU seconds of all of this process's threads."""
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def command(*words: object) -> Cost:
    return python("-m", "gesture_spotting", *words)


def python(*words: object) -> Cost:
    done = subprocess.run([sys.executable, "-c", METER, *map(str, words)], stdout=subprocess.PIPE, check=True)
    return Cost(*map(float, done.stdout.split()))
