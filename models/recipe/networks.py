"""The networks, each on a pretrained encoder."""

import timm
import torch
import torch.nn.functional as F
from timm.models.vision_transformer import VisionTransformer
from torch import Tensor, nn

RESNET = "resnet18.tv_in1k"
EFFICIENTNET = "efficientnet_b0.ra_in1k"
DINO = "vit_small_patch14_reg4_dinov2.lvd142m"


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

    origin = f"timm/{RESNET} (ImageNet)"

    def __init__(self, classes: int, pretrained: bool, depth: int, blocks: int = 2) -> None:
        super().__init__()
        resnet = dict(timm.create_model(RESNET, pretrained).named_children())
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

    def levels(self, x: Tensor) -> list[Tensor]:
        """The features at each size, from the finest."""
        skips = [x, self.stem(x)]
        x = F.max_pool2d(skips[-1], 3, 2, 1)
        for stage in self.encoder:
            x = stage(x)
            skips.append(x)
        levels = [skips.pop()]
        for up in self.decoder:
            levels.insert(0, up(levels[0], skips.pop()))
        return levels

    def forward(self, x: Tensor) -> Tensor:
        logits: Tensor = self.head(self.levels(x)[0])
        return logits


class Trunk(nn.Module):
    """The first `depth` stages of EfficientNet-B0; gives each stage's output."""

    def __init__(self, depth: int, pretrained: bool) -> None:
        super().__init__()
        net = dict(timm.create_model(EFFICIENTNET, pretrained, drop_path_rate=0.15).named_children())
        self.stem = nn.Sequential(net["conv_stem"], net["bn1"])
        self.encoder = nn.ModuleList(list(net["blocks"].children())[:depth])

    def forward(self, x: Tensor) -> list[Tensor]:
        outputs = [self.stem(x)]
        for stage in self.encoder:
            outputs.append(stage(outputs[-1]))
        return outputs[1:]


def pool(x: Tensor) -> Tensor:
    """The mean sees how much disease there is, the maximum sees a single lesion."""
    return torch.cat([x.mean((2, 3)), x.amax((2, 3))], 1)


class Heads(nn.Module):
    """A logit for each question. Heads ship apart from their network, so that the app can refit them."""

    def __init__(self, width: int, questions: int) -> None:
        super().__init__()
        self.width = width
        self.norm = nn.BatchNorm1d(width, 1e-2, 0.02, affine=False)
        self.linear = blank_head(width, questions)
        nn.init.constant_(self.linear.bias, -2)
        self.settled = False

    def settle(self, features: Tensor) -> None:
        """Standardises by these from now on, and no longer by each batch."""
        self.norm.running_mean, self.norm.running_var = features.mean(0), features.var(0)
        self.settled = True
        self.norm.eval()

    def train(self, mode: bool = True) -> "Heads":
        super().train(mode)
        self.norm.train(mode and not self.settled)
        return self

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.linear(F.dropout(self.norm(features), 0.2, self.training))
        return logits

    def rows(self) -> Tensor:
        """For each question, a weight for each raw feature and then the bias."""
        assert self.norm.running_mean is not None
        assert self.norm.running_var is not None
        weights = self.linear.weight / (self.norm.running_var + self.norm.eps).sqrt()
        return torch.cat([weights, (self.linear.bias - weights @ self.norm.running_mean)[:, None]], 1)


class Grader(nn.Module):
    """Gives the pooled features of a convolutional trunk."""

    origin = f"timm/{EFFICIENTNET} (ImageNet)"

    def __init__(self, questions: int, pretrained: bool) -> None:
        super().__init__()
        self.trunk = Trunk(7, pretrained)
        self.features = conv_block(320, 256, 1)
        self.heads = Heads(512, questions)

    def forward(self, x: Tensor) -> Tensor:
        return pool(self.features(self.trunk(x)[-1]))


class Encoder(nn.Module):
    """Gives a vision transformer's class token, and the mean and the maximum of its patch tokens."""

    origin = f"timm/{DINO} (DINOv2)"

    def __init__(self, questions: int, size: int, frozen_blocks: int) -> None:
        super().__init__()
        transformer = timm.create_model(DINO, pretrained=True, img_size=size, drop_path_rate=0.1)
        assert isinstance(transformer, VisionTransformer)
        self.transformer = transformer
        if frozen_blocks:
            transformer.requires_grad_(False)
            for part in (*list(transformer.blocks)[frozen_blocks:], transformer.norm):
                part.requires_grad_(True)
        self.heads = Heads(3 * transformer.embed_dim, questions)

    def forward(self, x: Tensor) -> Tensor:
        tokens = self.transformer.forward_features(x)
        patches = tokens[:, self.transformer.num_prefix_tokens :]
        return torch.cat([tokens[:, 0], patches.mean(1), patches.amax(1)], 1)


class FieldNet(nn.Module):
    """The field at a glance: logits for maps of disc and fovea, and for scores of the whole."""

    origin = Grader.origin

    def __init__(self, scores: int, pretrained: bool) -> None:
        super().__init__()
        self.trunk = Trunk(6, pretrained)
        self.decoder = nn.ModuleList([Up(192, 112, 64), Up(64, 40, 32)])
        self.maps = rare_head(32, 2)
        self.scores = blank_head(384, scores)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        stages = self.trunk(x)
        x = self.decoder[1](self.decoder[0](stages[5], stages[4]), stages[2])
        return self.maps(x), self.scores(pool(stages[5]) / 8)
