"""The services that teach a gesture to the running nodes, and load a saved model."""

import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from gesture_spotting_msgs.msg import Bodies
from gesture_spotting_msgs.srv import LoadModel, Teach
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from gesture_spotting.atomic import replacing
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.labels import gesture_name
from gesture_spotting.nodes.common.parameters import Option
from gesture_spotting.nodes.common.shared_model import SharedModel
from gesture_spotting.nodes.common.stage import Stage
from gesture_spotting.nodes.common.topics import STREAM
from gesture_spotting.nodes.spotter.learning import PoseRecorder, start_learning

MODEL_FOLDER = Option("~/.ros/gesture_spotting", "The only folder that the teach and load_model services touch.")
TIMEOUT = 5.0  # seconds without a frame after which a recording is given up


class ModelServices:
    """Neither service holds up frames, and a failure changes nothing."""

    def __init__(self, node: Stage, shared: SharedModel) -> None:
        self._node, self._shared = node, shared
        self._teaching = False
        # In the node's default group, a call that waits would keep frames waiting too.
        group = ReentrantCallbackGroup()
        node.create_service(Teach, "teach", self._on_teach, callback_group=group)
        node.create_service(LoadModel, "load_model", self._on_load, callback_group=group)

    def _on_load(self, request: LoadModel.Request, _: LoadModel.Response) -> LoadModel.Response:
        try:
            self._check_idle()
            self._shared.change_to(self._in_folder(request.name))
        except (GestureSpottingError, OSError) as error:
            return LoadModel.Response(success=False, message=str(error))
        return LoadModel.Response(success=True, message=f"running {self._shared.name}")

    async def _on_teach(self, request: Teach.Request, _: Teach.Response) -> Teach.Response:
        try:
            self._check_idle()
            warnings = await self._teach(request)
        except Exception as error:  # whatever went wrong while teaching, the old model runs on
            return Teach.Response(success=False, message=str(error) or repr(error))
        message = f"taught {request.label!r}, saved as {self._shared.name}"
        return Teach.Response(success=True, message=message, warnings=warnings)

    async def _teach(self, request: Teach.Request) -> list[str]:
        label = gesture_name(request.label, "the request")
        target = self._in_folder(request.save_as) if request.save_as else self._unused_file()
        recorder = PoseRecorder(request.duration)
        self._teaching = True
        try:
            await self._record(recorder)
            learning = start_learning(self._shared.model, label, recorder.track_of(request.person))
            await self._until(learning.done)
        finally:
            self._teaching = False
        content, warnings = learning.result()
        self._check_idle()
        with replacing(target) as draft:
            draft.write_bytes(content)
        self._shared.change_to(target)
        return warnings

    async def _record(self, recorder: PoseRecorder) -> None:
        subscription = self._node.create_subscription(Bodies, "bodies", recorder.add, STREAM)
        await self._until(
            lambda: recorder.is_over or not self._node.active or time.monotonic() - recorder.last_arrival > TIMEOUT
        )
        self._node.destroy_subscription(subscription)
        if not recorder.is_over:
            cause = self._node.silence_on("bodies", "the camera node") if self._node.active else "the node was stopped"
            raise GestureSpottingError(f"the recording was cut short: {cause}")

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            tick = Future(executor=self._node.executor)
            timer = self._node.create_timer(0.1, lambda tick=tick: tick.set_result(None), clock=self._node.steady_clock)
            await tick
            self._node.destroy_timer(timer)

    def _check_idle(self) -> None:
        if not self._node.active:
            raise GestureSpottingError("the spotter node is not active")
        if self._teaching:
            raise GestureSpottingError("a gesture is being taught; try again when that is done")

    def _in_folder(self, name: str) -> Path:
        folder = Path(self._node.values["model_folder"]).expanduser().resolve()
        path = folder / f"{name.removesuffix('.npz')}.npz"
        if not name or not name.isprintable() or Path(name).name != name or path.resolve().parent != folder:
            raise GestureSpottingError(f"{name!r} is not the name of a file directly inside {folder}")
        return path

    def _unused_file(self) -> Path:
        return next(path for number in count(1) if not (path := self._in_folder(f"taught-{number}")).exists())
