"""A pose recording as version 0.1.0 wrote it: a frame with nobody in it, then one with two people."""

import numpy as np

from gesture_spotting.body import INDEX
from gesture_spotting.io.recordings import read_frames

PARTS = (
    ("shoulder", "elbow", "wrist"),
    ("hip", "knee", "ankle"),
    ("thumb", "index", "pinky"),
    ("thumb_tip", "index_base", "index_tip", "middle_tip", "pinky_base", "pinky_tip"),
)
JOINTS = ["head", *(f"{side}_{part}" for parts in PARTS for side in ("left", "right") for part in parts)]
TEXT = (
    f"time,person,{','.join(f'{joint}_{field}' for joint in JOINTS for field in ('x', 'y', 'z', 'visibility'))}\n"
    f"1700000000.0{',' * 125}\n"
    "1700000000.0666666,0,3.0000,0.0100,0.6000,1.000,3.0500,-0.1800,0.4000,0.900,,,,,,,,,3.0500,0.1800,0.4000,0.800"
    f"{',' * 101}2.7000,0.3100,0.5000,0.250\n"
    "1700000000.0666666,3,4.0000,1.0100,1.6000,1.000,4.0500,0.8200,1.4000,0.900,,,,,,,,,4.0500,1.1800,1.4000,0.800"
    f"{',' * 101}3.7000,1.3100,1.5000,0.250\n"
)


def test_it_opens_whole(tmp_path):
    (tmp_path / "visit.csv").write_text(TEXT)
    nobody, both = read_frames(tmp_path / "visit.csv")
    assert (nobody.time, nobody.bodies, both.time, both.camera) == (1700000000.0, (), 1700000000.0666666, None)
    assert [(body.person, body.has_moved) for body in both.bodies] == [(0, True), (3, True)]
    seen = [INDEX[name] for name in ("head", "left_shoulder", "right_shoulder", "right_pinky_tip")]
    for shift, body in enumerate(both.bodies):
        positions = [[3, 0.01, 0.6], [3.05, -0.18, 0.4], [3.05, 0.18, 0.4], [2.7, 0.31, 0.5]]
        np.testing.assert_allclose(body.joints[seen], np.add(positions, shift))
        np.testing.assert_allclose(body.visibility[seen], [1, 0.9, 0.8, 0.25])
        assert np.isnan(np.delete(body.joints, seen, axis=0)).all()
