"""ROS 1 and ROS 2 bags of images, or of our own `bodies` topic, read without ROS."""

from gesture_spotting.io.bags.reader import bag_duration, read_bag
from gesture_spotting.io.bags.storage import is_bag

__all__ = ["bag_duration", "is_bag", "read_bag"]
