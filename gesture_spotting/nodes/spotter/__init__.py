"""The spotter node and its services."""
