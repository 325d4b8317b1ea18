"""One TensorFlow Lite network on OpenVINO."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2

from gesture_spotting.body import Floats
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.pose.camera import Image
from gesture_spotting.pose.settings import PoseSettings
from gesture_spotting.pose.weights import Weights


class Network:
    """Maps a square image to the chosen outputs. Layers that feed only the others are never run."""

    def __init__(
        self,
        weights: Weights,
        settings: PoseSettings,
        *,
        outputs: tuple[int, ...],
        darkest: float = 0.0,
        coarse: bool = False,
    ) -> None:
        """`darkest` is the input value of black; white is 1. A `coarse` network may run at 16 bits."""
        compiled = _compile(weights, settings.weights, outputs, settings.device, settings.threads, coarse)
        self._request = compiled.create_infer_request()
        self._input = self._request.get_input_tensor().data[0]
        self._outputs = [tensor.data.reshape(-1) for tensor in self._request.output_tensors]
        self._darkest = darkest
        self.size: int = self._input.shape[0]

    def __call__(self, square: Image) -> Sequence[Floats]:
        rgb = cv2.cvtColor(square, cv2.COLOR_BGR2RGB)
        cv2.addWeighted(rgb, (1 - self._darkest) / 255, rgb, 0, self._darkest, self._input, cv2.CV_32F)
        self._request.infer(share_outputs=True)
        return [output.astype(float) for output in self._outputs]


def import_openvino() -> Any:
    os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # read on import, which would otherwise report usage
    import openvino

    return openvino


@lru_cache(maxsize=8)
def _compile(
    weights: Weights, folder: Path | None, outputs: tuple[int, ...], device: str, threads: int, coarse: bool
) -> Any:
    path = weights.path(folder)
    openvino = import_openvino()
    core = openvino.Core()
    whole = core.read_model(path)
    pruned = openvino.Model([whole.get_results()[index] for index in outputs], whole.get_parameters())
    # Left to itself OpenVINO takes bfloat16 wherever the CPU has it, which moves the body's landmarks by 11 cm.
    precision = "bf16" if coarse and "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES") else "f32"
    options = {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False, "INFERENCE_PRECISION_HINT": precision}
    core.set_property("CPU", options)
    try:
        return core.compile_model(pruned, device)
    except RuntimeError as error:
        choices = ", ".join(core.available_devices)
        raise GestureSpottingError(f"OpenVINO cannot use the device {device!r}: this machine has {choices}") from error
