"""Worker processes that do not outlive the program that they work for."""

import os
import threading
import time


def exit_with_parent(parent: int) -> None:
    """End this process soon after the process `parent`, even if that was killed. It suits a pool's `initializer`."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
