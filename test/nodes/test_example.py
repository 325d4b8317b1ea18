import signal
import sys
from pathlib import Path

from geometry_msgs.msg import Point, PointStamped
from gesture_spotting_msgs.msg import Gesture
from std_msgs.msg import Header

EXAMPLE = Path(__file__).parents[2] / "examples" / "print_gestures.py"


def test_the_example_prints_gestures_and_ends_on_sigint_even_as_a_background_job(bench):
    ignoring_sigint = ("sh", "-c", 'trap "" INT; exec "$@"', "sh")
    process = bench.run(*ignoring_sigint, sys.executable, EXAMPLE, "--ros-args", "-r", f"__ns:={bench.namespace}")
    gestures = bench.publisher(Gesture, "gestures")
    target = PointStamped(header=Header(frame_id="odom"), point=Point(x=1.0, y=2.0))
    gesture = Gesture(person=3, label="point_down", confidence=0.9, target=target)
    bench.probe.create_timer(0.2, lambda: gestures.publish(gesture))
    bench.until(lambda: "person 3: point_down (0.90), at (1.00, 2.00, 0.00) in odom" in process.output())
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0
