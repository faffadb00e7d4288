"""Reads an exported model back into PyTorch, so that training can go on without its checkpoint."""

import json
import math
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from .export import Network, describe
from .layers import Layers

CALIBRATION_BATCHES = 40


class StoredLayers(Layers):
    """Walks a network as the export does, so each module meets the weights that were saved for it."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        specs = json.loads((folder / "model.json").read_text())["weightsManifest"][0]["weights"]
        flat = torch.frombuffer(bytearray((folder / "weights.bin").read_bytes()), dtype=torch.float16)
        parts = torch.split(flat.float(), [math.prod(spec["shape"]) for spec in specs])
        self.stored = {s["name"]: part.view(s["shape"]) for s, part in zip(specs, parts, strict=True)}

    def conv(self, x: str, conv: nn.Module, norm: nn.Module | None, activation: str = "linear") -> str:
        name = super().conv(x, conv, norm, activation)
        assert isinstance(conv, nn.Conv2d)
        if conv.groups > 1:
            conv.weight.copy_(self.stored[f"{name}/depthwise_kernel"].permute(2, 3, 0, 1))
        else:
            conv.weight.copy_(self.stored[f"{name}/kernel"].permute(3, 2, 0, 1))
        if isinstance(norm, nn.BatchNorm2d):
            norm.reset_parameters()
            norm.weight.fill_(math.sqrt(1 + norm.eps))
            norm.bias.copy_(self.stored[f"{name}/bias"])
        elif conv.bias is not None:
            conv.bias.copy_(self.stored[f"{name}/bias"])
        return name

    def dense(self, x: str, linear: nn.Linear, scale: float = 1) -> str:
        name = super().dense(x, linear, scale)
        # The network may have gained outputs since.
        stored = len(self.stored[f"{name}/bias"])
        linear.weight[:stored] = self.stored[f"{name}/kernel"].T / scale
        linear.bias[:stored] = self.stored[f"{name}/bias"]
        return name


@torch.no_grad()
def restore(net: Network, folder: Path) -> int:
    """Each batch norm is left as a plain bias. Returns the steps that made the weights."""
    describe(StoredLayers(folder), net.eval())
    return int(json.loads((folder / "card.json").read_text())["training"]["steps"])


@torch.no_grad()
def unfold_norms(net: nn.Module, run_batch: Callable[[], object]) -> None:
    """Gives each restored batch norm its input's real statistics, without changing what it computes.

    Otherwise the first training step would standardise every layer, and undo what was learnt.
    """
    moments: dict[nn.BatchNorm2d, list[Tensor]] = defaultdict(list)

    def record(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        moments[norm].append(torch.stack([(inputs[0].float() ** power).mean((0, 2, 3)) for power in (1, 2)]))

    norms = [module for module in net.modules() if isinstance(module, nn.BatchNorm2d)]
    hooks = [norm.register_forward_pre_hook(record) for norm in norms]
    for _ in range(CALIBRATION_BATCHES):
        run_batch()
    for hook in hooks:
        hook.remove()
    for norm, seen in moments.items():
        mean, square = torch.stack(seen).mean(0)
        norm.running_mean, norm.running_var = mean, (square - mean**2).clamp(min=0)
        norm.weight.copy_((norm.running_var + norm.eps).sqrt())
        norm.bias.add_(mean)
