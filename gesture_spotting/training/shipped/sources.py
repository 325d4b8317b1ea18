"""The public recordings that the shipped model learns from, and what each file is an example of."""

from dataclasses import dataclass, field

IGNORE = "_background"
NEGATIVE = "_decoy"  # is learned under its folder's name and then passed over, which tells it apart better than IGNORE

type Uses = dict[str, str]  # a pattern of paths within the set, and its gesture. The first match counts; none, no use.


@dataclass(frozen=True)
class Source:
    folder: str
    people: str  # a pattern of the folders inside
    is_permissive: bool
    motions: Uses = field(default_factory=dict)
    commands: Uses = field(default_factory=lambda: {"*": IGNORE})


def _folders(**names: str) -> Uses:
    return {f"*/{folder}/*": name for folder, name in names.items()}


def _files(name: str, prefixes: str) -> Uses:
    return {f"*/{prefix}*": name for prefix in prefixes.split()}


SOURCES = (
    Source(
        "iri",
        "*",
        is_permissive=False,
        motions={"*": IGNORE},
        commands={
            **_folders(attention="raise_hand", greeting="wave", left="point_left", right="point_right"),
            **_folders(stop="stop", come="come", _background=IGNORE),
            "*": NEGATIVE,
        },
    ),
    Source(
        "weizmann",
        "*",
        is_permissive=False,
        motions={
            **_folders(walk="walk", run="run", bend="bend", jump="jump", pjump="jump"),
            **_folders(side=IGNORE, wave1=IGNORE, wave2=IGNORE),
        },
        commands={
            **_folders(wave1="wave"),
            **_folders(**dict.fromkeys(("walk", "run", "bend", "jump", "pjump", "side", "skip", "jack"), IGNORE)),
        },
    ),
    Source(
        "hdm05",
        "*",
        is_permissive=False,
        motions={
            **_folders(jog="run", hop="jump", deposit_floor="bend", lie_down="lie_down"),
            **_folders(
                **dict.fromkeys(("squat", "kick", "throw", "rotate_arms", "elbow_to_knee", "grab_high"), IGNORE)
            ),
        },
    ),
    Source(
        "accad",
        "*",
        is_permissive=True,
        motions={
            **_files("walk", "B01 B02 B03 B09 B10 B11 B12 B13 B14 B15 B20"),
            **_files("run", "C03 C11 C12 C13 C14 C15 C16 C22"),
            **_files(IGNORE, "A01 A02 A03 A04 B22 B23 D3"),
        },
    ),
    Source("precog", "*", is_permissive=True, motions={"*": IGNORE}),
    Source("everyday", "cmu*", is_permissive=True),
    Source(
        "everyday",
        "daily*",
        is_permissive=False,
        motions={**_files("walk", "walk"), **_files(IGNORE, "call drink eat play read sit_still use write")},
    ),
)
