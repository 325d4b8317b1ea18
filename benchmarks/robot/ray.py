"""How steady the pointing ray is for real people: python -m benchmarks.robot.ray POSES

POSES is a folder of pose recordings that `extract` made from `iri`. Its people point sideways and not at a known
place, so this measures steadiness and not accuracy.
"""

import sys
from pathlib import Path

import numpy as np

from gesture_spotting import Model, Spotter, read_poses
from gesture_spotting.body import SHOULDERS, WRISTS, Floats

AFTER = 0.5  # seconds of the hold after the event, with which its ray is compared


def degrees_between(first: Floats, second: Floats) -> Floats:
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(first, second), axis=-1), (first * second).sum(axis=-1)))


def main(folder: Path) -> None:
    model, jitter, drift, single = Model.default(), [], [], []
    for path in sorted(path for side in ("left", "right") for path in folder.glob(f"*/{side}/*.csv.gz")):
        frames, spotter = list(read_poses(path)), Spotter(model)
        for event in (event for frame in frames for event in spotter.update(frame) if np.isfinite(event.origin[0])):
            held = [f for f in frames if event.time <= f.time <= event.time + AFTER]
            joints = np.array([body.joints for frame in held for body in frame.bodies if body.person == event.person])
            arms, ray = joints[:, WRISTS] - joints[:, SHOULDERS], np.array(event.direction)
            arm = arms[:, np.nanargmin(degrees_between(arms[0], ray))]
            if len(arm) > 3:
                later = np.nanmedian(arm[1:], axis=0)
                jitter.append(np.nanmedian(degrees_between(arm[1:], later)))
                drift.append(degrees_between(ray, later))
                single.append(degrees_between(arm[0], later))
    print(f"{len(drift)} events; degrees from the arm's median direction in the next {AFTER} s (median, 90%)")
    for name, angles in (("the event's ray", drift), ("the event's own frame", single), ("each later frame", jitter)):
        print(f"{name:24}{np.nanmedian(angles):6.1f}{np.nanpercentile(angles, 90):6.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
