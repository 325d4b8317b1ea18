"""One TensorFlow Lite network on OpenVINO."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2

from gesture_spotting.body import Floats
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.networks.weights import Weights
from gesture_spotting.pose.settings import PoseSettings


class InferenceSession:
    """Maps a square image to the chosen outputs. Layers that feed only the others are never run."""

    def __init__(
        self, weights: Weights, settings: PoseSettings, *, outputs: tuple[int, ...], black_level: float = 0.0
    ) -> None:
        """`black_level` is the input value of black; white is 1."""
        parts = _compile(weights, settings.weights, outputs, settings.device, settings.threads)
        self._trunk, self._heads = (part.create_infer_request() for part in parts)
        self._heads.set_input_tensors(dict(enumerate(self._trunk.output_tensors)))
        self._input = self._trunk.get_input_tensor().data[0]
        self._outputs = [tensor.data.reshape(-1) for tensor in self._heads.output_tensors]
        self._black_level = black_level
        self.size: int = self._input.shape[0]

    def __call__(self, square: Image) -> Sequence[Floats]:
        """The flattened outputs for a BGR image of `size` by `size` pixels."""
        rgb = cv2.cvtColor(square, cv2.COLOR_BGR2RGB)
        cv2.addWeighted(rgb, (1 - self._black_level) / 255, rgb, 0, self._black_level, self._input, cv2.CV_32F)
        self._trunk.infer(share_outputs=True)
        self._heads.infer(share_outputs=True)
        return [output.astype(float) for output in self._outputs]


def import_openvino() -> Any:
    os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # read on import, which would otherwise report usage
    import openvino

    return openvino


def trunk_precision(core: Any) -> str:
    return "bf16" if "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES") else "f32"


@lru_cache(maxsize=8)
def _compile(weights: Weights, folder: Path | None, outputs: tuple[int, ...], device: str, threads: int) -> list[Any]:
    """The trunk on the device, and the heads in 32 bits on the CPU: 16 bits there move a body's joints by 11 cm."""
    path = weights.path(folder)
    core = import_openvino().Core()
    whole = core.read_model(path)
    parts = _trunk_and_heads(whole.get_parameters(), [whole.get_results()[index] for index in outputs])
    compiled = []
    for part, target, precision in zip(parts, (device, "CPU"), (trunk_precision(core), "f32"), strict=True):
        options = {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False, "INFERENCE_PRECISION_HINT": precision}
        core.set_property("CPU", options)
        try:
            compiled.append(core.compile_model(part, target))
        except RuntimeError as error:
            choices = ", ".join(core.available_devices)
            raise GestureSpottingError(f"OpenVINO cannot use the device {device!r}: it has {choices}") from error
    return compiled


def _trunk_and_heads(parameters: list[Any], results: list[Any]) -> tuple[Any, Any]:
    """Cut a network before the last layer that has weights on the way to each result."""
    openvino = import_openvino()
    layers = [layer for result in results for layer in _last_layers(result)]
    features = list(dict.fromkeys(layer.input_value(0) for layer in layers))
    trunk = openvino.Model(features, parameters).clone()
    inputs = [openvino.op.Parameter(feature.get_element_type(), feature.get_shape()) for feature in features]
    for layer in layers:
        layer.input(0).replace_source_output(inputs[features.index(layer.input_value(0))].output(0))
    return trunk, openvino.Model(results, inputs)


def _last_layers(node: Any) -> list[Any]:
    if node.get_type_name() in ("Convolution", "MatMul"):
        return [node]
    return [layer for source in node.input_values() for layer in _last_layers(source.get_node())]
