"""The package's own error class."""


class GestureSpottingError(Exception):
    """Bad input or a missing part. The message is one line that names the cause and the fix."""
