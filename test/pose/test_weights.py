import shutil
import zipfile

import pytest

from gesture_spotting import GestureSpottingError
from gesture_spotting.pose import PoseSettings, PoseTracker
from gesture_spotting.pose.networks import weights


@pytest.fixture
def index(tmp_path, monkeypatch):
    """Points pip at an empty folder, and returns a function that puts a wheel of networks there."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))

    def publish(content):
        with zipfile.ZipFile(tmp_path / "mediapipe-0.10.21-py3-none-any.whl", "w") as wheel:
            about = "mediapipe-0.10.21.dist-info"
            wheel.writestr(f"{about}/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n")
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\n")
            for each in weights.ALL:
                wheel.writestr(f"mediapipe/modules/{each.module}/{each.name}", content(each))

    return publish


def test_a_tracker_never_downloads_and_says_what_to_run(tmp_path):
    with pytest.raises(GestureSpottingError, match="missing: run `gesture-spotting fetch-weights --weights"):
        PoseTracker(PoseSettings(weights=tmp_path))
    assert not list(tmp_path.iterdir())


def test_a_damaged_file_is_named_and_fetched_again(tmp_path, index):
    folder = shutil.copytree(weights.default_folder(), tmp_path / "weights")
    (folder / weights.HAND.name).write_bytes(b"half")
    with pytest.raises(GestureSpottingError, match=f"{weights.HAND.name} is damaged"):
        weights.HAND.path(folder)
    index(lambda each: each.path(None).read_bytes())
    assert not weights.missing_weights(weights.fetch_weights(folder))


def test_a_download_with_the_wrong_hash_is_not_kept(tmp_path, index):
    index(lambda _: b"other weights")
    with pytest.raises(GestureSpottingError, match="wrong hash"):
        weights.fetch_weights(tmp_path / "weights")
    assert not (tmp_path / "weights").exists()


def test_without_a_network_it_says_how_to_bring_the_weights(tmp_path, index):
    assert weights.fetch_weights() == weights.default_folder()
    with pytest.raises(GestureSpottingError, match="on another machine"):
        weights.fetch_weights(tmp_path / "weights")
