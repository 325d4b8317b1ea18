import struct

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting import GestureSpottingError
from gesture_spotting.io.imaging.video import read_video, writing_video

KINDS = (".mp4", ".mov", ".avi", ".mkv")


def write(path, times=np.arange(20) / 20, size=(48, 64)):  # noqa: B008
    """A video that gets brighter, with a white top left corner."""
    with writing_video(path, 20) as add:
        for index, time in enumerate(times):
            image = np.full((*size, 3), 10 * index, np.uint8)
            image[:16, :16] = 255
            add(time, image)
    return path


def replace_box(path, name, change):
    """Rewrite the content of an MP4 box in the index at the file's end, and the sizes of the boxes around it."""
    data = bytearray(path.read_bytes())
    start = data.rindex(name) - 4
    end = start + int.from_bytes(data[start : start + 4], "big")
    content = change(bytes(data[start + 8 : end]))
    if growth := len(content) - (end - start - 8):
        for outer in (b"moov", b"trak", b"mdia", b"minf", b"stbl", name):
            at = data.rindex(outer) - 4
            struct.pack_into(">I", data, at, struct.unpack_from(">I", data, at)[0] + growth)
    data[start + 8 : end] = content
    path.write_bytes(data)


@pytest.mark.parametrize("suffix", KINDS)
def test_reads_every_frame_at_its_time(tmp_path, suffix):
    images = [(stamped.time, stamped.image()[40, 40, 1]) for stamped in read_video(write(tmp_path / f"a%d: é{suffix}"))]
    assert [time for time, _ in images] == pytest.approx(np.arange(20) / 20)
    assert [level for _, level in images] == pytest.approx(10 * np.arange(20), abs=6)


@pytest.mark.parametrize("suffix", [".avi", ".mkv", ".mp4", ".mts", ".flv"])
def test_frames_stored_out_of_order_keep_their_times(tmp_path, suffix):
    with av.open(path := tmp_path / f"a{suffix}", "w") as video:
        stream = video.add_stream("h264", 20, {"x264-params": "bframes=3:b-adapt=0:scenecut=0"})
        stream.cctx.width, stream.cctx.height = 64, 48
        for level in range(20):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((48, 64, 3), level, np.uint8), "bgr24")))
        video.mux(stream.encode())
    assert [stamped.time for stamped in read_video(path)] == pytest.approx(np.arange(20) / 20)


def raw_stream(path, codec, options):
    with av.open(path, "w") as video:
        stream = video.add_stream(codec, 20, options)
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = 64, 48, "yuvj420p"
        for _ in range(3):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8), "bgr24")))
        video.mux(stream.encode())
    return path


def test_a_raw_stream_plays_at_the_rate_given_or_else_at_its_own(tmp_path):
    path = raw_stream(tmp_path / "a.h264", "h264", {})
    assert [stamped.time for stamped in read_video(path)] == pytest.approx([0, 0.05, 0.1])
    assert [stamped.time for stamped in read_video(path, 10)] == pytest.approx([0, 0.1, 0.2])


def test_a_raw_stream_with_no_rate_asks_for_one(tmp_path):
    path = raw_stream(tmp_path / "a.mjpeg", "mjpeg", {})
    with pytest.raises(GestureSpottingError, match=r"a\.mjpeg: .*--frame-rate"):
        list(read_video(path))
    assert [stamped.time for stamped in read_video(path, 10)] == pytest.approx([0, 0.1, 0.2])


def test_a_rotation_tag_is_honoured(tmp_path):
    quarter_turn = struct.pack(">9i", 0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30)
    replace_box(path := write(tmp_path / "phone.mp4"), b"tkhd", lambda box: box[:40] + quarter_turn + box[76:])
    image = next(stamped.image() for stamped in read_video(path))
    assert image.shape == (64, 48, 3)
    assert image[5, -5].min() > 200 > image[5, 5].max()


def test_a_variable_frame_rate_is_honoured(tmp_path):
    def uneven(box):
        (step,) = struct.unpack_from(">I", box, 12)
        return struct.pack(">6I", 0, 2, 10, step // 2, 10, step * 3 // 2)

    replace_box(path := write(tmp_path / "phone.mp4"), b"stts", uneven)
    assert np.diff([stamped.time for stamped in read_video(path)]) == pytest.approx([0.025] * 10 + [0.075] * 9)


def test_a_phones_trailer_is_no_damage(tmp_path):
    path = write(tmp_path / "phone.mp4")
    path.write_bytes(path.read_bytes() + b"SEFH some maker's notes SEFT")
    assert len(list(read_video(path))) == 20


@pytest.mark.parametrize("suffix", KINDS)
@pytest.mark.parametrize("kept", [0, 0.3, 0.6])
def test_a_truncated_video_is_refused_in_one_line(tmp_path, capfd, suffix, kept):
    data = (path := write(tmp_path / f"cut{suffix}")).read_bytes()
    path.write_bytes(data[: int(kept * len(data))])
    with pytest.raises(GestureSpottingError, match=rf"cut\{suffix}: .*cut short"):
        list(read_video(path))
    assert not capfd.readouterr().err


def test_an_oversized_video_is_refused(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "wide.avi"), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"MJPG"), 5, (8400, 16))
    writer.write(np.zeros((16, 8400, 3), np.uint8))
    writer.release()
    with pytest.raises(GestureSpottingError, match=r"wide\.avi: the image is 8400x16"):
        list(read_video(tmp_path / "wide.avi"))


@given(st.sampled_from(KINDS), st.dictionaries(st.integers(0, 10**6), st.integers(0, 255), max_size=8))
def test_damage_gives_frames_in_order_or_a_message(tmp_path_factory, suffix, damage):
    path = write(tmp_path_factory.mktemp("fuzz") / f"a{suffix}")
    data = bytearray(path.read_bytes())
    for offset, value in damage.items():
        data[offset % len(data)] = value
    path.write_bytes(data)
    try:
        times = [stamped.time for stamped in read_video(path) if stamped.image().size]
    except GestureSpottingError as error:
        assert "\n" not in str(error)
    else:
        assert (np.diff(times) > 0).all()


def test_writing_keeps_a_slow_source_at_its_pace_and_cuts_out_jumps(tmp_path):
    path = write(tmp_path / "a.mp4", [100, 100.1, 100.2, 0, 0.1, 9000], size=(47, 63))
    assert len(list(read_video(path))) == 5 + 3 + 1
