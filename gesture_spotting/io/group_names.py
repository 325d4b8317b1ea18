"""`names.yaml`, in which the user names the groups of like performances that `discover` found."""

import re
from pathlib import Path

import yaml

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.dataset import BACKGROUND
from gesture_spotting.io.labels import folded, gesture_name
from gesture_spotting.io.recordings import is_recording
from gesture_spotting.io.tabular.tables import numbered_lines

NAMES, REPORT = "names.yaml", "report.html"  # at the top of the folder that `discover` writes
GROUP = re.compile(r"gesture_\d+")


def groups_of(source: Path) -> dict[str, str]:
    """What `read_names` gives for the folder of `discover`'s that holds this source. Empty if none does."""
    folders = source.resolve().parents if is_recording(source) else ()
    top = next((folder for folder in folders if (folder / NAMES).is_file() and (folder / REPORT).is_file()), None)
    return read_names(top / NAMES) if top else {}


def read_names(path: Path) -> dict[str, str]:
    """The user's name for each group, or "" for one that has none."""
    with numbered_lines(path) as lines:
        text = "".join(line for _, line in lines).replace("\t", " ")
    try:
        # Nodes, not values: `no` and `1` stay text, and a key given twice shows.
        document = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, OverflowError, ValueError) as error:
        raise GestureSpottingError(f"{path}: {' '.join(str(error).split())}; write `gesture_1: wave`") from error
    if document is not None and not isinstance(document, yaml.MappingNode):
        raise GestureSpottingError(f"{path}: each line must read as `gesture_1: wave`, with the space")
    names: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for key, value in document.value if document else []:
        where = f"{path}, line {key.start_mark.line + 1}"
        if not (isinstance(key, yaml.ScalarNode) and isinstance(value, yaml.ScalarNode)):
            raise GestureSpottingError(f"{where}: a name must be plain text; put it in quotes")
        if key.value in names:
            raise GestureSpottingError(f"{where}: {key.value!r} is named twice")
        name = gesture_name(value.value, where) if value.value.strip() else ""
        names[key.value] = "" if name == BACKGROUND else spellings.setdefault(folded(name), name)
    return names
