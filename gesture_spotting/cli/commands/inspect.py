"""`inspect`: what a model knows."""

from pathlib import Path
from typing import Annotated

import typer

from gesture_spotting.cli.models import check_output, load_model, print_table
from gesture_spotting.cli.terminal import printable


def inspect(
    model: Annotated[Path | None, typer.Argument(metavar="[MODEL]", help="Without it, the shipped model.")] = None,
    draw: Annotated[Path | None, typer.Option(help="Draw each gesture in this picture (.png, .svg or .pdf).")] = None,
) -> None:
    """Describe a model, and draw its gestures."""
    loaded = load_model(model)
    gestures = [(group, gesture) for group in loaded.groups for gesture in group.gestures]
    if draw:
        from gesture_spotting.drawing.figures import save_strips
        from gesture_spotting.features.resampling import track_of
        from gesture_spotting.model.model import DRAWN_SYNTHETIC

        check_output(draw, ".png", ".svg", ".pdf")
        titles = {name: f"{name} (synthetic)" for name in loaded.notes.get(DRAWN_SYNTHETIC, "").split(", ")}
        save_strips(draw, {titles.get(g.name, g.name): track_of(g.examples[0]) for _, g in gestures if g.examples})
    print_table(
        ("gesture", "group", "states", "made with"),
        ((g.name, group.name, len(g.stay), "arms" if g.is_command else "body") for group, g in gestures),
    )
    codebook = loaded.codebook
    print(f"\ncodebook: {codebook.fingerprint}, {len(codebook)} codewords in {len(codebook.mixtures)} streams")
    print(printable(f"features: {codebook.layout.name}, {len(codebook.layout.features)} named"))
    for key, note in (loaded.notes | {"version": loaded.version}).items():
        print(printable(f"{key}: {note}"))
