"""The options that every command which reads sources shares."""

import functools
import inspect
import math
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import typer

from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.io.addresses import source_path
from gesture_spotting.io.settings import CaptureSettings
from gesture_spotting.pose.settings import PoseSettings


def source_argument(description: str, metavar: str = "SOURCE") -> Any:
    """An argument that may name a camera. A plain path would mangle a URL, and show its password."""
    return typer.Argument(metavar=metavar, help=description, parser=source_path)


Sources = Annotated[
    list[Path],
    source_argument("Videos, bags, pose recordings, folders of them, or a camera's number or URL.", "SOURCE..."),
]

HELP = {
    "topic": "Which of a bag's topics, if several would do.",
    "depth_topic": "A bag's topic of depth that is aligned with its images, which then places each person.",
    "fixed_frame": "A frame of a bag's transforms that stands still, such as odom, for a camera that moves.",
    "jobs": "Files to work on at once; 0 is one for each core.",
    "width": "Pixels across the image to ask of a camera; 0 is its own choice.",
    "height": "Pixels down the image to ask of a camera.",
    "fps": "Images a second to ask of a camera.",
    "max_people": "The most people to follow.",
    "rate": "Images to process a second.",
    "hands": "Locate the fingers of a lifted hand.",
    "field_of_view": "Degrees across the image's longer side, used when there is no camera_info.",
    "mirrored": "The images are mirrored, as a selfie is.",
    "roll": "Degrees by which the camera is turned clockwise, seen from behind.",
    "pitch": "Degrees by which the camera looks down.",
    "backend": "openvino, or mediapipe (an extra, whose runtime reports usage to Google).",
    "device": "The OpenVINO device.",
    "threads": "Threads for each network.",
    "weights": "The folder of the networks' weights, in place of the cache.",
    "frame_rate": "Frames a second, for a landmark table or a raw video stream that has no times.",
    "aspect_ratio": "The images' shape, as in 16:9, for a table of image landmarks.",
}


def _ratio(text: str) -> float:
    width, _, height = text.partition(":")
    return float(width) / (float(height or 1) or math.nan)


PARSING: dict[str, dict[str, Any]] = {"aspect_ratio": {"parser": _ratio, "metavar": "W:H"}}


def _options(group: type) -> list[inspect.Parameter]:
    types = get_type_hints(group)
    return [
        inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=field.default,
            annotation=Annotated[types[field.name], typer.Option(help=HELP[field.name], **PARSING.get(field.name, {}))],
        )
        for field in fields(group)
        if field.name in HELP
    ]


_OPTIONS = {group: _options(group) for group in (SourceReader, CaptureSettings, PoseSettings)}


def with_source_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all the options in `HELP`, which it receives as one parameter, `reader: SourceReader`."""
    own = [p for p in inspect.signature(command, eval_str=True).parameters.values() if p.name != "reader"]
    parameters = own + [option for options in _OPTIONS.values() for option in options]

    @functools.wraps(command)
    def with_options(**values: Any) -> None:
        given = {group: {option.name: values.pop(option.name) for option in _OPTIONS[group]} for group in _OPTIONS}
        settings, capture = PoseSettings(**given[PoseSettings]), CaptureSettings(**given[CaptureSettings])
        reader = SourceReader(settings, capture, **given[SourceReader])
        command(**values, reader=reader)

    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_options
