"""Building the shipped model."""
