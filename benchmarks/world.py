"""A robot's messy world, made from the `iri` videos: the share of cases that come out right in each situation.

python -m benchmarks.world [SITUATION...] [--model MODEL] [--all] [--mistakes]

Each person gives a raised hand and a `stop`, at one distance each, or with --all at all three.
"""

import argparse
import itertools
import json
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial
from types import SimpleNamespace

import numpy as np

from benchmarks import disturbances as disturb
from benchmarks.disturbances import RATE
from benchmarks.speed.inputs import IRI, images_of
from gesture_spotting import Model, Spotter, SpotterSettings
from gesture_spotting.body import SHOULDERS, WRISTS, CameraPose, Frame
from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.imaging.images import ImageDecoder
from gesture_spotting.pose import PoseTracker

LABELS = {"attention": "raise_hand", "stop": "stop"}
DISTANCES = ("1m", "4m", "6m")


def track(images: Iterable[Image], times: Iterable[float] = (), tracker: PoseTracker | None = None) -> list[Frame]:
    tracker, times = tracker or PoseTracker(), times or (index / RATE for index in itertools.count())
    return [frame for time, image in zip(times, images, strict=False) if (frame := tracker.update(time, image))]


def ids_in(frames: Iterable[Frame]) -> set[int]:
    return {body.person for frame in frames for body in frame.bodies}


