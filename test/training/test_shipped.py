import pytest

from gesture_spotting import GestureSpottingError, Model
from gesture_spotting.io.dataset import load_recordings
from gesture_spotting.training.shipped import build as shipped


def test_a_permissive_build_reads_only_permissive_sources_and_nobody_left_out(shared):
    read = []

    def load(people):
        read.extend(f"{person.parent.name}/{person.name}" for person in people)
        return load_recordings(people)

    model = shipped.build_shipped(
        shared / "data", load, left_out=["precog", "everyday/cmu03"], permissive=True, effort=0.005
    )
    assert read == ["accad/female1", "everyday/cmu01"]
    assert model.gestures == Model.default().gestures
    assert model.notes["left out"] == "precog, everyday/cmu03"


def test_a_misspelt_person_is_not_silently_trained_on(tmp_path):
    with pytest.raises(GestureSpottingError, match="cannot leave out iri/s1"):
        shipped.build_shipped(tmp_path, load_recordings, left_out=["iri/s1"])
