"""The networks' weights: fetched once from Google's own wheel, checked against their hashes, and cached."""

import hashlib
import logging
import os
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from gesture_spotting.atomic import replacing
from gesture_spotting.errors import GestureSpottingError

# The last release that holds the networks. Any machine can download this build, as it is never installed.
WHEEL = ("mediapipe==0.10.21", "--platform", "manylinux_2_28_x86_64", "--python-version", "3.12")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Weights:
    """One network's file."""

    module: str
    name: str
    sha256: str

    def path(self, folder: Path | None) -> Path:
        """The checked file. Never downloads."""
        path = (folder or default_folder()) / self.name
        if not self.is_in(path.parent):
            option = f" --weights {folder}" if folder else ""
            state = "damaged" if path.exists() else "missing"
            raise GestureSpottingError(f"{path} is {state}: run `gesture-spotting fetch-weights{option}`")
        return path

    def is_in(self, folder: Path) -> bool:
        return (folder / self.name).is_file() and self.matches((folder / self.name).read_bytes())

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


DETECTOR = Weights(
    "pose_detection", "pose_detection.tflite", "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c"
)
LANDMARKS = Weights(
    "pose_landmark", "pose_landmark_full.tflite", "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f"
)
HAND = Weights(
    "hand_landmark", "hand_landmark_full.tflite", "11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3"
)
ALL = (DETECTOR, LANDMARKS, HAND)


def default_folder() -> Path:
    if chosen := os.environ.get("GESTURE_SPOTTING_WEIGHTS"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "gesture_spotting")


def missing_weights(folder: Path | None = None) -> list[Weights]:
    return [weights for weights in ALL if not weights.is_in(folder or default_folder())]


def fetch_weights(folder: Path | None = None) -> Path:
    """Fill the folder with whatever it lacks, and return it. This is the package's only use of the network."""
    folder = folder or default_folder()
    if missing := missing_weights(folder):
        logger.info("Fetching the pose networks (36 MB) into %s", folder)
        with tempfile.TemporaryDirectory() as downloads, zipfile.ZipFile(_download(Path(downloads))) as wheel:
            for weights in missing:
                content = wheel.read(f"mediapipe/modules/{weights.module}/{weights.name}")
                if not weights.matches(content):
                    raise GestureSpottingError(f"the downloaded {weights.name} has the wrong hash: check pip's index")
                with replacing(folder / weights.name) as draft:
                    draft.write_bytes(content)
    return folder


def _download(folder: Path) -> Path:
    """Pip does the download, so that the user's mirror, proxy and certificates apply."""
    options = ["--no-deps", "--only-binary", ":all:", "--disable-pip-version-check", "--dest", str(folder)]
    environment = {name: value for name, value in os.environ.items() if name != "PIP_CONSTRAINT"}
    command = [sys.executable, "-m", "pip", "download", *options, *WHEEL]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise GestureSpottingError(
            f"pip could not download the pose networks ({cause}): without a network, run "
            "`gesture-spotting fetch-weights --weights FOLDER` on another machine and copy that folder"
        )
    return next(folder.glob("*.whl"))
