import re
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["discovery.md", "file-formats.md", "performer.md", "pose.md", "python-api.md"])
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    examples = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[1] / "docs" / page).read_text("utf-8"), re.S)
    monkeypatch.chdir(tmp_path)
    assert examples
    for example in examples:
        exec(example, {})
