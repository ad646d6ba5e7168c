"""Writes data/: what PyTorch, timm and transformers compute, for parity_test.cpp to compare with.

Run it with the Python of packaging/environment-peers.yml.
"""

import re
from pathlib import Path

import timm
import torch
import transformers
from safetensors.torch import save_file

DATA = Path(__file__).parent / "data"
NAMES = [
    (r"^vit\.embeddings\.cls_token", "encoder.class_token"),
    (r"^vit\.embeddings\.position_embeddings", "encoder.positions"),
    (r"^vit\.embeddings\.patch_embeddings\.projection", "encoder.embedding"),
    (r"^vit\.layers", "encoder.blocks"),
    (r"^vit\.layernorm", "encoder.blocks.norm"),
    (r"^decoder\.mask_token", "mask_token"),
    (r"^decoder\.decoder_pos_embed", "positions"),
    (r"^decoder\.decoder_embed", "narrowing"),
    (r"^decoder\.decoder_layers", "decoder"),
    (r"^decoder\.decoder_norm", "decoder.norm"),
    (r"^decoder\.decoder_pred", "pixels"),
    (r"attention\.q_proj", "query"),
    (r"attention\.k_proj", "key"),
    (r"attention\.v_proj", "value"),
    (r"attention\.o_proj", "mix"),
    (r"layernorm_before", "norm1"),
    (r"layernorm_after", "norm2"),
    (r"mlp\.fc1", "widen"),
    (r"mlp\.fc2", "narrow"),
]


def randomised(model):
    for weight in model.parameters():
        weight.requires_grad_().data.normal_(0, 0.3)
    return model


def save(name, tensors):
    save_file({key: value.detach().contiguous() for key, value in tensors.items()}, DATA / f"{name}.safetensors")


def real_vit():
    row, column = torch.meshgrid(torch.arange(224.0), torch.arange(224.0), indexing="ij")
    image = ((row * 7 + column * 3 + row * column) % 101 / 50 - 1).expand(1, 3, -1, -1)
    base = transformers.ViTModel.from_pretrained("google/vit-base-patch16-224", add_pooling_layer=False)
    tiny = timm.create_model("deit_tiny_patch16_224.fb_in1k", pretrained=True, num_classes=0).eval()
    save("vit-outputs", {"base": base(image).last_hidden_state[:, 0], "tiny": tiny(image)})


def autoencoder():
    config = transformers.ViTMAEConfig(
        num_channels=1,
        image_size=16,
        patch_size=4,
        hidden_size=8,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        decoder_hidden_size=4,
        decoder_num_hidden_layers=2,
        decoder_num_attention_heads=2,
        decoder_intermediate_size=16,
        layer_norm_eps=1e-6,
    )
    model = randomised(transformers.ViTMAEForPreTraining(config))
    images, noise = torch.randn(3, 1, 16, 16), torch.rand(3, 16)
    loss = model(images, noise=noise).loss
    loss.backward()
    tensors = {"images": images, "order": noise.argsort(1), "loss": loss}
    for name, weight in model.named_parameters():
        for theirs, ours in NAMES:
            name = re.sub(theirs, ours, name)
        tensors[name] = weight.squeeze().flatten(1) if weight.dim() == 4 else weight.squeeze()
        tensors["gradient." + name] = weight.grad.view_as(tensors[name])
    save("autoencoder", tensors)


def classifier():
    shape = {"img_size": 16, "patch_size": 4, "in_chans": 1, "embed_dim": 8, "depth": 2, "num_heads": 2}
    model = randomised(timm.models.VisionTransformer(num_classes=4, **shape))
    images, answers = torch.randn(12, 1, 16, 16), torch.randint(-1, 2, (12, 4))
    answers[:, 2] = -1
    answers[:, 3].clamp_(max=0)
    losses = []
    for p, y in zip(model(images).sigmoid().T, answers.T, strict=True):
        p, y = p[y >= 0], y[y >= 0].float()
        if len(y):
            tp, fp, fn, tn = (p * y).sum(), (p * (1 - y)).sum(), ((1 - p) * y).sum(), ((1 - p) * (1 - y)).sum()
            mcc = (tp * tn - fp * fn) / torch.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn) + 1e-8)
            losses.append(0.5 * torch.nn.functional.binary_cross_entropy(p, y) + 0.5 * (1 - mcc))
    loss = torch.stack(losses).mean()
    loss.backward()
    save("classifier", {"images": images, "answers": answers, "loss": loss, **dict(model.named_parameters())})
    save("classifier-gradients", {name: weight.grad for name, weight in model.named_parameters()})


torch.manual_seed(1)
real_vit()
autoencoder()
classifier()
