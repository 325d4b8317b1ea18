"""The executables as child processes, where there is no `ros2 launch`."""

import json
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager


def command(executable: str, namespace: str, parameters: Mapping[str, object]) -> list[str]:
    values = (f"{name}:={json.dumps(value, ensure_ascii=False)}" for name, value in parameters.items())
    ros = ["--ros-args", "-r", f"__ns:={namespace}", *(word for value in values for word in ("-p", value))]
    return [sys.executable, "-m", "gesture_spotting.nodes.main", executable, *ros]


@contextmanager
def running(executable: str, namespace: str, parameters: Mapping[str, object]) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command(executable, namespace, parameters)) as process:
        try:
            yield process
        finally:
            process.terminate()
