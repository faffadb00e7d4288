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
from .sources import CREDITS, with_twins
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


def pattern(size: int) -> Tensor:
    """A crop that the engine's test can make to the byte, as it cannot a resized photo."""
    y, x = torch.meshgrid(torch.arange(size), torch.arange(size), indexing="ij")
    colour = [160 - 60 * c + (x * (c + 2) + y * 3) // 16 % 23 + x * y % 5 for c in range(3)]
    return torch.stack([*colour, (x + y > size // 4).long()])


@torch.no_grad()
def reference(net: Network, plan: Plan) -> dict[str, object]:
    def probes(crop: Tensor) -> list[dict[str, object]]:
        x = batch([NORMALISERS[plan["input"]["normalise"]](*normalise.planes(crop))])
        outputs = net(x)
        return [probe(y) for y in (x, *(outputs if isinstance(outputs, tuple) else [outputs]))]

    photo, retina = open_retina(SAMPLE)
    return {
        "square": {"left": retina.left, "top": retina.top, "side": retina.side},
        "sample": probes(cut(photo, retina, plan["input"]["size"])),
        "pattern": probes(pattern(plan["input"]["size"])),
    }


def publish(run: Run, net: Network, steps: int, plan: Plan, data: list[str], photos: list[Path]) -> None:
    """`photos` are all that were trained or chosen on. The engine scores them apart from others."""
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
    seen = {hashlib.sha256(path.read_bytes()).hexdigest()[:12] for path in with_twins(run.data, photos)}
    (folder / "seen.txt").write_text("".join(f"{start}\n" for start in sorted(seen)))
