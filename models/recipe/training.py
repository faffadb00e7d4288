"""One training loop for every model: a budget in minutes, and a checkpoint to resume from."""

import argparse
import math
import os
import random
import re
import time
from collections import defaultdict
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


# A batch of inputs, and what gives the loss from the network's outputs for it.
Lesson = tuple[Tensor, Callable[[T], Tensor]]


@dataclass(frozen=True)
class Run:
    name: str
    data: Path
    work: Path
    out: Path
    minutes: float
    batch: int
    rate: float
    start: Path | None
    without: str | None
    bfloat16: bool

    @property
    def label(self) -> str:
        return label_of(self.name, self.without)

    @property
    def checkpoint(self) -> Path:
        return self.work / f"{self.label}.pt"

    @property
    def handover(self) -> Path:
        return self.work / f"{self.label}.heads"

    @property
    def pretrained(self) -> bool:
        return self.start is None


def label_of(name: str, without: str | None) -> str:
    return f"{name}-without-{without}" if without else name


def parse_run(name: str, minutes: float, batch: int, rate: float) -> Run:
    parser = argparse.ArgumentParser(description=f"Train and export the {name} model.")
    parser.add_argument("--data", type=Path, required=True, help="folder of the data sets")
    parser.add_argument("--work", type=Path, required=True, help="folder for checkpoints")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent)
    parser.add_argument("--minutes", type=float, default=minutes)
    parser.add_argument("--batch", type=int, default=batch, help="pictures in a step")
    parser.add_argument("--rate", type=float, default=rate, help="the highest learning rate")
    parser.add_argument("--start", type=Path, help="model folder or checkpoint to train further")
    parser.add_argument("--without", help="data set to leave out, to measure a camera never seen")
    parser.add_argument("--bfloat16", action="store_true", help="quicker where the processor has it")
    run = Run(name, **vars(parser.parse_args()))
    run.work.mkdir(parents=True, exist_ok=True)
    random.seed(0)
    torch.manual_seed(0)
    return run


def cached(run: Run, name: str, prepare: Callable[[], T]) -> T:
    """Mapped from disk, so that runs side by side share one copy."""
    path = run.work / f"{name}.cache"
    if not path.exists():
        torch.save(prepare(), path.with_suffix(f".{os.getpid()}"))
        path.with_suffix(f".{os.getpid()}").replace(path)
    prepared: T = torch.load(path, weights_only=False, mmap=True)
    return prepared


def known_loss(logits: Tensor, truth: Tensor) -> Tensor:
    """Binary cross-entropy over the labels that are known."""
    known = truth >= 0
    each = F.binary_cross_entropy_with_logits(logits.float(), truth.clamp(min=0), reduction="none")
    return (each * known).sum() / known.sum().clamp(min=1)


def warm_start(run: Run, net: nn.Module) -> int:
    """Takes every weight of `--start` that fits the network. Returns the steps that made them."""
    net.to(device=DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if run.start is None:
        return 0
    if run.start.is_dir():
        assert isinstance(net, Network), "only a checkpoint can start this network"
        return restore(net, run.start)
    saved = torch.load(run.start, map_location=DEVICE)
    shapes = {name: weight.shape for name, weight in net.state_dict().items()}
    net.load_state_dict({n: w for n, w in saved["net"].items() if shapes.get(n) == w.shape}, strict=False)
    return int(saved["steps"])


def pace(name: str) -> float:
    """A weight's share of the learning rate. New layers have the most to learn, and the lowest the least."""
    if name.startswith("transformer."):
        block = re.match(r"transformer\.blocks\.(\d+)", name)
        return (
            1
            if name.startswith("transformer.norm")
            else math.pow(0.85, 11 - (int(block[1]) if block else -1))
        )
    return 1 if name.startswith(("stem", "encoder", "trunk")) else 4


def train(run: Run, net: nn.Module, lesson: Callable[[], Lesson[T]]) -> int:
    """Trains until the budget is spent, and returns the number of steps taken."""
    steps = warm_start(run, net)
    paced: dict[float, list[Tensor]] = defaultdict(list)
    for name, parameter in net.named_parameters():
        paced[pace(name)].append(parameter)
    optimiser = torch.optim.AdamW(
        [{"params": each} for each in paced.values()], weight_decay=0.03, fused=True
    )

    def forward() -> Tensor:
        inputs, loss_of = lesson()
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=run.bfloat16):
            outputs = net(inputs.to(DEVICE).contiguous(memory_format=torch.channels_last))
        return loss_of(outputs)

    seconds, losses = 0.0, []
    if run.checkpoint.exists():
        saved = torch.load(run.checkpoint, map_location=DEVICE)
        net.load_state_dict(saved["net"])
        optimiser.load_state_dict(saved["optimiser"])
        seconds, steps = saved["seconds"], saved["steps"]
        random.seed(steps)
    elif run.minutes and run.start is not None and run.start.is_dir():
        unfold_norms(net, forward)
    net.train()
    saved_at = seconds
    while seconds < run.minutes * 60:
        started, done = time.monotonic(), seconds / (run.minutes * 60)
        schedule = min(0.02 + done * 15, 0.5 + 0.5 * math.cos(math.pi * done))
        for group, factor in zip(optimiser.param_groups, paced, strict=True):
            group["lr"] = run.rate * factor * schedule
        loss = forward()
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(net.parameters(), 3)
        optimiser.step()
        losses.append(loss.item())
        steps += 1
        seconds += time.monotonic() - started
        if seconds - saved_at > 120 or seconds >= run.minutes * 60:
            state = {"net": net.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save({**state, "seconds": seconds, "steps": steps}, run.checkpoint.with_suffix(".part"))
            run.checkpoint.with_suffix(".part").replace(run.checkpoint)
            print(f"{done:.0%} step {steps} loss {sum(losses) / len(losses):.3f}", flush=True)
            saved_at, losses = seconds, []
    net.eval()
    return steps
