"""The ROS 2 shell around the library: the only code that imports rclpy."""
