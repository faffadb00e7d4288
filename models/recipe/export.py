"""Restates each PyTorch network as tfjs layers."""

from pathlib import Path
from typing import Protocol, runtime_checkable

import torch
from torch import nn

from .layers import Layers
from .networks import Encoder, FieldNet, Grader, Trunk, UNet, Up
from .wang_networks import PatchUNet


@runtime_checkable
class SelfDescribing(Protocol):
    """A published method's network, which lists its own layers."""

    origin: str

    def describe(self, g: Layers) -> list[str]: ...


Network = UNet | Grader | Encoder | FieldNet | PatchUNet


def conv_block(g: Layers, x: str, block: nn.Sequential) -> str:
    return g.conv(x, block[0], block[1], "relu")


def residual_block(g: Layers, x: str, block: nn.Module) -> str:
    part = dict(block.named_modules())
    y = g.conv(g.conv(x, part["conv1"], part["bn1"], "relu"), part["conv2"], part["bn2"])
    if "downsample.0" in part:
        x = g.conv(x, part["downsample.0"], part["downsample.1"])
    return g.activate(g.add("Add", [x, y]), "relu")


def squeeze_excite(g: Layers, x: str, part: dict[str, nn.Module]) -> str:
    squeeze = part["se.conv_reduce"]
    assert isinstance(squeeze, nn.Conv2d)
    gate = g.add("Reshape", [g.add("GlobalAveragePooling2D", [x])], target_shape=[1, 1, squeeze.in_channels])
    gate = g.conv(gate, squeeze, None, "swish")
    return g.add("Multiply", [x, g.conv(gate, part["se.conv_expand"], None, "sigmoid")])


def mobile_block(g: Layers, x: str, block: nn.Module) -> str:
    part = dict(block.named_modules())
    if "conv_pwl" in part:
        y = g.conv(x, part["conv_pw"], part["bn1"], "swish")
        y = squeeze_excite(g, g.conv(y, part["conv_dw"], part["bn2"], "swish"), part)
        y = g.conv(y, part["conv_pwl"], part["bn3"])
    else:
        y = squeeze_excite(g, g.conv(x, part["conv_dw"], part["bn1"], "swish"), part)
        y = g.conv(y, part["conv_pw"], part["bn2"])
    return g.add("Add", [x, y]) if block.has_skip else y


def up(g: Layers, below: str, skip: str, level: nn.Module) -> str:
    assert isinstance(level, Up)
    enlarged = g.add("UpSampling2D", [conv_block(g, below, level.narrow)], size=[2, 2])
    return conv_block(g, g.add("Add", [enlarged, conv_block(g, skip, level.skip)]), level.mix)


def pool(g: Layers, x: str) -> str:
    both = [g.add(kind, [x]) for kind in ("GlobalAveragePooling2D", "GlobalMaxPooling2D")]
    return g.add("Concatenate", both, axis=-1)


def trunk(g: Layers, net: Trunk) -> list[str]:
    x = g.conv(g.input, net.stem[0], net.stem[1], "swish")
    # The app fine-tunes what lies above the first block at the smallest size.
    first_tuned = next(net.encoder[5].children())
    outputs = []
    for stage in net.encoder:
        for block in stage.children():
            x = mobile_block(g, x, block)
            if block is first_tuned:
                x = g.add("Activation", [x], activation="linear", name="waist")
        outputs.append(x)
    return outputs


def unet_levels(g: Layers, net: UNet) -> list[str]:
    skips = [g.input, conv_block(g, g.input, net.stem)]
    # Padding with zeros is safe here, since nothing is negative after a ReLU.
    x = g.add("MaxPooling2D", [g.pad(skips[-1], 1)], pool_size=[3, 3], strides=[2, 2])
    for stage in net.encoder:
        for block in stage.children():
            x = residual_block(g, x, block)
        skips.append(x)
    levels = [skips.pop()]
    for level in net.decoder:
        levels.insert(0, up(g, levels[0], skips.pop(), level))
    return levels


def transformer(g: Layers, net: Encoder) -> str:
    """Its last three kinds of layer are the engine's own, in electron/engine/networks/transformer.ts."""
    vit = net.transformer
    own = vit.state_dict()
    leading = torch.cat([own["cls_token"][0], own["reg_token"][0]])
    x = g.conv(g.input, vit.get_submodule("patch_embed.proj"), None)
    x = g.holding("PatchTokens", x, {"positions": own["pos_embed"][0], "leading": leading})
    for block in vit.blocks:
        part = block.state_dict()
        weights = {}
        for name in ("norm1", "attn.qkv", "attn.proj", "norm2", "mlp.fc1", "mlp.fc2"):
            # A branch's scale is folded into its last layer.
            scale = {"attn.proj": part["ls1.gamma"], "mlp.fc2": part["ls2.gamma"]}.get(name, 1)
            weights[f"{name}.weight"] = part[f"{name}.weight"].t() * scale
            weights[f"{name}.bias"] = part[f"{name}.bias"] * scale
        x = g.holding("TransformerBlock", x, weights, heads=block.get_submodule("attn").num_heads)
    norm = {"gain": own["norm.weight"], "bias": own["norm.bias"]}
    return g.holding("TokenPooling", x, norm, leading=len(leading))


def describe(g: Layers, net: Network | SelfDescribing) -> list[str]:
    """Adds the network's layers, and returns the names of its outputs."""
    if isinstance(net, SelfDescribing):
        return net.describe(g)
    if isinstance(net, UNet):
        return [g.conv(unet_levels(g, net)[0], net.head, None)]
    if isinstance(net, Encoder):
        return [transformer(g, net)]
    if isinstance(net, Grader):
        return [pool(g, conv_block(g, trunk(g, net.trunk)[-1], net.features))]
    stages = trunk(g, net.trunk)
    x = up(g, up(g, stages[5], stages[4], net.decoder[0]), stages[2], net.decoder[1])
    return [g.conv(x, net.maps, None), g.dense(pool(g, stages[5]), net.scores, 1 / 8)]


def export(net: Network | SelfDescribing, folder: Path) -> None:
    g = Layers(getattr(net, "channels", 3))
    g.save(describe(g, net), folder)
