"""Writes a model's folder: weights, card, and the values that the engine's parity test compares."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict, cast

import torch
from torch import Tensor

from . import normalise
from .export import Network, export
from .retina import cut, open_retina
from .sources import CREDITS, with_twins
from .training import Run

BUNDLED = Path(__file__).parents[1]
SAMPLE = BUNDLED.parent / "resources/sample/retina.jpg"


class Input(TypedDict):
    size: int
    normalise: str


# The card's `input`, `classes` and `thresholds`, and how many `features` it gives if it gives any.
Plan = Mapping[str, object]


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
def reference(net: Network, given: Input) -> dict[str, object]:
    def probes(crop: Tensor) -> list[dict[str, object]]:
        x = normalise.BY_NAME[given["normalise"]](*normalise.planes(crop[None]))
        outputs = net(x)
        return [probe(y) for y in (x, *(outputs if isinstance(outputs, tuple) else [outputs]))]

    photo, retina = open_retina(SAMPLE)
    return {
        "square": {"left": retina.left, "top": retina.top, "side": retina.side},
        "sample": probes(cut(photo, retina, given["size"])),
        "pattern": probes(pattern(given["size"])),
    }


def generation_of(task: str) -> int:
    """The bundled model's. The app offers a refit to projects whose models are of an earlier one."""
    path = BUNDLED / task / "card.json"
    return int(json.loads(path.read_text()).get("generation", 1)) if path.exists() else 0


def publish(run: Run, net: Network, steps: int, plan: Plan, data: list[str], photos: list[Path]) -> None:
    """`photos` are all that were trained or chosen on. The engine scores them apart from others."""
    folder = run.out / run.name
    folder.mkdir(parents=True, exist_ok=True)
    # On the processor, since a card computes in less than full precision.
    export(net.cpu(), folder)
    card = {
        "task": run.name,
        "generation": generation_of(run.name) + 1,
        "sha256": hashlib.sha256((folder / "weights.bin").read_bytes()).hexdigest(),
        **plan,
        "training": {
            "encoder": net.origin,
            "steps": steps,
            "batch": run.batch,
            "data": [{"name": n, "credit": CREDITS[n][0], "terms": CREDITS[n][1]} for n in data],
        },
        # New weights have no results until the engine has measured them.
        "results": [],
    }
    (folder / "card.json").write_text(json.dumps(card, indent=2) + "\n")
    (folder / "reference.json").write_text(json.dumps(reference(net, cast(Input, plan["input"]))) + "\n")
    seen = {hashlib.sha256(path.read_bytes()).hexdigest()[:12] for path in with_twins(run.data, photos)}
    (folder / "seen.txt").write_text("".join(f"{start}\n" for start in sorted(seen)))
