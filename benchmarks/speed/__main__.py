"""CPU against the peers, on the same real input.

python -m benchmarks.speed [pose] [spotting] [commands] [nodes] [training] [scaling]

Needs the data folder and the `mediapipe` extra. The pose rows run without a network, as that runtime calls out.
"""

import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.inputs import one_person, write_video
from benchmarks.speed.rows import row

GROUPS = ("pose", "spotting", "commands", "nodes", "training", "scaling")


def run_module(name: str, *prefix: str) -> None:
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [*prefix, sys.executable, "-m", f"benchmarks.speed.{name}"]
    done = subprocess.run(command, env=environment, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.stderr)


def nodes() -> None:
    from benchmarks.speed.nodes import measure

    with tempfile.TemporaryDirectory() as folder:
        figures = measure(write_video(Path(folder, "one.mp4"), one_person()))
    row("Three nodes over the library call, median", figures["median_ms"], "ms", at_most=4)
    row("Three nodes over the library call, 99th percentile", figures["p99_ms"], "ms", at_most=15)
    row("Three nodes' memory", figures["memory_mb"], "MB", at_most=350)
    row("Camera node's lag under overload", figures["overload_lag_frames"], "frames", at_most=2)


def main(groups: list[str]) -> None:
    if not set(groups) <= set(GROUPS):
        sys.exit(__doc__)
    names = [line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")]
    print(f"{names[0].partition(': ')[2] if names else platform.machine()}, {os.cpu_count()} cores", flush=True)
    for group in groups or GROUPS:
        if group == "nodes":
            nodes()
        else:
            run_module(group, *(("unshare", "--map-root-user", "--net") if group == "pose" else ()))


if __name__ == "__main__":
    main(sys.argv[1:])
