"""Changing a finished model: teaching it gestures, and making it ignore or forget."""
