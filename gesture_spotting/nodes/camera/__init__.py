"""The camera node and its inputs."""
