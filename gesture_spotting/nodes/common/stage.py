"""What the three nodes share: lifecycle, parameters, diagnostics, and surviving a bad frame."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any, ClassVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.msg import SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile
from std_msgs.msg import Header

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.messages import seconds
from gesture_spotting.nodes.common.health import Health
from gesture_spotting.nodes.common.parameters import Option, Values, declare
from gesture_spotting.nodes.common.topics import STREAM

AUTOSTART = Option(True, "Configure and activate at once. Turn it off under a lifecycle manager.")


class Stage(LifecycleNode):
    """One step of the pipeline. Whatever `start` opens is closed on deactivation, so an inactive node sleeps."""

    OPTIONS: ClassVar[Mapping[str, Option]]

    def __init__(self, name: str, kind: type, topic: str, **options: Any) -> None:
        super().__init__(name, **options)
        self.values: Values = declare(self, self.OPTIONS)
        self.while_active = ExitStack()
        self.health = Health()
        self.people = 0
        self.configured = self.active = False
        self.steady_clock = Clock(clock_type=ClockType.STEADY_TIME)  # goes on when simulated time stops
        self.output = self.create_publisher(kind, topic, STREAM)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", STREAM)
        self._frame_done = self.create_publisher(Header, "frame_done", STREAM)
        self.add_on_set_parameters_callback(self._on_parameters)

    def apply_parameters(self, values: Values) -> None:
        """Take these parameter values, or raise GestureSpottingError."""

    def load(self) -> None:
        """Read the weights or the model."""
        raise NotImplementedError

    def start(self) -> None:
        """Open the inputs, with no memory of earlier frames."""
        raise NotImplementedError

    def process(self, message: Any) -> None:
        """Do this stage's work on one frame."""
        raise NotImplementedError

    def explain_silence(self) -> str:
        """The likely cause, should no frames be arriving."""
        raise NotImplementedError

    def details(self) -> dict[str, object]:
        """This stage's own lines in /diagnostics."""
        return {"people": self.people, "subscribers": self.output.get_subscription_count()}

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
        self.health = Health()
        self.every(1.0, self._report)
        result = self._attempt(self.start)
        self.active = result == TransitionCallbackReturn.SUCCESS
        return result

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.active = False
        self.while_active.close()
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.configured = False
        return self.on_deactivate(state)

    on_shutdown = on_cleanup

    def subscribe(self, kind: type, topic: str, callback: Callable[[Any], object], qos: QoSProfile = STREAM) -> None:
        """Subscribe until the node is deactivated."""
        self.while_active.callback(self.destroy_subscription, self.create_subscription(kind, topic, callback, qos))

    def every(self, period: float, callback: Callable[[], object]) -> None:
        """Call back every `period` seconds of real time, until the node is deactivated."""
        timer = self.create_timer(period, callback, clock=self.steady_clock)
        self.while_active.callback(self.destroy_timer, timer)

    def receive(self, message: Any) -> None:
        self.health.received(seconds(message.header.stamp))
        self.process_or_drop(message)

    def process_or_drop(self, message: Any) -> None:
        try:
            self.process(message)
        except GestureSpottingError as error:
            self.health.refused(str(error))
            self.get_logger().warning(f"dropped a frame: {error}", throttle_duration_sec=10.0)
            self.done_with(message.header)

    def published(self, header: Header, people: int) -> None:
        """Count a frame whose result has been sent."""
        self.people = people
        self.health.published(self.get_clock().now().nanoseconds / 1e9 - seconds(header.stamp))

    def done_with(self, header: Header) -> None:
        """Tell a lossless player, if there is one, that this frame goes no further."""
        if self._frame_done.get_subscription_count():
            self._frame_done.publish(header)

    def silence_on(self, topic: str, publisher: str) -> str:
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
        status = self.health.report(self.explain_silence(), self.details())
        status.name, status.hardware_id = self.get_fully_qualified_name().lstrip("/"), self.get_namespace()
        self._diagnostics.publish(
            DiagnosticArray(header=Header(stamp=self.get_clock().now().to_msg()), status=[status])
        )
        if status.level != DiagnosticStatus.OK and not self.health.is_starting:
            self.get_logger().warning(status.message, throttle_duration_sec=30.0)
