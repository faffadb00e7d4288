"""One training loop for every model: a budget in minutes, and a checkpoint to resume from."""

import argparse
import math
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .export import Network
from .restore import restore, unfold_norms

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
T = TypeVar("T")


@dataclass(frozen=True)
class Run:
    name: str
    data: Path
    work: Path
    out: Path
    minutes: float
    start: Path | None
    without: str | None
    bfloat16: bool

    @property
    def checkpoint(self) -> Path:
        return self.work / f"{self.name}.pt"


def parse_run(name: str, minutes: float) -> Run:
    parser = argparse.ArgumentParser(description=f"Train and export the {name} model.")
    parser.add_argument("--data", type=Path, required=True, help="folder of the data sets")
    parser.add_argument("--work", type=Path, required=True, help="folder for checkpoints")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent)
    parser.add_argument("--minutes", type=float, default=minutes)
    parser.add_argument("--start", type=Path, help="model folder or checkpoint to train further")
    parser.add_argument("--without", help="data set to leave out, to measure a camera never seen")
    parser.add_argument("--bfloat16", action="store_true", help="quicker where the processor has it")
    run = Run(name, **vars(parser.parse_args()))
    run.work.mkdir(parents=True, exist_ok=True)
    random.seed(0)
    torch.manual_seed(0)
    return run


def cached(run: Run, prepare: Callable[[], T], what: str = "crops") -> T:
    """Cropping thousands of photos takes minutes, which a resumed run need not spend again."""
    path = run.work / f"{run.name}-{what}.pt"
    if not path.exists():
        torch.save(prepare(), path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)
    prepared: T = torch.load(path, weights_only=False)
    return prepared


def batch(samples: list[Tensor]) -> Tensor:
    stacked = torch.stack(samples).to(DEVICE)
    return stacked.contiguous(memory_format=torch.channels_last) if stacked.ndim == 4 else stacked


def known_loss(logits: Tensor, truth: Tensor) -> Tensor:
    """Binary cross-entropy over the labels that are known."""
    known = truth >= 0
    each = F.binary_cross_entropy_with_logits(logits, truth.clamp(min=0), reduction="none")
    return (each * known).sum() / known.sum().clamp(min=1)


def warm_start(run: Run, net: Network) -> int:
    """Takes every weight of `--start` that fits the network. Returns the steps that made them."""
    net.to(device=DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if run.start is None:
        return 0
    if run.start.is_dir():
        return restore(net, run.start)
    saved = torch.load(run.start, map_location=DEVICE)
    shapes = {name: weight.shape for name, weight in net.state_dict().items()}
    net.load_state_dict({n: w for n, w in saved["net"].items() if shapes.get(n) == w.shape}, strict=False)
    return int(saved["steps"])


def train(run: Run, net: Network, loss_of_batch: Callable[[], Tensor], rate: float) -> int:
    """Trains until the budget is spent, and returns the number of steps taken."""
    steps = warm_start(run, net)
    pretrained: list[Tensor] = []
    fresh: list[Tensor] = []
    for name, parameter in net.named_parameters():
        (pretrained if name.startswith(("stem", "encoder", "trunk")) else fresh).append(parameter)
    optimiser = torch.optim.AdamW([{"params": pretrained}, {"params": fresh}], weight_decay=0.03)
    seconds, losses = 0.0, []
    if run.checkpoint.exists():
        saved = torch.load(run.checkpoint, map_location=DEVICE)
        net.load_state_dict(saved["net"])
        optimiser.load_state_dict(saved["optimiser"])
        seconds, steps = saved["seconds"], saved["steps"]
        random.seed(steps)
    elif run.start is not None and run.start.is_dir():
        unfold_norms(net, loss_of_batch)
    net.train()
    saved_at = seconds
    while (done := seconds / (run.minutes * 60)) < 1:
        started = time.monotonic()
        schedule = min(0.02 + done * 30, 0.5 + 0.5 * math.cos(math.pi * done))
        for group, factor in zip(optimiser.param_groups, (1, 5), strict=True):
            group["lr"] = rate * factor * schedule
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=run.bfloat16):
            loss = loss_of_batch()
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(net.parameters(), 3)
        optimiser.step()
        losses.append(loss.item())
        steps += 1
        seconds += time.monotonic() - started
        if seconds - saved_at > 120 or seconds >= run.minutes * 60:
            state = {"net": net.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save({**state, "seconds": seconds, "steps": steps}, run.work / f"{run.name}.part")
            (run.work / f"{run.name}.part").replace(run.checkpoint)
            print(f"{done:.0%} step {steps} loss {sum(losses) / len(losses):.3f}", flush=True)
            saved_at, losses = seconds, []
    net.eval()
    return steps
