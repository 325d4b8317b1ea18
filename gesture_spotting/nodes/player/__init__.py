"""The node that plays a file to the others."""
