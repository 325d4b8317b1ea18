"""Middleware settings, as environment variables."""

import os
import random
from pathlib import Path

PROFILES = Path(__file__).with_name("profiles")
_PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
_PEER_VARIABLES = ("ROS_DISCOVERY_SERVER", "ROS_STATIC_PEERS", "ROS2_EASY_MODE", "FASTDDS_ENVIRONMENT_FILE")


def unless_set_up(profile: str) -> dict[str, str]:
    """Variables that select one of our Fast DDS profiles, or none if the user has set up DDS themselves."""
    theirs = (*_PROFILE_VARIABLES, "FASTDDS_BUILTIN_TRANSPORTS", "ROS_DISCOVERY_SERVER", "ROS2_EASY_MODE")
    default_files = ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml")
    if any(map(os.environ.get, theirs)) or any(Path(name).exists() for name in default_files):
        return {}
    if os.environ.get("ROS_LOCALHOST_ONLY") == "1":
        profile = "shared_memory.xml"  # a UDP transport of ours would listen on every interface
    return dict.fromkeys(_PROFILE_VARIABLES, str(PROFILES / profile))


def isolate() -> None:
    """Keep this process and its children on loopback and in a domain of their own, out of any robot's hearing."""
    theirs = os.environ.get("ROS_DOMAIN_ID")
    for name in (*_PEER_VARIABLES, "ROS_LOCALHOST_ONLY"):
        os.environ.pop(name, None)
    os.environ.update(
        dict.fromkeys(_PROFILE_VARIABLES, str(PROFILES / "loopback.xml")),
        RMW_IMPLEMENTATION="rmw_fastrtps_cpp",
        ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST",
        # Few people choose these, and their ports lie above Linux's ephemeral range.
        ROS_DOMAIN_ID=random.choice([str(domain) for domain in range(215, 232) if str(domain) != theirs]),
    )
