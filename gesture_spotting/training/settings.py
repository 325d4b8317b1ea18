"""The settings that shape a trained model. One set of defaults serves every data set. Durations are ticks."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class ExampleSettings:
    """How a performance is found where its label does not say."""

    rest_share: float = 0.22  # of its largest departure from rest, below which the person is at rest
    pause: int = 9  # at rest, which separates two performances in a clip
    longest_lead: int = 75  # before a marked instant, in which its performance may begin
    stride: int = 13  # of an ongoing motion, which tells what it is
    dwell: int = 12  # of nothing new, which makes a performance held or repeating
    settling: int = 4  # from its last new pose to its report


@dataclass(frozen=True, kw_only=True)
class AugmentationSettings:
    """How training motion is varied. A share is the probability that a piece of motion gets that change."""

    # Some people signal at twice the pace of others. But at twice the pace, a walk is a run.
    signal_speeds: tuple[float, float] = (0.65, 2.3)
    natural_speeds: tuple[float, float] = (0.8, 1.3)
    background_speeds: tuple[float, float] = (0.8, 1.3)
    bone_skew: float = 0.08
    view: tuple[float, float, float] = (0.12, 0.05, 0.15)  # standard deviations of pitch, roll and depth scale
    noise: float = 0.02  # metres, at most
    prolonged_share: float = 0.25
    other_arm_share: float = 0.3  # joins in or stays out, in a gesture that people make with one arm or both
    other_legs_share: float = 0.37
    moving_camera_share: float = 0.2
    low_rate_share: float = 0.0  # seen at 5 to 10 frames a second
    lost_arm_share: float = 0.0  # for a few ticks
    no_legs_share: float = 0.2
    no_hands_share: float = 0.08
    one_hand_joint_share: float = 0.0  # as from a depth camera
    lost_fingers_share: float = 0.22


@dataclass(frozen=True, kw_only=True)
class SampleMix:
    """How much of what a network learns from is no gesture."""

    background: float = 0.15  # share of the stream that is recorded motion to ignore
    look_alike: float = 0.3  # how often one of `look_alikes` is drawn, beside a gesture
    hard: float = 0.0  # share of that which is drawn from where the network has been taking it for a gesture
    synthetic: float = 1.0  # from 0 to 1: how far made-up motion must stand in for what people really do

    @property
    def near_misses(self) -> float:
        return 0.15 * self.synthetic

    @property
    def everyday_arms(self) -> float:
        return 0.05 * self.synthetic


@dataclass(frozen=True, kw_only=True)
class NetworkSettings:
    """Each network of the ensemble that scores the states, and how it learns."""

    # Small networks that vote do better on new people than a larger one, the more so if they look at different things.
    views: tuple[str, ...] = ("directions", "movement", "movement and hands")  # one for each; see scorers/views.py
    width: int = 64
    dilations: tuple[int, ...] = (1, 2, 4, 8)  # together they reach two seconds back
    batch: int = 8  # sequences in a step
    length: int = 96  # of each
    learning_rate: float = 4e-3
    dropout: float = 0.2
    weight_decay: float = 0.2
    gesture_loss: float = 2.0  # for the wrong gesture, on top of the wrong state, since phases have no sharp edges
    most_steps: int = 2000


@dataclass(frozen=True, kw_only=True)
class CodebookSettings:
    sizes: tuple[int, ...] = (8, 16)  # of each stream's GMM; the one with the shorter description is kept
    softness: float = 3.0  # divides the log densities
    # A codeword's least variance, as a share of the mean. Narrower ones tell people apart by joints that never move.
    breadth: float = 0.1


@dataclass(frozen=True, kw_only=True)
class CalibrationSettings:
    """The confidence's prior. A candidate's evidence blends to a score; margins lie below the median right one."""

    slope: float = 1.6  # log odds for each unit of score
    margin: float = 1.9  # at which a candidate is as likely wrong as right
    prior_precision: float = 2.5  # of those two
    unknown_share: float = 0.35  # candidates from gestures that were never taught, for each right one
    unknown_margins: tuple[float, float] = (1.0, 3.5)  # between which those score
    recorded_only: bool = False  # leave out motion that was made up or changed
    first_stage: float = 0.35  # share of the steps that are taken without the people who are set aside


@dataclass(frozen=True, kw_only=True)
class PaperSettings:
    """For `--method paper`."""

    most_codewords: int = 64
    most_states: int = 5  # beyond which splitting learns the people and not the gesture
    eigengestures: int = 200  # drawn examples that are added to each gesture's own
    hold: float = 0.85  # the last state's self-transition, since examples end where a held gesture has just been shown
    transition_states: int = 3  # with many more it explains a new person's gesture better than the gesture's HMM
    score_range: float = 3.7  # narrow, since discrete outputs are too sure of what a new person cannot do


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    examples: ExampleSettings = ExampleSettings()
    augmentation: AugmentationSettings = AugmentationSettings()
    network: NetworkSettings = NetworkSettings()
    codebook: CodebookSettings = CodebookSettings()
    calibration: CalibrationSettings = CalibrationSettings()
    paper: PaperSettings = PaperSettings()
    templates: bool = True  # compare each candidate with the examples, which must then come from a like sensor
    mix: SampleMix | None = None  # None suits it to the recordings
    # Gestures that are learned and then passed over, which tells them apart better than ignoring their motion does.
    look_alikes: tuple[str, ...] = ()
    dwells: dict[str, int] = field(default_factory=dict)  # for which these gestures must be held or repeated


DEFAULTS = TrainingSettings()
