"""Trains the Mask R-CNN of DRDr II, for microaneurysms and exudates, on the bundled lesion network."""

from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from scipy import ndimage
from torch import Tensor
from torchvision import ops

from . import lesions, normalise, regions
from .card import BUNDLED, SAMPLE, write_reference, write_research_network
from .export import SelfDescribing
from .networks import UNet
from .rcnn_networks import CLASSES, MASK_BINS, MaskRcnn
from .regions import Levels
from .restore import restore
from .training import DEVICE, Lesson, parse_run, train

# In each picture: the most that are drawn with a lesion, and without.
ANCHORS = (64, 96)
REGIONS = (24, 48)
MASKS = 6
SMALLEST_AREA = 3


@dataclass(frozen=True)
class Instances:
    boxes: Tensor
    kinds: Tensor
    # For each class, a map that holds each instance's number, from 1.
    numbers: Tensor


def instances_in(truth: Tensor) -> Instances:
    """IDRiD outlines classes and not lesions, so an instance is a connected patch."""
    boxes: list[list[int]] = []
    kinds, numbers = [], np.zeros((len(CLASSES), *truth.shape[1:]), np.int32)
    for kind, name in enumerate(CLASSES):
        patches, _ = ndimage.label(truth[lesions.CLASSES.index(name)].cpu() > 0.5, np.ones((3, 3)))
        for number, (rows, columns) in enumerate(ndimage.find_objects(patches), 1):
            own = patches[rows, columns] == number
            if own.sum() >= SMALLEST_AREA:
                boxes.append([columns.start, rows.start, columns.stop, rows.stop])
                kinds.append(kind)
                numbers[kind, rows, columns][own] = len(boxes)
    return Instances(
        torch.tensor(boxes, dtype=torch.float, device=DEVICE).view(-1, 4),
        torch.tensor(kinds, dtype=torch.long, device=DEVICE),
        torch.from_numpy(numbers).to(DEVICE),
    )


def some_of(allowed: Tensor, most: int) -> Tensor:
    places = allowed.nonzero()[:, 0]
    return places[torch.randperm(len(places))[:most]]


def overlaps_with(truth: Instances, boxes: Tensor) -> Tensor:
    """With a last row of zeros, so that a picture with no lesion has a best match too."""
    return F.pad(ops.box_iou(truth.boxes, boxes), (0, 0, 0, 1))


def proposal_loss(levels: Levels, anchors: Tensor, truth: Instances) -> Tensor:
    overlaps = overlaps_with(truth, anchors)
    overlap, match = overlaps.max(0)
    holds = (overlap >= 0.5).index_fill(0, overlaps[:-1].argmax(1), True) & (overlap > 0)
    found, logits = some_of(holds, ANCHORS[0]), levels.answers[:, 0]
    empty = (overlap < 0.25) & ~holds
    # Nearly every anchor is plainly empty, so half of those drawn are the worst mistaken.
    mistaken = logits.detach().masked_fill(~empty, -1e4).topk(ANCHORS[1] // 2).indices
    others = torch.cat([mistaken, some_of(empty, ANCHORS[1] // 2)])
    wanted = regions.offsets_between(anchors[found], truth.boxes[match[found]])
    misplaced = F.smooth_l1_loss(levels.answers[found, 1:], wanted, reduction="sum", beta=0.1)
    # A missed lesion cannot be won back by the second stage, as a false proposal can.
    return (3 * F.softplus(-logits[found]).sum() + F.softplus(logits[others]).sum() + misplaced) / sum(
        ANCHORS
    )


def region_loss(net: MaskRcnn, levels: Levels, anchors: Tensor, truth: Instances) -> Tensor:
    boxes = torch.cat([regions.propose(levels, anchors, 150, 0), truth.boxes])
    overlap, match = overlaps_with(truth, boxes).max(0)
    found = some_of(overlap >= 0.4, REGIONS[0])
    # The surest proposals come first.
    others = (overlap < 0.4).nonzero()[: 2 * REGIONS[1] : 2, 0]
    answers = net.boxes(regions.box_regions(levels, boxes[torch.cat([found, others])]))
    kinds = truth.kinds[match[found]]
    loss = F.cross_entropy(answers[:, :-4], F.pad(kinds + 1, (0, len(others))), reduction="sum")
    wanted = regions.offsets_between(boxes[found], truth.boxes[match[found]]) * regions.BOX_OFFSET_GAIN
    loss = loss + F.smooth_l1_loss(answers[: len(found), -4:], wanted, reduction="sum") / 2
    if len(found):
        outlined, own = boxes[found[:MASKS]], range(len(found[:MASKS]))
        shapes = (truth.numbers[kinds[:MASKS]] == match[found[:MASKS], None, None] + 1).float()
        targets = ops.roi_align(shapes[:, None], list(outlined[:, None]), MASK_BINS, 1, 1, aligned=True)
        logits = net.masks(regions.mask_regions(levels, outlined))[list(own), kinds[:MASKS]]
        loss = loss + 4 * len(own) * F.binary_cross_entropy_with_logits(logits, targets[:, 0])
    return loss / sum(REGIONS)


def main() -> None:
    run = parse_run("mask-rcnn", minutes=30, batch=8, rate=5e-4)
    backbone = UNet(len(lesions.CLASSES), pretrained=False, depth=3)
    restore(backbone, BUNDLED / "lesions")
    net = MaskRcnn(backbone)
    windows = lesions.Windows(run)
    anchors = regions.anchors_for(lesions.WINDOW).to(DEVICE)

    def lesson() -> Lesson[list[Tensor]]:
        inputs, masks = windows.draw(run.batch)

        def loss(outputs: list[Tensor]) -> Tensor:
            each = []
            for n, truth in enumerate(map(instances_in, masks)):
                levels = regions.levels_of(outputs, n)
                each.append(proposal_loss(levels, anchors, truth) + region_loss(net, levels, anchors, truth))
            return torch.stack(each).mean()

        return inputs, loss

    steps = train(run, net, lesson)
    net.cpu()
    folder = run.out / run.name
    parts: dict[str, SelfDescribing] = {"pyramid": net.pyramid, "boxes": net.boxes, "masks": net.masks}
    for name, part in parts.items():
        write_research_network(run, folder / name, part, steps, windows.data, windows.photos)
    write_reference(folder, {"instances": regions.detect(net, spotted_sample())})


def spotted_sample() -> Tensor:
    """With dark and bright spots. It is not resized, so that the engine's test can make it to the byte."""
    middle = Image.open(SAMPLE).crop((200, 200, 200 + lesions.SIZE, 200 + lesions.SIZE))
    crop = F.pad(torch.from_numpy(np.array(middle)).int(), (0, 1), value=1).permute(2, 0, 1)
    along = torch.arange(lesions.SIZE)
    for n in range(12):
        radius, change = ((3, -30), (6, 50))[n % 2]
        spot = (along[None] - 400 - 37 * n) ** 2 + (along[:, None] - 330 - 83 * (n % 5)) ** 2 <= radius**2
        crop[1] += spot * change
    return normalise.local_contrast(*normalise.planes(crop[None]))


if __name__ == "__main__":
    main()
