"""The second back end: the same networks on Google's `mediapipe` runtime, which reports usage to Google."""

import io
import weakref
import zipfile
from typing import Any

import cv2
import numpy as np

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.landmarks import Landmarks
from gesture_spotting.pose.networks import weights
from gesture_spotting.pose.settings import PoseSettings
from gesture_spotting.pose.view import View


class MediaPipeBackend:
    quarters = None

    def __init__(self, settings: PoseSettings) -> None:
        try:
            import mediapipe
        except ImportError as error:
            raise GestureSpottingError(
                f"the mediapipe back end cannot load ({error}): pip install 'gesture_spotting[mediapipe]'"
            ) from error
        self._mediapipe = mediapipe
        options = mediapipe.tasks.vision.PoseLandmarkerOptions(
            mediapipe.tasks.BaseOptions(model_asset_buffer=_bundle(settings)),
            running_mode=mediapipe.tasks.vision.RunningMode.VIDEO,
            num_poses=settings.max_people,
        )
        self._landmarker = mediapipe.tasks.vision.PoseLandmarker.create_from_options(options)
        weakref.finalize(self, self._landmarker.close)  # its own destructor prints a traceback when Python exits
        self._start, self._milliseconds = 0.0, -1

    def estimate(self, view: View) -> list[Landmarks]:
        return [
            Landmarks(
                np.array([(point.x * view.lens.width, point.y * view.lens.height) for point in landmarks]),
                np.array([(point.x, point.y, point.z) for point in world]),
                np.array([point.visibility for point in landmarks]),
            )
            for result in [self.detect(view.time, view.image)]
            for landmarks, world in zip(result.pose_landmarks, result.pose_world_landmarks, strict=True)
        ]

    def detect(self, time: float, image: Image) -> Any:
        """The runtime's own result."""
        if self._milliseconds < 0:
            self._start = time
        self._milliseconds = max(round((time - self._start) * 1000), self._milliseconds + 1)
        rgb = self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, cv2.cvtColor(image, cv2.COLOR_BGR2RGB))
        return self._landmarker.detect_for_video(rgb, self._milliseconds)


def _bundle(settings: PoseSettings) -> bytes:
    """The `.task` file that the runtime loads."""
    landmarks = _with_input_range(weights.LANDMARKS.path(settings.weights).read_bytes())
    with zipfile.ZipFile(content := io.BytesIO(), "w") as bundle:
        bundle.writestr("pose_detector.tflite", weights.DETECTOR.path(settings.weights).read_bytes())
        bundle.writestr("pose_landmarks_detector.tflite", landmarks)
    return content.getvalue()


def _with_input_range(network: bytes) -> bytes:
    """The network with the metadata that the runtime insists on: that its input runs from 0 to 1."""
    from mediapipe.tasks.metadata import metadata_schema_py_generated as about
    from mediapipe.tasks.metadata import schema_py_generated as tflite

    model = tflite.ModelT.InitFromPackedBuf(network)
    scaling = _table(
        about.ProcessUnitT,
        optionsType=about.ProcessUnitOptions.NormalizationOptions,
        options=_table(about.NormalizationOptionsT, mean=[0.0], std=[255.0]),
    )
    graph = _table(
        about.SubGraphMetadataT,
        inputTensorMetadata=[_table(about.TensorMetadataT, processUnits=[scaling])],
        outputTensorMetadata=[about.TensorMetadataT() for _ in model.subgraphs[0].outputs],
    )
    metadata = _pack(_table(about.ModelMetadataT, subgraphMetadata=[graph]), b"M001")
    model.metadata = [_table(tflite.MetadataT, name="TFLITE_METADATA", buffer=len(model.buffers))]
    model.buffers.append(_table(tflite.BufferT, data=np.frombuffer(metadata, np.uint8)))
    return _pack(model, b"TFL3")


def _table(kind: type, **fields: object) -> Any:
    table = kind()
    vars(table).update(fields)
    return table


def _pack(table: Any, identifier: bytes) -> bytes:
    import flatbuffers

    builder = flatbuffers.Builder()
    builder.Finish(table.Pack(builder), identifier)
    return bytes(builder.Output())
