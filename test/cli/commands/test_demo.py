import subprocess
import sys


def test_the_demo_needs_no_ros_and_calls_its_performer_synthetic():
    code = "import sys; sys.modules['rclpy'] = None; from gesture_spotting.cli.main import main; main()"
    output = subprocess.check_output([sys.executable, "-c", code, "demo"], text=True)
    assert output.startswith("A synthetic performer")
    rows = [line.split() for line in output.splitlines()[3:]]
    assert {"wave", "stop", "point_left", "walk"} <= {row[2] for row in rows if len(row) == 5 and row[2] == row[4]}

    refused = subprocess.run([sys.executable, "-c", code, "demo", "--ros"], capture_output=True, text=True)
    assert refused.returncode == 1
    assert "--ros needs ROS 2" in refused.stderr
