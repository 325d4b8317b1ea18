"""Conventions of the topics."""

from rclpy.qos import DurabilityPolicy, QoSProfile

OPTICAL_FRAME = "camera_optical_frame"  # for images that come with no header

# Reliable, and volatile so that a late subscriber gets nothing stale. Holds about two seconds of frames.
STREAM = QoSProfile(depth=30)
NEWEST = QoSProfile(depth=1)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
