"""The public recordings that the shipped model learns from, and what each file is an example of."""

from dataclasses import dataclass, field

IGNORE, UNUSED = "_background", ""

type Uses = dict[str, str]  # a pattern of paths within the set, and its gesture. The first match counts; none, no use.


@dataclass(frozen=True)
class Source:
    folder: str
    people: str  # a pattern of the folders inside
    is_permissive: bool
    motions: Uses = field(default_factory=dict)
    commands: Uses = field(default_factory=lambda: {"*": IGNORE})
    weight: float = 1.0  # how often the commands draw from each of its files: more for real signals and their like


def _folders(name: str, folders: str) -> Uses:
    return {f"*/{folder}/*": name for folder in folders.split()}


def _named(names: str = "", **renamed: str) -> Uses:
    """Folders that hold the gesture of their own name, and those that hold another."""
    return {f"*/{folder}/*": name for folder, name in ({name: name for name in names.split()} | renamed).items()}


def _files(name: str, prefixes: str) -> Uses:
    return {f"*/{prefix}*": name for prefix in prefixes.split()}


# Other signals to a robot, which differ from the commands in little but the hand.
LOOK_ALIKES = ("back", "continue", "no", "shrug", "slowdown", "turnback", "yes")
_REST = {"*": IGNORE}

# A motion that could fairly be called one of our gestures, but is no clear example of it, is left unused.
SOURCES = (
    Source(
        "iri",
        "*",
        is_permissive=False,
        motions=_REST,
        commands=_named("stop come", attention="raise_hand", greeting="wave", left="point_left", right="point_right")
        | _named(" ".join(LOOK_ALIKES))
        | _REST,
        weight=3,
    ),
    Source(
        "kinder",
        "*",
        is_permissive=False,
        motions=_named("jump", touch_your_toes="bend") | _folders(UNUSED, "bow climb *_in_place jumping_jacks") | _REST,
        commands=_named("wave raise_hand stop come point_left point_right")
        | _folders(UNUSED, "arm_to_side point_at_camera push_button")
        | _REST,
        weight=3,
    ),
    Source(
        "action3d",
        "*",
        is_permissive=False,
        motions=_named("bend") | _folders(UNUSED, "golf jog_in_place pick_up_and_throw") | _REST,
        commands=_named("wave") | _folders(UNUSED, "*_wave") | _REST,
        weight=1.5,
    ),
    Source(
        "jhmdb",
        "*",
        is_permissive=False,
        motions={"*/walk/still*": "walk"}
        | _folders(IGNORE, "brush_hair clap pour pullup shoot_[bg][ou]* sit stand wave"),
        commands=_folders(UNUSED, "wave") | _REST,
        weight=2,
    ),
    Source(
        "weizmann",
        "*",
        is_permissive=False,
        motions=_named("walk run bend jump", pjump="jump") | _folders(IGNORE, "side wave1 wave2"),
        commands=_named(wave1="wave", wave2=UNUSED) | _REST,
        weight=4,
    ),
    Source(
        "hdm05",
        "*",
        is_permissive=False,
        motions=_named("lie_down", jog="run", hop="jump", deposit_floor="bend", sneak=UNUSED) | _REST,
    ),
    Source(
        "accad",
        "*",
        is_permissive=True,
        motions=_files("walk", "B01 B02 B03 B09 B10 B11 B12 B13 B14 B15 B20")
        | _files("run", "C03 C11 C12 C13 C14 C15 C16 C22")
        | _files(IGNORE, "A01 A02 A03 A04 B22 B23 D3"),
    ),
    Source("precog", "*", is_permissive=True, motions=_REST),
    Source("everyday", "cmu*", is_permissive=True),
    Source(
        "everyday",
        "daily*",
        is_permissive=False,
        motions=_files("walk", "walk") | _files(IGNORE, "call drink eat play read sit stand use write"),
    ),
)
