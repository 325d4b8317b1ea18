"""How the shipped model's two groups are trained. It must serve sensors that none of its data came from."""

from dataclasses import replace

from gesture_spotting.training.settings import (
    AugmentationSettings,
    CalibrationSettings,
    NetworkSettings,
    SampleMix,
    TrainingSettings,
)
from gesture_spotting.training.shipped.sources import LOOK_ALIKES

# Ticks for which a command must be held or repeated once the arm is up. Pointing at the floor is the nearest to
# what arms do anyway, and a needless `stop` does the least harm.
DWELLS = {"stop": 4, "wave": 8, "come": 8, "raise_hand": 8, "point_left": 4, "point_right": 4, "point_down": 15}

_ANY_SENSOR = AugmentationSettings(
    background_speeds=(0.7, 1.9),
    view=(0.15, 0.05, 0.22),
    noise=0.015,
    low_rate_share=0.15,
    lost_arm_share=0.15,
    no_hands_share=0.15,
    one_hand_joint_share=0.2,
)

GROUPS = {
    "commands": TrainingSettings(
        dwells=DWELLS | dict.fromkeys(LOOK_ALIKES, 6),
        look_alikes=LOOK_ALIKES,
        templates=False,
        # The near misses that are made for the people set aside are harder than real motion, so the prior counts more.
        calibration=CalibrationSettings(unknown_share=0, prior_precision=60),
        mix=SampleMix(background=0.55, hard=0.6, synthetic=0.4),
        augmentation=replace(_ANY_SENSOR, signal_speeds=(0.75, 2.1), prolonged_share=0.2, other_arm_share=0),
        network=NetworkSettings(
            views=("arms", "arms and hands", "arms, hands and codewords", "movement"), dropout=0.1, most_steps=4500
        ),
    ),
    "motions": TrainingSettings(
        dwells=dict.fromkeys(("fall", "lie_down", "get_down"), 5),
        # Real people make hundreds of other motions here, so none has to be imagined; the performer's are too easy.
        calibration=CalibrationSettings(unknown_share=0, recorded_only=True),
        mix=SampleMix(background=0.5, hard=0.5, synthetic=0.5),
        augmentation=replace(
            _ANY_SENSOR, natural_speeds=(0.75, 1.35), view=(0.2, 0.05, 0.22), moving_camera_share=0.12
        ),
        network=NetworkSettings(views=("directions", "movement", "movement"), dropout=0.1, most_steps=2400),
    ),
}
