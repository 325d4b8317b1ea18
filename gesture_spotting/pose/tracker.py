"""A stream of images becomes a stream of frames."""

import itertools
import math
from collections.abc import Callable, Iterator

import cv2
import numpy as np

from gesture_spotting.body import Frame
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Depth, Image, Intrinsics, OpticalPose
from gesture_spotting.pose.enhancement import Enhancer
from gesture_spotting.pose.landmarks import Backend, Landmarks
from gesture_spotting.pose.networks.hands import HandLandmarker
from gesture_spotting.pose.networks.mediapipe_backend import MediaPipeBackend
from gesture_spotting.pose.odometry import BackgroundFlow, Odometry
from gesture_spotting.pose.placement import place
from gesture_spotting.pose.settings import PoseSettings, check_image_size
from gesture_spotting.pose.tracking.blazepose import BlazePose
from gesture_spotting.pose.tracking.people import People
from gesture_spotting.pose.view import View
from gesture_spotting.stamps import StampFilter, Step

type Lazy[T] = T | Callable[[], T]

BACKENDS: dict[str, Callable[[PoseSettings], Backend]] = {"openvino": BlazePose, "mediapipe": MediaPipeBackend}
EARLINESS = 0.2  # of a period: how much before its turn an image may be taken
LONGEST_GAP = 1.0  # seconds between images, beyond which the scene is searched anew
IDLE_AFTER, IDLE_PERIOD = 3.0, 0.19  # seconds with nobody in view, and then between the images that are looked at


class PoseTracker:
    """Finds and follows people. It never downloads; missing weights raise an error that says what to run.

    What it skips depends only on the images and their times, so the same stream always gives the same frames.
    Ids count up from 0. With `ids_from_stamps` they start from the first stamp, so that a restart reuses none.
    """

    def __init__(self, settings: PoseSettings | None = None, *, ids_from_stamps: bool = False) -> None:
        self.settings = settings = settings or PoseSettings()
        cv2.setNumThreads(settings.threads)  # OpenCV's default pool spins on every core for each small crop
        self.stamps = StampFilter()
        self.mount = settings.mount  # that of the latest frame
        self._hands = HandLandmarker(settings) if settings.hands else None
        self._people = People(self._stamped_ids() if ids_from_stamps else itertools.count())
        self._enhance, self._odometry = Enhancer(), Odometry()
        self._offset = 0.0  # from a stamp to the tracker's own clock, which never jumps
        self._first_stamp = math.nan
        self._due = self._looked = self._occupied = -math.inf
        self._geometry: object = None
        self._poses: list[Landmarks] = []
        self._reset()

    @property
    def suggested_roll(self) -> float | None:
        """The `roll` to set, in degrees, if people have only been found on their side or upside down."""
        quarters = self._backend.quarters
        return 180 - (180 - self.mount.roll + 90 * quarters) % 360 if quarters else None

    def wants(self, time: float) -> bool:
        """False if `update` would skip an image of this time to keep to the rate."""
        return not (time > self.stamps.latest and self._is_early(time + self._offset))

    def update(
        self,
        time: float,
        image: Lazy[Image],
        lens: Intrinsics | None = None,
        *,
        depth: Lazy[Depth] | None = None,
        camera: OpticalPose | None = None,
    ) -> Frame | None:
        """Everybody in an image, or None if it is skipped to keep to the rate or its stamp is out of line.

        Args:
            time: The image's stamp in seconds.
            image: uint8 BGR, (height, width, 3), or a function that is called only if the pixels are needed.
            lens: The calibration. Without it, distances follow from the settings' field of view.
            depth: A depth image with the same view, at any resolution, or a function that gives it.
            camera: The camera's pose at that time, which overrides the settings' roll and pitch.
        """
        now = self._admit(time)
        if now is None:
            return None
        if camera:
            self.mount = camera.mount(mirrored=self.settings.mirrored)
        if now - self._occupied > IDLE_AFTER and now - self._looked < IDLE_PERIOD:
            return Frame(time, (), self._odometry.report(camera) if camera else self._odometry.last)

        view = self._view(now, image() if callable(image) else image, lens)
        turn = self._background.update(view, self._poses)
        self._poses = self._backend.estimate(view)
        people = self._people.update(view, self._poses)
        if self._hands:
            for person in people:
                person.hands = self._hands.update(view, person.pose, person.hands)
        if people:
            self._occupied, depth = view.time, depth() if callable(depth) else depth
        bodies = tuple(place(person, view, None if callable(depth) else depth) for person in people)
        pose = self._odometry.report(camera) if camera else self._odometry.estimate(view.time, turn, bodies)
        return Frame(time, bodies, pose)

    def _admit(self, stamp: float) -> float | None:
        """The time on the tracker's clock, if an image with this stamp is to be used."""
        previous = self.stamps.latest
        step = self.stamps.check(stamp)
        if step is Step.JUMP and math.isnan(previous):
            self._first_stamp = stamp
        elif step is Step.JUMP:
            self._offset += previous + 1.5 * LONGEST_GAP - stamp  # how long it really was, nobody knows
        now, period = stamp + self._offset, 1 / self.settings.rate
        if step is Step.DROP or self._is_early(now):
            return None
        self._due = (now if now - self._due > LONGEST_GAP else max(self._due, now - period / 2)) + period
        return now

    def _is_early(self, now: float) -> bool:
        return now < self._due - EARLINESS / self.settings.rate

    def _view(self, now: float, image: Image, lens: Intrinsics | None) -> View:
        if image.dtype != np.uint8 or image.shape[2:] != (3,):
            raise GestureSpottingError(
                f"an image must be uint8 BGR, (height, width, 3), not {image.dtype} {image.shape}"
            )
        height, width = image.shape[:2]
        check_image_size(width, height)
        geometry = width, height, self.mount.quarters
        if geometry != self._geometry or now - self._looked > LONGEST_GAP + 0.2:
            if self._geometry:
                self._reset()
            self._geometry, self._occupied = geometry, now
        self._looked = now
        lens = lens.resized(width, height) if lens else Intrinsics.assumed(width, height, self.settings.field_of_view)
        return View(now, self._enhance(self.mount.upright(image)), lens, self.mount)

    def _reset(self) -> None:
        """Forget where things were in the image. People are still known by their appearance."""
        self._backend = BACKENDS[self.settings.backend](self.settings)
        self._background = BackgroundFlow()
        self._poses = []
        self._people.forget_images()

    def _stamped_ids(self) -> Iterator[int]:
        yield from itertools.count(int(10 * self._first_stamp) % 10**9)
