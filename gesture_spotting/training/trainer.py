"""From recordings to a calibrated model and an account of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count

from threadpoolctl import threadpool_limits

from gesture_spotting.body import Recording
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.evaluation import Evaluation, evaluate
from gesture_spotting.features import Codebook
from gesture_spotting.model.model import Group
from gesture_spotting.spotting import Model, SpotterSettings
from gesture_spotting.training.augmentation.mix import suited_mix
from gesture_spotting.training.calibration import calibrate, with_calibration
from gesture_spotting.training.examples.corpus import PoseSequence, examples_by_name, locate
from gesture_spotting.training.examples.findings import confusable_pairs, odd_examples
from gesture_spotting.training.examples.holdout import hold_out
from gesture_spotting.training.scorers.group import GroupTrainer, default_steps, limb_codebook
from gesture_spotting.training.settings import DEFAULTS, TrainingSettings

type Progress = Callable[[float], None]  # is told the share of the work that is done
METHODS = ("default", "paper")
MAX_GESTURES = 250


@dataclass(frozen=True, eq=False)
class Training:
    model: Model
    examples: dict[str, int]  # how many of each gesture were found
    expected: Evaluation  # of an earlier stage of the model, on people or files that it had not seen; may be empty
    confusable: list[tuple[str, str]]
    odd: list[str]  # a sentence for each example that is unlike the others of its gesture


def train(
    recordings: Iterable[Recording],
    method: str = "default",
    seed: int = 0,
    progress: Progress = lambda _: None,
    *,
    effort: float = 1.0,
    settings: TrainingSettings = DEFAULTS,
) -> Training:
    """Learn every labelled gesture. The same recordings and seed give the same model.

    `effort` multiplies the steps that the default method takes.
    """
    if method not in METHODS:
        raise GestureSpottingError(f"there is no method {method!r}; choose {' or '.join(METHODS)}")
    if seed < 0:
        raise GestureSpottingError(f"the seed must be 0 or more, not {seed}")
    sequences = checked_sequences(list(recordings), settings)
    # These matrices are too small for threads to pay, and one thread adds in the same order on any machine.
    with threadpool_limits(1):
        if method == "paper":
            model, expected = _train_paper(sequences, settings, seed, progress)
        else:
            model, expected = _train_default(sequences, settings, seed, progress, effort)
    examples = examples_by_name(sequences)
    counts = {name: len(each) for name, each in examples.items()}
    notes = {"method": method, "seed": str(seed), "examples": str(sum(counts.values()))}
    model = replace(model, notes=notes, settings=asdict(settings))
    return Training(model, counts, expected, confusable_pairs(examples, expected), odd_examples(examples))


def leave_each_out(
    people: Mapping[str, Sequence[Recording]], method: str, seed: int, settings: SpotterSettings, progress: Progress
) -> Evaluation:
    """Each person's recordings, scored by a model trained on everybody else's."""
    if len(people) < 2:
        raise GestureSpottingError("leaving one out takes two people or more; give each a folder")
    trials = []
    for done, (person, own) in enumerate(people.items(), start=1):
        others = [recording for name, each in people.items() if name != person for recording in each]
        trials += evaluate(train(others, method, seed).model, own, settings).trials
        progress(done / len(people))
    return Evaluation(trials)


def train_group(
    name: str,
    sequences: Sequence[PoseSequence],
    codebook: Codebook,
    settings: TrainingSettings,
    seed: int,
    steps: int,
    progress: Progress,
) -> tuple[Group, Evaluation]:
    """Learn without some people, calibrate on those, and then go on learning with all."""
    trainer, done = GroupTrainer(name, sequences, codebook, seed, settings), count(1)
    kept, held = hold_out(sequences)
    held = [sequence for sequence in held if sequence.is_recorded or not settings.calibration.recorded_only]
    mix, first = settings.mix or suited_mix(sequences), int(settings.calibration.first_stage * steps)
    probe = trainer.learn(kept, first, mix, lambda: progress(next(done) / steps))
    # Recordings that are full of other motion show for themselves what else people do.
    prior = replace(settings.calibration, unknown_share=settings.calibration.unknown_share * mix.synthetic**2)
    weights = calibrate(probe, codebook, held, prior)
    group = trainer.learn(sequences, steps - first, mix, lambda: progress(next(done) / steps))
    return with_calibration(group, weights), _expected(Model(codebook, (with_calibration(probe, weights),)), held)


def _train_default(
    sequences: Sequence[PoseSequence],
    settings: TrainingSettings,
    seed: int,
    progress: Progress,
    effort: float,
) -> tuple[Model, Evaluation]:
    codebook = limb_codebook(sequences, settings.codebook, seed)
    steps = max(round(effort * default_steps(sequences, settings.network)), 10)
    group, expected = train_group("gestures", sequences, codebook, settings, seed, steps, progress)
    return Model(codebook, (group,)), expected


def _train_paper(
    sequences: Sequence[PoseSequence], settings: TrainingSettings, seed: int, progress: Progress
) -> tuple[Model, Evaluation]:
    from gesture_spotting.training.hmm.paper import fit_paper  # hmmlearn is for this method alone

    kept, held = hold_out(sequences)
    expected = _expected(fit_paper(kept, settings.paper, seed), held)
    progress(0.45)
    return fit_paper(sequences, settings.paper, seed), expected


def _expected(model: Model, held: Sequence[PoseSequence]) -> Evaluation:
    return evaluate(model, [sequence.as_recording() for sequence in held])


def checked_sequences(recordings: Sequence[Recording], settings: TrainingSettings = DEFAULTS) -> list[PoseSequence]:
    """The recordings with their examples located, if each labelled gesture has one."""
    names = {label.name for recording in recordings for label in recording.labels}
    if not names:
        raise GestureSpottingError("no gesture to learn: put clips in folders named for them, or add labels files")
    if len(names) > MAX_GESTURES:
        raise GestureSpottingError(f"{len(names)} different labels, but a model holds at most {MAX_GESTURES} gestures")
    sequences = locate(recordings, settings.examples)
    if missing := names - examples_by_name(sequences).keys():
        raise GestureSpottingError(f"no example of {min(missing)!r} shows a person for 0.2 s or more")
    return sequences
