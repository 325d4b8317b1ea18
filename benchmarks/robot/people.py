"""What the people in the simulation do: their joints (T, J, 3) at RATE, in metres in the fixed frame."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from gesture_spotting.body import ARM, FINGERS, HAND, INDEX, Floats
from gesture_spotting.synthesis import Performer
from gesture_spotting.synthesis.performer import CAMERA_HEIGHT

RATE = 15.0  # frames a second
POINTING_SECONDS = 5.0


class Actor:
    """A synthetic performer who stands at `place` (x, y) and faces along -x. `size` scales their body."""

    def __init__(self, seed: int, place: tuple[float, float], size: float = 1.0) -> None:
        self.place, self._size = np.array([*place, 0.0]), size
        self._performer = Performer(seed, distance=0.0, heading=0.0, noise=0.0, frame_rate=RATE)

    def perform(self, *names: str, pause: float = 1.2, hold: float | None = None) -> Floats:
        joints = self._performer.perform(names, pause=(pause, pause), hold=hold).track.joints
        return self.place + self._size * (joints + np.array([0, 0, CAMERA_HEIGHT]))

    def stand(self, seconds: float) -> Floats:
        return self.perform(pause=seconds)

    def point_at(self, target: Sequence[float]) -> Floats:
        """Swing the nearer arm up to aim at the floor at (x, y), hold it for two seconds, and lower it."""
        joints, side = self.stand(POINTING_SECONDS), "left" if target[1] < self.place[1] else "right"
        arm = [INDEX[f"{side}_{part}"] for part in (*ARM, *HAND, *FINGERS)]
        lift = np.interp(np.arange(len(joints)) / RATE, [0.8, 1.5, 3.5, 4.2], [0, 1, 1, 0])
        for pose, share in zip(joints, 3 * lift**2 - 2 * lift**3, strict=True):
            shoulder, _, wrist = pose[arm[:3]]
            aim = Rotation.align_vectors([np.array([*target, 0.0]) - shoulder], [wrist - shoulder])[0]
            pose[arm] = shoulder + (pose[arm] - shoulder) @ Rotation.from_rotvec(share * aim.as_rotvec()).as_matrix().T
        return joints
