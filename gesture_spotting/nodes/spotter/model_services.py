"""The services that change the running model: teach a gesture, ignore a motion, and load a saved model."""

import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Literal

from gesture_spotting_msgs.msg import Bodies
from gesture_spotting_msgs.srv import Ignore, LoadModel, Teach
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from gesture_spotting.atomic import replacing
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.labels import gesture_name
from gesture_spotting.nodes.common.managed import ManagedNode
from gesture_spotting.nodes.common.parameters import Option
from gesture_spotting.nodes.common.shared_model import SharedModel
from gesture_spotting.nodes.spotter.learning import learning
from gesture_spotting.nodes.spotter.recording import History, PoseRecorder
from gesture_spotting.spotting import Gesture

MODEL_FOLDER = Option("~/.ros/gesture_spotting", "The only folder that the services touch.")
TIMEOUT = 5.0  # seconds without a frame after which a recording is given up


class ModelServices:
    """No service holds up frames, and a failure changes nothing."""

    def __init__(self, node: ManagedNode, shared: SharedModel) -> None:
        self._node, self._shared = node, shared
        self._is_busy = False
        self._recorder: PoseRecorder | None = None
        self._worker = ExitStack()
        # In the node's default group, a call that waits would keep frames waiting too.
        group = ReentrantCallbackGroup()
        node.create_service(Teach, "teach", self._on_teach, callback_group=group)
        node.create_service(Ignore, "ignore", self._on_ignore, callback_group=group)
        node.create_service(LoadModel, "load_model", self._on_load, callback_group=group)

    def start(self) -> None:
        """Listen to `bodies` for as long as the node is active."""
        self._history = History()
        self._node.subscribe(Bodies, "bodies", self._on_bodies, raw=True)
        self._node.while_active.callback(self._worker.close)

    def note(self, event: Gesture) -> None:
        """Remember an event, which `ignore` may be asked about."""
        self._history.events.append(event)

    def _on_bodies(self, data: bytes) -> None:
        self._history.poses.append(data)
        if self._recorder:
            self._recorder.add(data)

    def _on_load(self, request: LoadModel.Request, _: LoadModel.Response) -> LoadModel.Response:
        try:
            self._check_idle()
            self._shared.change_to(self._in_folder(request.name))
        except (GestureSpottingError, OSError) as error:
            return LoadModel.Response(success=False, message=str(error))
        return LoadModel.Response(success=True, message=f"running {self._shared.name}")

    async def _on_teach(self, request: Teach.Request, _: Teach.Response) -> Teach.Response:
        return Teach.Response(**await self._answer(partial(self._teach, request), request.save_as))

    async def _on_ignore(self, request: Ignore.Request, _: Ignore.Response) -> Ignore.Response:
        return Ignore.Response(**await self._answer(partial(self._ignore, request), request.save_as))

    async def _answer(self, work: Callable[[Path], Awaitable[tuple[str, list[str]]]], save_as: str) -> dict[str, Any]:
        try:
            self._check_idle()
            target = self._in_folder(save_as) if save_as else self._unused_file()
            with ExitStack() as busy:
                self._is_busy = True
                busy.callback(setattr, self, "_is_busy", False)
                done, warnings = await work(target)
        except Exception as error:  # whatever went wrong, the old model runs on
            return {"success": False, "message": str(error) or repr(error)}
        return {"success": True, "message": f"{done}, saved as {target.name}", "warnings": warnings}

    async def _teach(self, request: Teach.Request, target: Path) -> tuple[str, list[str]]:
        label = gesture_name(request.label, "the request")
        self._recorder = recorder = PoseRecorder(request.duration)
        self._node.get_logger().info(f"recording {label!r} for {request.duration:g} s")
        try:
            await self._until(lambda: recorder.is_over or time.monotonic() - recorder.last_arrival > TIMEOUT)
        finally:
            self._recorder = None
        if not recorder.is_over:
            cause = self._node.silence_on("bodies", "the camera node")
            raise GestureSpottingError(f"the recording was cut short: {cause}")
        warnings, notes = await self._learn(target, "teach", label, [recorder.track_of(request.person)])
        return f"taught {label!r} ({'; '.join(notes)})", warnings

    async def _ignore(self, request: Ignore.Request, target: Path) -> tuple[str, list[str]]:
        event = self._history.latest_event(request.label, request.person)
        warnings, _ = await self._learn(target, "ignore", [self._history.track_of(event)], only=[event.label])
        return f"ignoring the motion that gave {event.label!r} for person {event.person}", warnings

    async def _learn(
        self, target: Path, function: Literal["teach", "ignore"], *arguments: object, **options: object
    ) -> tuple[list[str], list[str]]:
        with self._worker:
            result = self._worker.enter_context(learning(function, self._shared.model, *arguments, **options))
            await self._until(result.done)
        content, warnings, notes = result.result()
        with replacing(target) as draft:
            draft.write_bytes(content)
        self._shared.change_to(target)
        return warnings, notes

    async def _until(self, condition: Callable[[], bool]) -> None:
        history = self._history  # each activation has its own
        while self._node.active and self._history is history:
            if condition():
                return
            tick = Future(executor=self._node.executor)
            timer = self._node.create_timer(0.1, lambda tick=tick: tick.set_result(None), clock=self._node.steady_clock)
            await tick
            self._node.destroy_timer(timer)
        raise GestureSpottingError("the node was stopped")

    def _check_idle(self) -> None:
        if not self._node.active:
            raise GestureSpottingError("the spotter node is not active")
        if self._is_busy:
            raise GestureSpottingError("the model is being taught; try again when that is done")

    def _in_folder(self, name: str) -> Path:
        folder = Path(self._node.values["model_folder"]).expanduser().resolve()
        path = folder / f"{name.removesuffix('.npz')}.npz"
        if not name or not name.isprintable() or Path(name).name != name or path.resolve().parent != folder:
            raise GestureSpottingError(f"{name!r} is not the name of a file directly inside {folder}")
        return path

    def _unused_file(self) -> Path:
        return next(path for number in count(1) if not (path := self._in_folder(f"taught-{number}")).exists())
