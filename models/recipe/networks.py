"""The networks, each on an ImageNet-pretrained encoder. All of them give logits."""

import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

RESNET = "resnet18.tv_in1k"
EFFICIENTNET = "efficientnet_b0.ra_in1k"


def conv_block(inputs: int, outputs: int, kernel: int = 3) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def rare_head(inputs: int, outputs: int) -> nn.Conv2d:
    """Starts out saying "background", which nearly every pixel is."""
    head = nn.Conv2d(inputs, outputs, 1)
    assert head.bias is not None
    nn.init.constant_(head.bias, -4)
    return head


def blank_head(inputs: int, outputs: int) -> nn.Linear:
    head = nn.Linear(inputs, outputs)
    nn.init.zeros_(head.weight)
    return head


class Up(nn.Module):
    """One decoder level. It narrows before it enlarges, since width at full size is what costs."""

    def __init__(self, below: int, skip: int, width: int) -> None:
        super().__init__()
        self.narrow = conv_block(below, width, 1)
        self.skip = conv_block(skip, width, 3 if skip == 3 else 1)
        self.mix = conv_block(width, width)

    def forward(self, below: Tensor, skip: Tensor) -> Tensor:
        # Nearest neighbour: tfjs has no correct gradient for PyTorch's bilinear enlarging.
        mixed: Tensor = self.mix(F.interpolate(self.narrow(below), scale_factor=2) + self.skip(skip))
        return mixed


class UNet(nn.Module):
    """A U-Net on the first `depth` stages of ResNet-18, with the first `blocks` of each."""

    def __init__(self, classes: int, depth: int, blocks: int = 2) -> None:
        super().__init__()
        resnet = dict(timm.create_model(RESNET, pretrained=True).named_children())
        self.stem = nn.Sequential(resnet["conv1"], resnet["bn1"], nn.ReLU(inplace=True))
        self.encoder = nn.ModuleList(
            nn.Sequential(*list(resnet[f"layer{n + 1}"].children())[:blocks]) for n in range(depth)
        )
        skips = [3, 64, 64, 128, 256][: depth + 2]
        widths = [*[16, 32, 64, 96][: depth + 1], skips[-1]]
        self.decoder = nn.ModuleList(
            Up(widths[n + 1], skips[n], widths[n]) for n in reversed(range(depth + 1))
        )
        self.head = rare_head(widths[0], classes)

    def forward(self, x: Tensor) -> Tensor:
        skips = [x, self.stem(x)]
        x = F.max_pool2d(skips[-1], 3, 2, 1)
        for stage in self.encoder:
            x = stage(x)
            skips.append(x)
        skips.pop()
        for up in self.decoder:
            x = up(x, skips.pop())
        logits: Tensor = self.head(x)
        return logits


class Trunk(nn.Module):
    """The first `depth` stages of EfficientNet-B0; gives each stage's output."""

    def __init__(self, depth: int) -> None:
        super().__init__()
        net = dict(timm.create_model(EFFICIENTNET, pretrained=True).named_children())
        self.stem = nn.Sequential(net["conv_stem"], net["bn1"])
        self.encoder = nn.ModuleList(list(net["blocks"].children())[:depth])
        self.settled: list[nn.Module] = []
        # The largest feature maps cost the most to train and need it the least.
        for frozen in (self.stem, self.encoder[:2]):
            frozen.requires_grad_(False)

    def settle(self) -> None:
        """For a trunk that knows retinas already: training fewer weights is a quarter quicker."""
        self.settled = [self.stem, self.encoder[:3]]
        depthwise = [m for m in self.modules() if isinstance(m, nn.Conv2d) and m.groups > 1]
        for frozen in (*self.settled, *depthwise):
            frozen.requires_grad_(False)

    def train(self, mode: bool = True) -> "Trunk":
        super().train(mode)
        for module in self.settled:
            module.eval()
        return self

    def forward(self, x: Tensor) -> list[Tensor]:
        outputs = [self.stem(x)]
        for stage in self.encoder:
            outputs.append(stage(outputs[-1]))
        return outputs[1:]


def pool(x: Tensor) -> Tensor:
    """The mean sees how much disease there is, the maximum sees a single lesion."""
    return torch.cat([x.mean((2, 3)), x.amax((2, 3))], 1)


class Grader(nn.Module):
    """Gives the pooled features. The heads that read them ship apart, so that the app can refit them."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.trunk = Trunk(7)
        self.features = conv_block(320, 256, 1)
        self.heads = blank_head(512, outputs)

    def forward(self, x: Tensor) -> Tensor:
        return pool(self.features(self.trunk(x)[-1]))


class FieldNet(nn.Module):
    """The field at a glance: maps of disc and fovea, and scores for retina, gradable, quality and eye."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = Trunk(6)
        self.decoder = nn.ModuleList([Up(192, 112, 64), Up(64, 40, 32)])
        self.maps = rare_head(32, 2)
        self.scores = blank_head(384, 4)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        stages = self.trunk(x)
        x = self.decoder[1](self.decoder[0](stages[5], stages[4]), stages[2])
        return self.maps(x), self.scores(pool(stages[5]) / 8)
