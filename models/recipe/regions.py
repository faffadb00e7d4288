"""Mask R-CNN's steps between its networks. The twin of electron/engine/methods/maskRcnn/.

A box is left, top, right and bottom, in the input's pixels.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torchvision import ops

from .rcnn_networks import ANCHOR_RATIOS, ANCHOR_SIDES, BOX_BINS, MASK_BINS, STRIDES, MaskRcnn

LARGEST_LOG_GROWTH = 3
# The box head's offsets are small, and are learnt this many times larger.
BOX_OFFSET_GAIN = 5
# A box whose side reaches one of these is read from the next coarser stride.
LEVEL_LIMITS = [24, 48, 96]
LEAST_OBJECTNESS = 0.05
CANDIDATES = 4000
PROPOSALS = 1000
PROPOSAL_OVERLAP = 0.7
INSTANCE_OVERLAP = 0.3
LEAST_CONFIDENCE = 0.35
MOST_INSTANCES = 256


@dataclass(frozen=True)
class Levels:
    """What the pyramid gives for one picture."""

    finest: Tensor
    features: list[Tensor]
    # For each anchor, a logit and four offsets.
    answers: Tensor


def levels_of(outputs: list[Tensor], picture: int) -> Levels:
    finest, *others = (output[picture : picture + 1] for output in outputs)
    answers = [level.permute(0, 2, 3, 1).reshape(-1, 5) for level in others[len(STRIDES) :]]
    return Levels(finest, others[: len(STRIDES)], torch.cat(answers))


def anchors_for(size: int) -> Tensor:
    """By stride, row, column and ratio."""
    roots = torch.tensor(ANCHOR_RATIOS).sqrt()
    anchors = []
    for stride, side in zip(STRIDES, ANCHOR_SIDES, strict=True):
        along = torch.arange(size // stride) * stride + stride / 2
        centres = torch.cartesian_prod(along, along).flip(1)[:, None]
        half = torch.stack([side / roots, side * roots], 1) / 2
        anchors.append(torch.cat([centres - half, centres + half], 2).flatten(0, 1))
    return torch.cat(anchors)


def centres_and_sides(boxes: Tensor) -> tuple[Tensor, Tensor]:
    return (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]


def offsets_between(boxes: Tensor, targets: Tensor) -> Tensor:
    (centres, sides), (to_centres, to_sides) = centres_and_sides(boxes), centres_and_sides(targets)
    return torch.cat([(to_centres - centres) / sides, (to_sides / sides).log()], 1)


def shifted(boxes: Tensor, offsets: Tensor, size: int) -> Tensor:
    """Kept within the picture, and at least a pixel across."""
    centres, sides = centres_and_sides(boxes)
    centres = centres + offsets[:, :2] * sides
    half = sides * offsets[:, 2:].clamp(max=LARGEST_LOG_GROWTH).exp() / 2
    low = (centres - half).clamp(0, size - 1)
    return torch.cat([low, torch.maximum((centres + half).clamp(max=size), low + 1)], 1)


def aligned(features: Tensor, boxes: Tensor, bins: int, stride: int) -> Tensor:
    regions: Tensor = ops.roi_align(features, [boxes], bins, 1 / stride, sampling_ratio=1, aligned=True)
    return regions


def box_regions(levels: Levels, boxes: Tensor) -> Tensor:
    sides = centres_and_sides(boxes)[1].prod(1).sqrt()
    chosen = torch.bucketize(sides, sides.new_tensor(LEVEL_LIMITS), right=True)
    regions = boxes.new_zeros(len(boxes), levels.features[0].shape[1], BOX_BINS, BOX_BINS)
    for level, (features, stride) in enumerate(zip(levels.features, STRIDES, strict=True)):
        if (chosen == level).any():
            regions[chosen == level] = aligned(features, boxes[chosen == level], BOX_BINS, stride)
    return regions


def mask_regions(levels: Levels, boxes: Tensor) -> Tensor:
    return aligned(levels.finest, boxes, MASK_BINS, 1)


@torch.no_grad()
def propose(levels: Levels, anchors: Tensor, most: int, least: float) -> Tensor:
    chances, best = levels.answers[:, 0].sigmoid().topk(most * CANDIDATES // PROPOSALS)
    chances, best = chances[chances >= least], best[chances >= least]
    boxes = shifted(anchors[best], levels.answers[best, 1:], levels.finest.shape[-1])
    return boxes[ops.nms(boxes, chances, PROPOSAL_OVERLAP)[:most]]


@torch.no_grad()
def detect(net: MaskRcnn, picture: Tensor) -> list[dict[str, object]]:
    """The surest first."""
    size = picture.shape[-1]
    levels = levels_of(net(picture), 0)
    proposals = propose(levels, anchors_for(size), PROPOSALS, LEAST_OBJECTNESS)
    answers = net.boxes(box_regions(levels, proposals))
    confidences, kinds = answers[:, :-4].softmax(1)[:, 1:].max(1)
    boxes = shifted(proposals, answers[:, -4:] / BOX_OFFSET_GAIN, size)
    kept = ops.nms(boxes, confidences, INSTANCE_OVERLAP)[:MOST_INSTANCES]
    kept = kept[confidences[kept] >= LEAST_CONFIDENCE]
    masks = net.masks(mask_regions(levels, boxes[kept])).sigmoid()
    return [
        {
            "kind": int(kinds[n]),
            "confidence": round(float(confidences[n]), 4),
            "box": [round(edge, 2) for edge in boxes[n].tolist()],
            "filled": round(float(mask[kinds[n]].mean()), 4),
        }
        for n, mask in zip(kept, masks, strict=True)
    ]
