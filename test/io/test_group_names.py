import pytest

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.group_names import read_names


def test_names_stay_text(tmp_path):
    (tmp_path / "names.yaml").write_bytes("\ufeffa: no  # a shake\r\nb:\r\nc:\t007\r\nd: No\r\ne: 来て\r\n".encode())
    assert read_names(tmp_path / "names.yaml") == {"a": "no", "b": "", "c": "007", "d": "no", "e": "来て"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a: x\na: y", "line 2.*twice"), ("a:wave", "with the space"), ("a: [x]", "plain text"), ("a:x\nb:\n", "line 2")],
)
def test_each_fault_is_named(tmp_path, text, cause):
    (tmp_path / "names.yaml").write_text(text)
    with pytest.raises(GestureSpottingError, match=cause):
        read_names(tmp_path / "names.yaml")
