"""The node that drives a robot by gestures."""
