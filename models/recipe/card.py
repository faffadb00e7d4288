"""Writes a model's folder: weights, card, and the values that the engine's parity test compares."""

import gzip
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict, cast

import torch
from torch import Tensor

from . import normalise
from .export import Network, SelfDescribing, export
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


def write_json(path: Path, content: Mapping[str, object], indent: int | None = None) -> None:
    path.write_text(json.dumps(content, indent=indent) + "\n")


def write_reference(folder: Path, values: Mapping[str, object]) -> None:
    write_json(folder / "reference.json", values)


def write_weights(
    run: Run, folder: Path, net: Network | SelfDescribing, steps: int, data: list[str], photos: list[Path]
) -> dict[str, object]:
    """Returns what every card says. `photos` are all that were trained or chosen on."""
    folder.mkdir(parents=True, exist_ok=True)
    export(net, folder)
    seen = {hashlib.sha256(path.read_bytes()).hexdigest()[:12] for path in with_twins(run.data, photos)}
    (folder / "seen.txt").write_text("".join(f"{start}\n" for start in sorted(seen)))
    return {
        "sha256": hashlib.sha256((folder / "weights.bin").read_bytes()).hexdigest(),
        "training": {
            "encoder": net.origin,
            "steps": steps,
            "batch": run.batch,
            "data": [{"name": n, "credit": CREDITS[n][0], "terms": CREDITS[n][1]} for n in data],
        },
    }


def write_research_network(
    run: Run, folder: Path, net: SelfDescribing, steps: int, data: list[str], photos: list[Path]
) -> None:
    write_json(folder / "card.json", write_weights(run, folder, net, steps, data, photos), 2)
    # Compressed, so that all the bundled models together stay within 100 MB.
    weights = folder / "weights.bin"
    weights.with_suffix(".bin.gz").write_bytes(gzip.compress(weights.read_bytes(), mtime=0))
    weights.unlink()


def publish(run: Run, net: Network, steps: int, plan: Plan, data: list[str], photos: list[Path]) -> None:
    folder = run.out / run.name
    # On the processor, since a card computes in less than full precision.
    written = write_weights(run, folder, net.cpu(), steps, data, photos)
    # New weights have no results until the engine has measured them.
    card = {"task": run.name, "generation": generation_of(run.name) + 1, **plan, **written, "results": []}
    write_json(folder / "card.json", card, 2)
    write_reference(folder, reference(net, cast(Input, plan["input"])))
