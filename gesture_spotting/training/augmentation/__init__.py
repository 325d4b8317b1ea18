"""More training motion than was recorded."""
