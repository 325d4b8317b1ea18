"""The lens, and where the camera is."""
