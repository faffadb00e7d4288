"""Fits a network's heads on its features as they are.

Blank heads would send noise into a network that knows something, which a short run has no time to undo.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from .networks import Heads
from .sources import UNKNOWN

# For each squared weight, on standardised features.
PENALTY = 60


def fit_heads(heads: Heads, features: Tensor, truth: Tensor) -> None:
    heads.settle(features)
    standard = heads.norm(features)
    optimiser = torch.optim.LBFGS(heads.linear.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def cost() -> Tensor:
        optimiser.zero_grad()
        known = (truth != UNKNOWN).float()
        loss = F.binary_cross_entropy_with_logits(
            heads.linear(standard), truth.clamp(min=0), known, reduction="sum"
        )
        loss = loss + PENALTY * heads.linear.weight.square().sum()
        torch.autograd.backward(loss)
        return loss

    optimiser.step(cost)  # type: ignore[no-untyped-call]
    optimiser.zero_grad()
