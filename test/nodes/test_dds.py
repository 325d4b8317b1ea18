import os
from pathlib import Path
from unittest import mock

import pytest

from gesture_spotting.nodes.dds import isolate, unless_set_up


def test_our_profile_is_the_default():
    with mock.patch.dict(os.environ, clear=True):
        (path,) = set(unless_set_up("any_driver.xml").values())
    assert "receiveBufferSize" in Path(path).read_text()


@pytest.mark.parametrize(
    "name", ["FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_BUILTIN_TRANSPORTS", "ROS_DISCOVERY_SERVER"]
)
def test_a_users_own_settings_are_left_alone(name):
    with mock.patch.dict(os.environ, {name: "theirs"}, clear=True):
        assert unless_set_up("any_driver.xml") == {}


def test_a_user_on_localhost_only_gets_no_further_socket():
    with mock.patch.dict(os.environ, {"ROS_LOCALHOST_ONLY": "1"}, clear=True):
        (path,) = set(unless_set_up("any_driver.xml").values())
    assert "UDP" not in Path(path).read_text()


def test_isolation_leaves_the_users_domain_and_peers():
    with mock.patch.dict(os.environ, {"ROS_DOMAIN_ID": "220", "ROS_STATIC_PEERS": "robot"}, clear=True):
        isolate()
        assert os.environ["ROS_DOMAIN_ID"] != "220"
        assert "ROS_STATIC_PEERS" not in os.environ
