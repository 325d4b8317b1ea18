from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting import GestureSpottingError
from gesture_spotting.io.imaging.images import ENCODINGS, decode_image

B, G, R = 40, 120, 200
Y, U, V = 132, 81, 169  # the same colour in BT.601
CHANNEL = {"r": R, "g": G, "b": B}
TILES = {
    "bgr8": [[B, G, R]],
    "8UC3": [[B, G, R]],
    "rgb8": [[R, G, B]],
    "bgra8": [[B, G, R, 255]],
    "rgba8": [[R, G, B, 255]],
    "yuv422": [[U, Y, V, Y]],
    "uyvy": [[U, Y, V, Y]],
    "yuv422_yuy2": [[Y, U, Y, V]],
    **{f"bayer_{p}8": np.reshape([CHANNEL[c] for c in p], (2, 2)) for p in ("rggb", "bggr", "gbrg", "grbg")},
}


def raw(encoding, rows, padding=0, **fields):
    data = np.pad(rows.view(np.uint8), ((0, 0), (0, padding)))
    usual = {"width": 8, "height": 6, "step": data.shape[1], "is_bigendian": 0, "data": data.tobytes()}
    return SimpleNamespace(encoding=encoding, **usual | fields)


def tiled(encoding):
    tile = np.uint8(TILES[encoding])
    return np.tile(tile, (6 // len(tile), 8 * ENCODINGS[encoding.lower()][1] // tile.shape[1]))


def compressed(suffix, pixels, description=""):
    return SimpleNamespace(format=description or suffix[1:], data=cv2.imencode(suffix, pixels)[1].tobytes())


def assert_colour(message, colour=(B, G, R)):
    image = decode_image(message)
    assert (image.shape, image.dtype) == ((6, 8, 3), np.uint8)
    assert np.abs(image - np.array(colour)).max() <= 4


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize("encoding", TILES)
def test_every_colour_encoding_gives_the_same_colour(encoding, padding):
    assert_colour(raw(encoding, tiled(encoding), padding))


@pytest.mark.parametrize(("encoding", "chroma"), [("nv12", [U, V]), ("nv21", [V, U])])
def test_planar_encodings(encoding, chroma):
    assert_colour(raw(encoding, np.uint8([[Y] * 8] * 6 + [chroma * 4] * 3)))


@pytest.mark.parametrize("bits", [10, 12, 16])
@pytest.mark.parametrize("order", "<>")
def test_sixteen_bit_images_are_bright_whatever_the_sensors_depth(bits, order):
    def deep(rows):
        return (rows.astype(int) << (bits - 8)).astype(f"{order}u2")

    assert_colour(raw("mono16", deep(np.full((6, 8), R)), 1, is_bigendian=order == ">"), R)
    assert_colour(raw("bayer_grbg16", deep(tiled("bayer_grbg8")), is_bigendian=order == ">"))


def test_grey_and_compressed_images():
    assert_colour(raw("mono8", np.full((6, 8), G, np.uint8)), G)
    for suffix in (".jpg", ".png"):
        assert_colour(compressed(suffix, tiled("bgr8").reshape(6, 8, 3), "rgb8; compressed bgr8"))
        assert_colour(compressed(suffix, np.full((6, 8), G, np.uint8)), G)
    assert_colour(compressed(".png", tiled("bayer_rggb8"), "bayer_rggb8; png compressed "))


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (raw("bgr8", tiled("bgr8"), height=7), "cannot have 144 bytes"),
        (raw("bgr8", tiled("bgr8"), width=9), "step of 24"),
        (raw("bgr8", tiled("bgr8"), width=10**9), "8192"),
        (raw("16UC1", np.zeros((6, 8), np.uint16)), "'16UC1'"),
        (SimpleNamespace(format="16UC1; compressedDepth", data=b""), "depth"),
        (SimpleNamespace(format="jpeg", data=b""), "not a whole JPEG"),
        (SimpleNamespace(format="png", data=compressed(".png", tiled("bgr8")).data[:33] + b"\x7f" * 20), "not a whole"),
        (compressed(".png", np.zeros((1, 9000), np.uint8)), "9000x1"),
        (compressed(".jpg", np.zeros((9000, 1), np.uint8)), "1x9000"),
    ],
)
def test_a_malformed_image_is_named(message, cause):
    with pytest.raises(GestureSpottingError, match=cause):
        decode_image(message)


@given(st.sampled_from(sorted(ENCODINGS)), st.integers(0, 5), st.integers(0, 5), st.integers(0, 40), st.integers(0, 2))
def test_any_fields_give_an_image_or_a_message(encoding, width, height, step, extra_rows):
    message = raw(encoding, np.ones((height + extra_rows, step), np.uint8), width=width, height=height)
    try:
        assert decode_image(message).shape == (height, width, 3)
    except GestureSpottingError as error:
        assert "\n" not in str(error)
