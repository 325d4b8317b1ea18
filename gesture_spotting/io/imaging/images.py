"""`sensor_msgs` images as arrays. Both rclpy's messages and those that rosbags reads will do."""

import io
import re
import struct
from typing import Any

import cv2
import numpy as np
import PIL.Image
from numpy.typing import NDArray

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.settings import check_image_size

# OpenCV names a Bayer pattern by its second row, ROS by its first.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2BGR,
    "bggr": cv2.COLOR_BayerRG2BGR,
    "gbrg": cv2.COLOR_BayerGR2BGR,
    "grbg": cv2.COLOR_BayerGB2BGR,
}
_LAYOUTS: dict[str, tuple[int, int | None]] = {  # channels, and the conversion to BGR
    "bgr": (3, None),
    "rgb": (3, cv2.COLOR_RGB2BGR),
    "bgra": (4, cv2.COLOR_BGRA2BGR),
    "rgba": (4, cv2.COLOR_RGBA2BGR),
    "mono": (1, cv2.COLOR_GRAY2BGR),
    **{f"bayer_{pattern}": (1, conversion) for pattern, conversion in _BAYER.items()},
}
_PLANAR = {"nv12": cv2.COLOR_YUV2BGR_NV12, "nv21": cv2.COLOR_YUV2BGR_NV21}
ENCODINGS: dict[str, tuple[int, int, int | None]] = {  # bytes a value, channels, and the conversion
    **{f"{name}{8 * size}": (size, *layout) for name, layout in _LAYOUTS.items() for size in (1, 2)},
    **{f"8uc{_LAYOUTS[name][0]}": (1, *_LAYOUTS[name]) for name in ("mono", "bgr", "bgra")},
    **dict.fromkeys(("yuv422", "uyvy"), (1, 2, cv2.COLOR_YUV2BGR_UYVY)),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), (1, 2, cv2.COLOR_YUV2BGR_YUY2)),
    **{name: (1, 1, conversion) for name, conversion in _PLANAR.items()},
}
_DEPTH_TYPES = {"16uc1": "u2", "mono16": "u2", "32fc1": "f4"}
_JPEG_STARTS = {bytes([0xFF, 0xD8, 0xFF, marker]) for marker in (0xC0, 0xC4, 0xDB, 0xDD, 0xE0, 0xE1, 0xFE)}
_DEPTH_HEADER = struct.Struct("<iff")  # of compressedDepth: the format, and the two numbers of its inverse depth
_DIM_IMAGES = 150  # in a row, after which a 16-bit stream is scaled for its new, lower level


class ImageDecoder:
    """Turns one stream's messages into images. There is one for each stream, so that 16-bit images keep one scale."""

    def __init__(self) -> None:
        self._bits = 8
        self._dim_images = 0

    def __call__(self, message: Any) -> Image:
        """An `Image` or a `CompressedImage` as (height, width, 3) BGR bytes. It must show light, and not depth."""
        data = np.frombuffer(message.data, np.uint8)
        if hasattr(message, "format"):
            pixels, conversion = _compressed_pixels(data, message.format)
        elif data[:4].tobytes() in _JPEG_STARTS:  # usb_cam's raw_mjpeg, whose encoding names what the JPEG holds
            pixels, conversion = _compressed_pixels(data, "jpeg")
        else:
            pixels, conversion = _raw_pixels(data, message)
        image = self._eight_bits(pixels) if pixels.itemsize == 2 else pixels
        try:
            return image if conversion is None else np.asarray(cv2.cvtColor(image, conversion))
        except cv2.error as error:
            raise GestureSpottingError("the image's size does not suit its encoding") from error

    def _eight_bits(self, values: NDArray[Any]) -> Image:
        """Sensors fill 10, 12, 14 or 16 bits of a 16-bit value, and the message does not say which."""
        bits = int(np.quantile(values[::5, ::5], 0.999)).bit_length()  # a glint or a hot pixel does not count
        bits = max(bits + bits % 2, 8)
        self._dim_images = self._dim_images + 1 if bits < self._bits else 0
        if not 0 < self._dim_images <= _DIM_IMAGES:
            self._bits, self._dim_images = bits, 0
        return np.asarray(np.minimum(values >> (self._bits - 8), 255), np.uint8)


