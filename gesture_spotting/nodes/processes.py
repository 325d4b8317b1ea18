"""The executables as child processes, where there is no `ros2 launch`."""

import ctypes
import json
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial

_PR_SET_PDEATHSIG = 1


def command(executable: str, namespace: str, parameters: Mapping[str, object]) -> list[str]:
    values = (f"{name}:={json.dumps(value, ensure_ascii=False)}" for name, value in parameters.items())
    ros = ["--ros-args", "-r", f"__ns:={namespace}", *(word for value in values for word in ("-p", value))]
    return [sys.executable, "-m", "gesture_spotting.nodes.main", executable, *ros]


@contextmanager
def running(executable: str, namespace: str, parameters: Mapping[str, object]) -> Iterator[subprocess.Popen[bytes]]:
    """A process that ends with the block, or with this thread should that be killed."""
    end_with_parent = partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(signal.SIGTERM))
    with subprocess.Popen(command(executable, namespace, parameters), preexec_fn=end_with_parent) as process:
        try:
            yield process
        finally:
            process.terminate()
