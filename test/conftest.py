import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real recordings and samples, which is not part of the repository."""
    folder = Path(os.environ.get("GESTURE_SPOTTING_DATA", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("needs real recordings: set GESTURE_SPOTTING_DATA")
    return folder
