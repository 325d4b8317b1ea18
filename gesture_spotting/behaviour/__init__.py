"""From gestures to goals and velocities, with no ROS."""
