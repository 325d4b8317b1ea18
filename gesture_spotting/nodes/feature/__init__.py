"""The feature node."""
