"""Described and validated ROS parameters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node
from rclpy.parameter import Parameter

from gesture_spotting.errors import GestureSpottingError

type Values = Mapping[str, Any]

_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text", list: "a list of names"}


@dataclass(frozen=True)
class Option:
    """One parameter. Its default gives its type."""

    default: bool | int | float | str | list[str]
    description: str
    live: bool = False  # may change while the node is configured
    redact: Callable[[str], str] | None = None  # takes secrets out of the value that other nodes can see

    def typed(self, name: str, value: Any) -> Any:
        """YAML cannot tell 5 from 5.0, nor camera 0 from "0", and ROS has no empty list."""
        kind: type = type(self.default)
        if kind in (float, str) and type(value) is int:
            return kind(value)
        if kind is list and value in (None, ""):
            return []
        if kind is list and isinstance(value, list) and all(isinstance(item, str) for item in value):
            return [item for item in value if item]
        if kind is list or type(value) is not kind:
            raise GestureSpottingError(f"{name} must be {_KINDS[kind]}, not {value!r}")
        return value


def options_of(defaults: object, **descriptions: str) -> dict[str, Option]:
    """An option for each of these fields of a settings object."""
    return {name: Option(getattr(defaults, name), description) for name, description in descriptions.items()}


def declare(node: Node, options: Mapping[str, Option], *, read_only: bool = False) -> dict[str, Any]:
    """Declare the parameters, and return the values that they start with."""
    values = {}
    for name, option in options.items():
        descriptor = ParameterDescriptor(
            description=option.description,
            additional_constraints=_KINDS[type(option.default)],
            dynamic_typing=True,
            read_only=read_only,
        )
        default = [""] if option.default == [] else option.default
        if option.redact:
            # Declaring sends the value to /parameter_events, which bags record, and rclpy has no public preview.
            given = node._parameter_overrides.get(name, Parameter(name, value=default))
            values[name] = option.typed(name, given.value)
            node.declare_parameter(name, option.redact(values[name]), descriptor, ignore_override=True)
        else:
            values[name] = option.typed(name, node.declare_parameter(name, default, descriptor).value)
    return values
