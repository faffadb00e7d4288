"""Writes a model's folder: weights, card, and the values that the engine's parity test compares."""

import hashlib
import json
from pathlib import Path
from typing import TypedDict

import torch
from torch import Tensor

from . import normalise
from .export import Network, export
from .networks import EFFICIENTNET, RESNET, UNet
from .retina import cut, open_retina
from .sources import CREDITS
from .training import Run, batch

SAMPLE = Path(__file__).parents[2] / "resources/sample/retina.jpg"
NORMALISERS = {"plain": normalise.plain, "local-contrast": normalise.local_contrast}


class Input(TypedDict):
    size: int
    normalise: str


class Plan(TypedDict):
    input: Input
    classes: list[str]
    thresholds: dict[str, float]


def probe(values: Tensor) -> dict[str, object]:
    """Up to 200 values spread over a tensor, in tfjs's order of channels last."""
    flat = (values.permute(0, 2, 3, 1) if values.ndim == 4 else values).flatten()
    step = len(flat) // 200 // 30 * 30 + 1
    return {"step": step, "values": [round(v, 3) for v in flat[::step][:200].tolist()]}


@torch.no_grad()
def reference(net: Network, plan: Plan) -> dict[str, object]:
    photo, retina = open_retina(SAMPLE)
    planes = normalise.planes(cut(photo, retina, plan["input"]["size"]))
    x = batch([NORMALISERS[plan["input"]["normalise"]](*planes)])
    outputs = net(x)
    return {
        "square": {"left": retina.left, "top": retina.top, "side": retina.side},
        "input": probe(x),
        "outputs": [probe(y) for y in (outputs if isinstance(outputs, tuple) else [outputs])],
    }


def publish(run: Run, net: Network, steps: int, plan: Plan, data: list[str]) -> None:
    folder = run.out / run.name
    folder.mkdir(parents=True, exist_ok=True)
    export(net, folder)
    card = {
        "task": run.name,
        "sha256": hashlib.sha256((folder / "weights.bin").read_bytes()).hexdigest(),
        **plan,
        "training": {
            "encoder": f"timm/{RESNET if isinstance(net, UNet) else EFFICIENTNET} (ImageNet)",
            "steps": steps,
            "data": [{"name": n, "credit": CREDITS[n][0], "terms": CREDITS[n][1]} for n in data],
        },
        # New weights have no results until the engine has measured them.
        "results": [],
    }
    (folder / "card.json").write_text(json.dumps(card, indent=2) + "\n")
    (folder / "reference.json").write_text(json.dumps(reference(net, plan)) + "\n")
