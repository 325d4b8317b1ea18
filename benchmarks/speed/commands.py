"""The CPU time of start-up, and of `spot` on pose recordings, each in a process of its own."""

from benchmarks.speed.inputs import IRI, SHARED
from benchmarks.speed.rows import command, python, row
from gesture_spotting.io.recordings import read_recording

FIRST_POSE = "import sys, gesture_spotting as g; next(f for f in g.read_poses(sys.argv[1]) if f.bodies)"


def main() -> None:
    row("--help", min(command("--help").cpu for _ in range(3)), "s", at_most=0.3)
    video = min(IRI.glob("*/stop/*4m*"))
    row("First pose, from starting Python", min(python("-c", FIRST_POSE, video).cpu for _ in range(3)), "s", at_most=2)

    recordings = sorted((SHARED / "data" / "msrc12").glob("*/*.csv.gz"))[::3]
    seconds = sum(track.times[-1] - track.times[0] for path in recordings for track in read_recording(path))
    cost = command("spot", *recordings, "--jobs", 1, "--format", "jsonl")
    detail = f"{seconds / 60:.0f} min at 30 Hz, start-up included"
    row("spot on pose recordings, times real time", seconds / cost.cpu, "x", detail, at_least=500)


if __name__ == "__main__":
    main()