def decode_depth(message: Any) -> NDArray[Any]:
    """An `Image` or a `CompressedImage` of depth as (height, width) uint16 millimetres or float32 metres (REP-118).

    Holes stay as they come: 0, NaN or infinite.
    """
    data, description = np.frombuffer(message.data, np.uint8), getattr(message, "format", None)
    encoding = message.encoding if description is None else description.partition(";")[0]
    if (kind := _DEPTH_TYPES.get(encoding.lower())) is None:
        raise GestureSpottingError(f"depth must be encoded as 16UC1 or 32FC1, not {encoding!r}")
    if description is None:
        return _rows(data, message, message.height, 1, kind)[..., 0]
    if "rvl" in description:
        raise GestureSpottingError("cannot read RVL depth: set the publisher's compressedDepth format to png")
    has_header = "compressedDepth" in description
    values = _decompressed(data[_DEPTH_HEADER.size :] if has_header else data, description)
    if values.ndim != 2 or values.dtype not in (np.uint16, np.float32):
        raise GestureSpottingError(f"the compressed depth image ({description!r}) holds no depths")
    if kind == "u2" or not has_header:
        return values
    _, scale, offset = _DEPTH_HEADER.unpack_from(data.data)
    return np.asarray(scale / np.where(values > max(offset, 0), values - offset, np.nan), np.float32)


def _raw_pixels(data: Image, message: Any) -> tuple[NDArray[Any], int | None]:
    """An `Image`'s values, and their conversion to BGR."""
    if (encoding := message.encoding.lower()) not in ENCODINGS:
        raise GestureSpottingError(f"cannot read the encoding {message.encoding!r}: use a colour or grey image topic")
    size, channels, conversion = ENCODINGS[encoding]
    rows = message.height * 3 // 2 if encoding in _PLANAR else message.height
    return _rows(data, message, rows, channels, f"u{size}"), conversion


def _rows(data: Image, message: Any, rows: int, channels: int, kind: str) -> NDArray[Any]:
    """The (rows, width, channels) values of an `Image`, without each row's padding."""
    width, height, step = message.width, message.height, message.step
    check_image_size(width, height)
    stored = np.dtype(f"{'>' if message.is_bigendian else '<'}{kind}")
    row_bytes = width * channels * stored.itemsize
    if step < row_bytes or len(data) != rows * step:
        raise GestureSpottingError(
            f"a {width}x{height} {message.encoding} image with a step of {step} cannot have {len(data)} bytes"
        )
    values = np.ascontiguousarray(data.reshape(rows, step)[:, :row_bytes]).view(stored)
    return values.astype(kind, copy=False).reshape(rows, width, channels)


def _compressed_pixels(data: Image, description: str) -> tuple[NDArray[Any], int | None]:
    """A `CompressedImage`'s values, and their conversion to BGR."""
    pixels = None if "compressedDepth" in description else _decompressed(data, description)
    if pixels is None or pixels.dtype not in (np.uint8, np.uint16):
        raise GestureSpottingError("cannot read depth images: use a colour or grey image topic")
    # image_transport writes "bayer_rggb8; jpeg compressed mono8" if it has made the mosaic grey, and else keeps it.
    mosaic = re.search(r"bayer_([rgb]{4})(?!.*mono)", description.lower())
    return pixels, None if pixels.ndim == 3 else _BAYER.get(mosaic[1] if mosaic else "", cv2.COLOR_GRAY2BGR)


def _decompressed(data: Image, description: str) -> NDArray[Any]:
    name = f"the compressed image ({description!r})"
    try:
        with PIL.Image.open(io.BytesIO(data.data), formats=("JPEG", "PNG", "TIFF")) as header:
            check_image_size(*header.size)  # before OpenCV spends memory on it
            header.verify()
        pixels = cv2.imdecode(data, cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    except (OSError, SyntaxError, ValueError, cv2.error, PIL.Image.DecompressionBombError) as error:
        raise GestureSpottingError(f"{name} is not a whole JPEG, PNG or TIFF") from error
    if pixels is None:
        raise GestureSpottingError(f"{name} is damaged")
    return np.asarray(pixels)
