"""What every lifecycle node of ours shares: transitions, parameters and a status on /diagnostics."""

import ctypes
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any, ClassVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.msg import SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile
from std_msgs.msg import Header

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.nodes.common.health import Status
from gesture_spotting.nodes.common.parameters import Option, Values, declare
from gesture_spotting.nodes.common.topics import STREAM

AUTOSTART = Option(True, "Configure and activate at once. Turn it off under a lifecycle manager.")


class ManagedNode(LifecycleNode):
    """Whatever `start` opens is closed on deactivation, so an inactive node sleeps."""

    OPTIONS: ClassVar[Mapping[str, Option]]

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self.values: Values = declare(self, self.OPTIONS)
        self.while_active = ExitStack()
        self.configured = self.active = False
        self.steady_clock = Clock(clock_type=ClockType.STEADY_TIME)  # goes on when simulated time stops
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", STREAM)
        self.add_on_set_parameters_callback(self._on_parameters)
        (transitions,) = (service for service in self.services if service.srv_type is ChangeState)
        transitions.callback = partial(self._on_transition, transitions.callback)

    def apply_parameters(self, values: Values) -> None:
        """Take these parameter values, or raise GestureSpottingError."""

    def load(self) -> None:
        """Read the weights or the model."""

    def start(self) -> None:
        """Open the inputs, with no memory of earlier frames."""
        raise NotImplementedError

    def status(self) -> tuple[Status, Mapping[str, object]]:
        """The summary and the lines for /diagnostics. It is asked for once a second."""
        raise NotImplementedError

    def autostart(self) -> None:
        transitions = (self.trigger_configure, self.trigger_activate) if self.values["autostart"] else ()
        if not all(trigger() == TransitionCallbackReturn.SUCCESS for trigger in transitions):
            raise SystemExit(1)  # the cause has been logged

    def destroy_node(self) -> None:
        self.while_active.close()
        super().destroy_node()

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        result = self._attempt(self.load)
        self.configured = result == TransitionCallbackReturn.SUCCESS
        return result

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.every(1.0, self._report)
        result = self._attempt(self.start)
        self.active = result == TransitionCallbackReturn.SUCCESS
        ctypes.CDLL(None).malloc_trim(0)  # glibc would keep what loading the networks and the model has freed
        return result

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.active = False
        self.while_active.close()
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.configured = False
        return self.on_deactivate(state)

    on_shutdown = on_cleanup

    def subscribe(
        self, kind: type, topic: str, callback: Callable[[Any], object], qos: QoSProfile = STREAM, *, raw: bool = False
    ) -> None:
        """Subscribe until the node is deactivated. With `raw`, the callback gets each message's bytes."""
        subscription = self.create_subscription(kind, topic, callback, qos, raw=raw)
        self.while_active.callback(self.destroy_subscription, subscription)

    def advertise(self, kind: type, topic: str, qos: QoSProfile = STREAM) -> Any:
        """A publisher that lasts until the node is deactivated."""
        publisher = self.create_publisher(kind, topic, qos)
        self.while_active.callback(self.destroy_publisher, publisher)
        return publisher

    def every(self, period: float, callback: Callable[[], object]) -> None:
        """Call back every `period` seconds of real time, until the node is deactivated."""
        timer = self.create_timer(period, callback, clock=self.steady_clock)
        self.while_active.callback(self.destroy_timer, timer)

    def now(self) -> float:
        """Seconds on the node's clock, which is the simulation's under `use_sim_time`."""
        return float(self.get_clock().now().nanoseconds / 1e9)

    def silence_on(self, topic: str, publisher: str) -> str:
        """Why nothing comes on this topic, which `publisher` should send."""
        name = self.resolve_topic_name(topic)
        if self.count_publishers(name):
            return f"nothing arrives on {name}: {publisher} has gone quiet"
        return f"nothing publishes {name}: start {publisher}, or check its namespace and ROS_DOMAIN_ID"

    def _attempt(self, step: Callable[[], None]) -> TransitionCallbackReturn:
        try:
            self.apply_parameters(self.values)
            step()
        except Exception as error:  # rclpy would swallow it without a word
            self.get_logger().error(str(error) if isinstance(error, GestureSpottingError) else repr(error))
            self.while_active.close()
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS

    def _on_transition(self, change_state: Callable[..., Any], request: Any, response: Any) -> Any:
        try:
            return change_state(request, response)
        except rclpy_implementation.RCLError:  # rclpy lets an id that the state does not allow end the process
            self.get_logger().warning(f"transition {request.transition.id} is not possible from this state")
            return ChangeState.Response(success=False)

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            changes = {
                p.name: self.OPTIONS[p.name].typed(p.name, p.value) for p in parameters if p.name in self.OPTIONS
            }
            for name, value in changes.items():
                if self.configured and not self.OPTIONS[name].live and value != self.values[name]:
                    raise GestureSpottingError(f"{name} is read on `configure`: deactivate and clean up the node first")
            self.apply_parameters(values := {**self.values, **changes})
        except GestureSpottingError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self.values = values
        return SetParametersResult(successful=True)

    def _report(self) -> None:
        summary, lines = self.status()
        status = DiagnosticStatus(
            level=summary.level,
            name=self.get_fully_qualified_name().lstrip("/"),
            message=summary.message,
            hardware_id=self.get_namespace(),
            values=[KeyValue(key=key, value=str(value)) for key, value in lines.items()],
        )
        header = Header(stamp=self.get_clock().now().to_msg())
        self._diagnostics.publish(DiagnosticArray(header=header, status=[status]))
        if summary.level != DiagnosticStatus.OK and not summary.is_starting:
            self.get_logger().warning(summary.message, throttle_duration_sec=30.0)
