"""`sensor_msgs` images as BGR arrays. Both rclpy's messages and those that rosbags reads will do."""

import io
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


def decode_image(message: Any) -> Image:
    """An `Image` or a `CompressedImage`, which must show light and not depth."""
    data = np.frombuffer(message.data, np.uint8)
    try:
        return _decompress(data, message.format) if hasattr(message, "format") else _unpack(data, message)
    except cv2.error as error:
        raise GestureSpottingError("the image's data or size does not suit its encoding") from error


def _unpack(data: Image, message: Any) -> Image:
    encoding, width, height, step = message.encoding.lower(), message.width, message.height, message.step
    if encoding not in ENCODINGS:
        raise GestureSpottingError(f"cannot read the encoding {message.encoding!r}: use a colour or grey image topic")
    check_image_size(width, height)
    size, channels, conversion = ENCODINGS[encoding]
    rows, row_bytes = height * 3 // 2 if encoding in _PLANAR else height, width * channels * size
    if step < row_bytes or len(data) != rows * step:
        raise GestureSpottingError(
            f"a {width}x{height} {encoding} image with a step of {step} cannot have {len(data)} bytes"
        )
    values = np.ascontiguousarray(data.reshape(rows, step)[:, :row_bytes])
    pixels = _eight_bits(values.view(">u2" if message.is_bigendian else "<u2")) if size == 2 else values
    return _converted(pixels.reshape(rows, width, channels), conversion)


def _decompress(data: Image, description: str) -> Image:
    if "compressedDepth" in description:
        raise GestureSpottingError("cannot read depth images: use a colour or grey image topic")
    try:
        with PIL.Image.open(io.BytesIO(data.data), formats=("JPEG", "PNG")) as header:
            check_image_size(*header.size)  # before OpenCV spends memory on it
            header.verify()
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError) as error:
        raise GestureSpottingError(f"the compressed image ({description!r}) is not a whole JPEG or PNG") from error
    pixels = cv2.imdecode(data, cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if pixels is None:
        raise GestureSpottingError(f"the compressed image ({description!r}) is damaged")
    image = _eight_bits(pixels) if pixels.itemsize == 2 else np.asarray(pixels, np.uint8)
    if image.ndim == 3:
        return image
    original = description.partition(";")[0].lower()  # image_transport compresses a Bayer mosaic as it is
    return _converted(image, _BAYER.get(original.removeprefix("bayer_")[:4], cv2.COLOR_GRAY2BGR))


def _converted(pixels: Image, conversion: int | None) -> Image:
    return pixels if conversion is None else np.asarray(cv2.cvtColor(pixels, conversion))


def _eight_bits(values: NDArray[Any]) -> Image:
    """Sensors fill 10, 12, 14 or 16 bits of a 16-bit value, and the message does not say which."""
    bits = int(values.max()).bit_length()
    return np.asarray(values >> max(bits + bits % 2 - 8, 0), dtype=np.uint8)
