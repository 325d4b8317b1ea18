"""Ten hours of looped synthetic poses through the library: python -m benchmarks.speed.soak"""

import time
from dataclasses import replace

import numpy as np
import psutil

from gesture_spotting import Frame, Model, Spotter
from gesture_spotting.synthesis import Performer


def main() -> None:
    model = Model.default()
    spotter, frames = Spotter(model), list(Performer(0, frame_rate=15).perform(model.gestures).track.frames())
    period = frames[-1].time + 1 / 15
    loops = round(3600 / period)
    costs = np.ones((loops, len(frames)))
    print("hour  events  median us  99% us  memory MB")
    for hour in range(10):
        events = 0
        for loop in range(loops):
            for index, frame in enumerate(frames):
                # A new person takes over every five hours, so both long stays and freed decoders are covered.
                later = Frame(
                    (hour * loops + loop) * period + frame.time, (replace(frame.bodies[0], person=hour // 5),)
                )
                began = time.thread_time()
                events += len(spotter.update(later))
                costs[loop, index] = time.thread_time() - began
        median, worst = np.percentile(costs, [50, 99]) * 1e6
        memory = psutil.Process().memory_info().rss / 2**20
        print(f"{hour + 1:4}  {events:6}  {median:9.0f}  {worst:6.0f}  {memory:9.1f}", flush=True)


if __name__ == "__main__":
    main()
