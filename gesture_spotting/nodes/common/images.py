"""Images and lenses as messages. They stand apart from `convert`, so that the nodes with no images load no OpenCV."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from gesture_spotting.geometry.camera import Intrinsics
from gesture_spotting.nodes.common.convert import flat

_ENCODINGS = {"uint8": "bgr8", "uint16": "16UC1", "float32": "32FC1"}


def image_message(header: Header, image: NDArray[Any]) -> Image:
    """A BGR image (height, width, 3) of uint8, or depth (height, width) as uint16 millimetres or float32 metres."""
    pixels = np.ascontiguousarray(image)
    height, width = pixels.shape[:2]
    encoding, data = _ENCODINGS[pixels.dtype.name], flat("B", pixels.view(np.uint8))
    return Image(header=header, height=height, width=width, encoding=encoding, step=len(data) // height, data=data)


def camera_info_message(header: Header, lens: Intrinsics) -> CameraInfo:
    """The lens of the image as it is sent, whatever its source had binned, cropped or rectified."""
    k = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]], dtype=float)
    model = "equidistant" if lens.fisheye else "rational_polynomial" if len(lens.distortion) > 5 else "plumb_bob"
    return CameraInfo(
        header=header,
        width=lens.width,
        height=lens.height,
        distortion_model=model,
        d=flat("d", lens.distortion),
        k=k.ravel(),
        r=np.eye(3).ravel(),
        p=(k @ np.eye(3, 4)).ravel(),
    )
