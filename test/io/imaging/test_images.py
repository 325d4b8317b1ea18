import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting import GestureSpottingError
from gesture_spotting.io.imaging.images import ENCODINGS, ImageDecoder, decode_depth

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
    image = ImageDecoder()(message)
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
        ImageDecoder()(message)


@given(st.sampled_from(sorted(ENCODINGS)), st.integers(0, 5), st.integers(0, 5), st.integers(0, 40), st.integers(0, 2))
def test_any_fields_give_an_image_or_a_message(encoding, width, height, step, extra_rows):
    message = raw(encoding, np.ones((height + extra_rows, step), np.uint8), width=width, height=height)
    try:
        assert ImageDecoder()(message).shape == (height, width, 3)
    except GestureSpottingError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
@pytest.mark.parametrize("target", ["", "bayer_grbg8"])
def test_a_compressed_mosaic_regains_its_colour(suffix, target):
    assert_colour(compressed(suffix, tiled("bayer_grbg8"), f"bayer_grbg8; {suffix[1:]} compressed {target}"))
    assert_colour(compressed(suffix, tiled("bayer_grbg8").astype(np.uint16) << 4, "bayer_grbg16; png compressed "))


def test_a_mosaic_that_was_made_grey_is_not_read_as_one():
    grey = np.uint8(np.arange(48).reshape(6, 8) % 2 * 200)
    image = ImageDecoder()(compressed(".png", grey, "bayer_rggb8; jpeg compressed mono8"))
    np.testing.assert_array_equal(image, np.dstack([grey] * 3))


def test_usb_cams_padded_mjpeg_is_read_whatever_it_is_called():
    padded = compressed(".jpg", tiled("bgr8").reshape(6, 8, 3)).data + bytes(1000)
    assert_colour(raw("yuv422", tiled("yuv422"), data=padded))
    assert_colour(SimpleNamespace(format="jpeg", data=padded))


def wall_levels(lamps, decode):
    """How bright a wall of 600 comes out, in 16-bit images with a lamp of each of these values."""
    levels = []
    for lamp in lamps:
        values = np.full((60, 80), 600, "<u2")
        values[:10, :10] = lamp
        levels.append(int(decode(raw("mono16", values, width=80, height=60))[30, 40, 0]))
    return levels


def test_sixteen_bit_images_keep_their_scale_while_a_lamp_flickers():
    assert set(wall_levels([1100, 1000, 700, 1030] * 100, ImageDecoder())) == {600 >> 4}


def test_the_scale_recovers_once_from_a_flash():
    levels = wall_levels([700, 65535] + [700] * 200, ImageDecoder())
    assert (levels[0], levels[-1], np.count_nonzero(np.diff(levels))) == (150, 150, 2)


def test_a_hot_pixel_does_not_darken_the_image():
    values = np.full((480, 640), 600, "<u2")
    values[0, 0] = 65535
    image = ImageDecoder()(raw("mono16", values, width=640, height=480))
    assert (image[0, 0, 0], image[9, 9, 0]) == (255, 150)


MILLIMETRES = np.uint16(np.arange(48).reshape(6, 8) * 100)
METRES = np.where(MILLIMETRES, MILLIMETRES / 1000, np.nan)


def compressed_depth(encoding, values, scale=0.0, offset=0.0):
    data = struct.pack("<iff", 0, scale, offset) + compressed(".png", values).data
    return SimpleNamespace(format=f"{encoding}; compressedDepth png", data=data)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (raw("16UC1", MILLIMETRES, 2), MILLIMETRES),
        (raw("16UC1", MILLIMETRES.astype(">u2"), is_bigendian=1), MILLIMETRES),
        (raw("32FC1", METRES.astype("<f4")), METRES),
        (compressed(".png", MILLIMETRES, "16UC1; png compressed "), MILLIMETRES),
        (compressed_depth("16UC1", MILLIMETRES), MILLIMETRES),
        (compressed_depth("32FC1", np.uint16(np.nan_to_num(6000 / METRES - 599)), 6000, -599), METRES),
    ],
)
def test_depth_keeps_its_unit_and_its_holes(message, expected):
    depth = decode_depth(message)
    assert depth.dtype == (np.uint16 if expected is MILLIMETRES else np.float32)
    np.testing.assert_allclose(depth, expected, rtol=1e-3)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (raw("bgr8", tiled("bgr8")), "16UC1 or 32FC1, not 'bgr8'"),
        (raw("32FC1", MILLIMETRES), "step of 16"),
        (SimpleNamespace(format="16UC1; compressedDepth rvl", data=bytes(40)), "format to png"),
        (SimpleNamespace(format="32FC1; compressedDepth", data=b""), "not a whole"),
    ],
)
def test_what_is_no_depth_is_named(message, cause):
    with pytest.raises(GestureSpottingError, match=cause):
        decode_depth(message)
