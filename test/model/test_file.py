import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting import GestureSpottingError, Model
from gesture_spotting.model import archive as model_file
from gesture_spotting.model.model import SHIPPED_MODEL
from gesture_spotting.spotting import spot_tracks
from gesture_spotting.synthesis import Performer


def rewritten(path, **changes):
    with np.load(SHIPPED_MODEL) as arrays:
        np.savez(path, **{**arrays, **changes})
    return path


def test_a_saved_model_spots_as_before(tmp_path):
    model, track = Model.default(), Performer(0).perform(["wave", "jump"]).track
    model.save(tmp_path / "copy.npz")
    copy = Model.load(tmp_path / "copy.npz")
    assert spot_tracks(copy, [track]) == spot_tracks(model, [track]) != []
    assert (copy.codebook.fingerprint, copy.notes) == (model.codebook.fingerprint, model.notes)


def test_the_shipped_model_is_under_three_megabytes():
    assert SHIPPED_MODEL.stat().st_size < 3e6


@given(share=st.floats(0, 0.9999))
def test_a_truncated_model_is_named_in_one_line(tmp_path_factory, share):
    path, whole = tmp_path_factory.getbasetemp() / "cut.npz", SHIPPED_MODEL.read_bytes()
    path.write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(GestureSpottingError, match=r"^.*cut\.npz: not a whole gesture model .*\)$"):
        Model.load(path)


def test_a_newer_format_says_so(tmp_path):
    with pytest.raises(GestureSpottingError, match=r"format 99 is newer.*upgrade"):
        Model.load(rewritten(tmp_path / "new.npz", format_version=99))


def test_a_pickle_in_a_model_is_never_run(tmp_path):
    class Touch:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    with pytest.raises(GestureSpottingError, match="not a whole gesture model"):
        Model.load(rewritten(tmp_path / "pickled.npz", array_0=np.array([Touch()], dtype=object)))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("manifest", [{"Popen": {"args": "true"}}, [], 3, {"Model": {"codebook": 1, "groups": []}}])
def test_a_manifest_can_make_nothing_but_a_model(tmp_path, manifest):
    with pytest.raises(GestureSpottingError, match="not a whole gesture model"):
        Model.load(rewritten(tmp_path / "odd.npz", manifest=np.frombuffer(json.dumps(manifest).encode(), np.uint8)))


def test_parts_that_do_not_fit_are_refused_on_loading(tmp_path):
    model = Model.default()
    group = model.groups[0]
    first, *others = group.gestures
    for broken in (
        replace(group, gestures=group.gestures[1:]),
        replace(group, gestures=(replace(first, examples=(np.zeros(3),)), *others)),
        replace(group, gestures=(replace(first, calibration=first.calibration[1:]), *others)),
        replace(group, gestures=(replace(first, calibration=first.calibration * np.nan), *others)),
    ):
        replace(model, groups=(broken,)).save(tmp_path / "broken.npz")
        with pytest.raises(GestureSpottingError, match="not a whole gesture model"):
            Model.load(tmp_path / "broken.npz")


def test_a_model_past_the_size_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("array_0.npy", bytes(model_file.MAX_MODEL_BYTES + 1))
    with pytest.raises(GestureSpottingError, match="at most 256 MB"):
        Model.load(tmp_path / "big.npz")


def test_spotting_loads_no_training_library():
    code = "import sys, gesture_spotting as g; g.Spotter(g.Model.default()); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "hmmlearn", "matplotlib", "scipy"} & set(loaded)