class Case:
    """One video, cut into standing, lifting the arm, holding it and lowering it."""

    def __init__(self, number: int, person: str, action: str, distance: str, model: Model) -> None:
        self.number, self.person, self.action, self.distance, self.model = number, person, action, distance, model
        self.label = LABELS[action]
        images = video(person, action, distance)
        seen = [frame for frame in track(images) if frame.bodies]
        lifts = [(frame.bodies[0].joints[WRISTS] - frame.bodies[0].joints[SHOULDERS])[:, 2].max() for frame in seen]
        lift = np.interp(np.arange(len(images)) / RATE, [frame.time for frame in seen], lifts)
        up = np.flatnonzero(lift > lift.max() - 0.1)
        lowest = int(lift.argmin())
        self.standing = images[max(lowest - 3, 0) : lowest + 4]
        self.lifting, self.hold, self.lowering = images[: up[0]], images[up[0] : up[-1] + 1], images[up[-1] + 1 :]
        self.still = self.hold[len(self.hold) // 4 : len(self.hold) * 3 // 4 + 1]
        self.images = self.lifting + self.held(max(2.0, len(self.hold) / RATE)) + self.lowering

    @cached_property
    def frames(self) -> list[Frame]:
        return track(self.images)

    def held(self, seconds: float) -> list[Image]:
        return disturb.to_and_fro(self.hold, seconds)

    def choose[T](self, *options: T) -> T:
        return options[self.number % len(options)]

    def others(self) -> list[str]:
        people = sorted(path.name for path in IRI.glob("s*"))
        at = people.index(self.person)
        return people[at + 1 :] + people[:at]

    def events(self, frames: Iterable[Frame], settings: SpotterSettings | None = None) -> list[tuple[int, str]]:
        spotter = Spotter(self.model, settings)
        return [(gesture.person, gesture.label) for frame in frames for gesture in spotter.update(frame)]

    def once(self, frames: Iterable[Frame], settings: SpotterSettings | None = None) -> object:
        """What is wrong, unless the first person gives the gesture, and there is no other event."""
        events = self.events(frames, settings)
        return None if events == [(0, self.label)] else events or "no event"


def video(person: str, action: str, distance: str) -> list[Image]:
    return list(images_of([min((IRI / person / action).glob(f"*_{distance}_*.mp4"))]))


def bad_stamp(case: Case) -> object:
    times, at = np.arange(len(case.images)) / RATE + 100, len(case.lifting) + case.choose(4, 24)
    times[at] = case.choose(times[at - 1] - 0.01, times[at - 1], 0.0)
    return case.once(track(case.images, times.tolist()))


def clock_jump(case: Case) -> object:
    images = disturb.to_and_fro(case.standing, 1) + case.images
    times = np.arange(len(images)) / RATE + 100
    times[15:] += case.choose(-100, 3600, 1.8e9)
    return case.once(track(images, times.tolist()))


def hidden(case: Case) -> object:
    before, cover = case.lifting + case.held(2), [np.full_like(case.images[0], 90)] * round(1.6 * RATE)
    frames, spotter = track(before + cover + case.held(2) + case.lowering), Spotter(case.model)
    for frame in frames:
        spotter.update(frame)
        if 0 < frame.time - len(before) / RATE < 2.5 and not any(each.reported for each in spotter.activities()):
            return case.once(frames) or f"released at {frame.time - len(before) / RATE:.1f} s"
    return case.once(frames)


def passer_by(case: Case) -> object:
    walker = video(case.others()[0], "no", "4m")[0]
    height = {"1m": 900, "4m": 420, "6m": 300}[case.distance]
    crossing = disturb.crossed(case.held(6)[40:], walker, height, backward=case.choose(False, True))
    frames = track(case.lifting + case.held(2) + crossing)
    events = [event for event in case.events(frames) if event[0] == 0 or event[1] in LABELS.values()]
    is_kept = [body.person for body in frames[-1].bodies if abs(body.pixels[0, 0] - first_head(frames)) < 50] == [0]
    return None if events == [(0, case.label)] and is_kept else (events, ids_in(frames[-1:]))


def first_head(frames: list[Frame]) -> float:
    return next(frame.bodies[0].pixels[0, 0] for frame in frames if frame.bodies)


def returns(case: Case, person: str) -> list[int]:
    """The ids at the end, after the operator has been away for ten seconds and this person comes."""
    later = video(person, "no", case.choose(*DISTANCES[::-1]))[:20]
    frames = track(case.images[:30] + [np.full_like(later[0], 128)] * round(10 * RATE) + later)
    return [body.person for body in frames[-1].bodies]


def strangers(case: Case) -> object:
    gap, operator = [np.full_like(case.images[0], 128)] * round(3.5 * RATE), case.images[:30]
    visits = [image for person in case.others() for image in gap + video(person, "no", case.choose(*DISTANCES))[:9]]
    return [
        frame.time for frame in track(operator + visits) if frame.time > len(operator) / RATE and 0 in ids_in([frame])
    ]


def restart(case: Case) -> object:
    first, replay, second = (
        ids_in(track(case.standing[:3], [start, start + 0.1, start + 0.2], PoseTracker(ids_from_stamps=True)))
        for start in (1.8e9, 1.8e9, 1.8e9 + 2)
    )
    return None if first and first == replay and not first & second else (first, replay, second)


def poster(case: Case) -> object:
    picture = [case.still[len(case.still) // 2]] * round(4 * RATE)
    swayed = disturb.turned(picture, yaw=case.choose(0, 1, 3), pitch=case.choose(0, 1, 0.5), hertz=0.4)
    frames = track(disturb.noisy(swayed))
    return case.events(frames) or (any(body.has_moved for frame in frames for body in frame.bodies) and "has moved")


def moving_camera(case: Case, move: Callable[[list[Image]], Iterable[Image]]) -> object:
    return case.events(track(disturb.noisy(move(disturb.to_and_fro(case.standing, 4)))))


def held_from_the_start(case: Case, change: Callable[[list[Image]], Iterable[Image]] = list) -> object:
    return case.once(track(change(disturb.to_and_fro(case.still, 3))))


def changed(case: Case, change: Callable[[list[Image]], Iterable[Image]]) -> object:
    return case.once(track(change(case.images)))


def sixteen_bits(images: list[Image]) -> Iterable[Image]:
    """A dim 12-bit camera, with a glint in every third image."""
    decode = ImageDecoder()
    for index, image in enumerate(images):
        values = image.astype("<u2") * 4
        values[:4, :4] = 4095 if index % 3 == 0 else 0
        height, width = image.shape[:2]
        layout = {"width": width, "height": height, "step": 6 * width, "is_bigendian": False}
        yield decode(SimpleNamespace(data=values.tobytes(), encoding="bgr16", **layout))


def rolled(case: Case) -> object:
    roll, tracker = case.choose(180, 90, -90, 180), PoseTracker()
    track((np.ascontiguousarray(np.rot90(image, roll // 90)) for image in case.images), tracker=tracker)
    return None if tracker.suggested_roll == roll else f"{tracker.suggested_roll} for {roll}"


def from_out_of_range(case: Case) -> object:
    """The robot drives up, until the person is a metre inside the range. They hold the gesture throughout."""
    frames = track(case.lifting + case.held(5))
    begins, distance = len(case.lifting) / RATE + 2, frames[-1].bodies[0].joints[0, 0]

    def further(frame: Frame) -> Frame:
        offset, camera = np.array([np.clip(2 - (frame.time - begins), 0, 2), 0, 0]), np.eye(4)
        camera[:3, 3] = -offset
        bodies = tuple(replace(body, joints=body.joints + offset) for body in frame.bodies)
        return Frame(frame.time, bodies, CameraPose(camera))

    far, settings = list(map(further, frames)), SpotterSettings(max_range=distance + 1)
    return case.events((frame for frame in far if frame.time < begins), settings) or case.once(far, settings)


def nan_codeword(case: Case) -> object:
    spotter, events = Spotter(case.model), []
    for index, frame in enumerate(case.frames):
        features = spotter.extractor.update(frame)
        if index == 3:
            spoiled = tuple(replace(each, codewords=each.codewords * math.nan) for each in features.people)
            features = replace(features, people=spoiled)
        events += [gesture.label for gesture in spotter.decoder.update(features)]
    return None if events == [case.label] else events or "no event"


# Each says what went wrong, or gives something false.
SITUATIONS: dict[str, Callable[[Case], object]] = {
    "undisturbed": lambda case: case.once(case.frames),
    "bad-stamp": bad_stamp,
    "clock-jump": clock_jump,
    "hidden": hidden,
    "passer-by": passer_by,
    "returns": lambda case: (ids := returns(case, case.person)) != [0] and f"ids {ids}",
    "strangers": strangers,
    "restart": restart,
    "poster": poster,
    "already-holding": held_from_the_start,
    "pan": partial(moving_camera, move=partial(disturb.turned, yaw=8, hertz=0.4)),
    "nod": partial(moving_camera, move=partial(disturb.turned, pitch=5, hertz=0.8)),
    "bob": partial(moving_camera, move=disturb.bobbing),
    "dark": partial(changed, change=disturb.dark),
    "backlit": partial(changed, change=disturb.backlit),
    "grey": partial(held_from_the_start, change=disturb.grey),
    "dots": partial(changed, change=disturb.dotted),
    "16-bit": partial(changed, change=sixteen_bits),
    "rolled": rolled,
    "out-of-range": from_out_of_range,
    "nan-codeword": nan_codeword,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("situations", nargs="*", metavar="SITUATION", help=", ".join(SITUATIONS))
    parser.add_argument("--model", help="{fold} in it stands for the number of the fold that tests the person")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--mistakes", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.situations) - set(SITUATIONS):
        parser.error(f"no situation is called {', '.join(unknown)}")
    folds = {person: fold for fold, own in enumerate(json.loads((IRI / "folds.json").read_text())) for person in own}
    results: dict[str, list[bool]] = {name: [] for name in options.situations or SITUATIONS}
    performances = itertools.product(sorted(path.name for path in IRI.glob("s*")), LABELS)
    for number, (person, action) in enumerate(performances):
        model = Model.load(options.model.format(fold=folds[person])) if options.model else Model.default()
        for step in range(3 if options.all else 1):
            case = Case(number + step, person, action, DISTANCES[(number + number // 3 + step) % 3], model)
            for name, rights in results.items():
                mistake = SITUATIONS[name](case)
                rights.append(not mistake)
                if mistake and options.mistakes:
                    print(f"{name}: {person} {action} {case.distance}: {mistake}", flush=True)
    for name, rights in results.items():
        print(f"{name:18}{sum(rights):3} of {len(rights)}  {np.mean(rights):5.0%}")


if __name__ == "__main__":
    main()
