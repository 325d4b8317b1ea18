"""The commands that write a model."""
