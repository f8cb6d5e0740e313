"""The network: the start of a pretrained encoder under a recurrent reader, told what the dictionaries say too."""

from __future__ import annotations

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from pipeline.model.inputs import FEATURES, NO_PIECE
from training.examples import CLASSES

VECTOR = 300
_LAYERS, _HEADS, _INNER, _MEMORY = 1, 12, 768, 160
_DROPOUT = 0.15
_PARTS = {
    "out": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "second_norm": "output.LayerNorm",
}


class Layer(nn.Module):
    def __init__(self, base: Mapping[str, Tensor], number: int, inner: int) -> None:
        """Of the feed-forward units, the `inner` strongest are kept."""
        super().__init__()
        width = base["norm.bias"].numel()
        self.attend, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, inner), nn.Linear(inner, width)
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        state = {}
        for kind in ("weight", "bias"):
            roles = (base[f"layer.{number}.attention.self.{role}.{kind}"] for role in ("query", "key", "value"))
            state[f"attend.{kind}"] = torch.cat(list(roles))
            state |= {f"{ours}.{kind}": base[f"layer.{number}.{theirs}.{kind}"] for ours, theirs in _PARTS.items()}
        kept = (state["up.weight"].norm(dim=1) * state["down.weight"].norm(dim=0)).topk(inner).indices
        state |= {name: state[name][kept] for name in ("up.weight", "up.bias")}
        self.load_state_dict(state | {"down.weight": state["down.weight"][:, kept]})

    def forward(self, x: Tensor, present: Tensor | None) -> Tensor:
        heads = self.attend(x).reshape(x.shape[0], -1, 3, _HEADS, self.out.in_features // _HEADS).permute(2, 0, 3, 1, 4)
        mask = None if present is None else present[:, None, None]
        mixed = functional.scaled_dot_product_attention(heads[0], heads[1], heads[2], mask).transpose(1, 2).flatten(2)
        x = self.first_norm(x + self.out(mixed))
        result: Tensor = self.second_norm(x + self.down(functional.gelu(self.up(x))))
        return result


class Network(nn.Module):
    """It takes whole words, of which there are a third fewer than pieces: a word is the mean of its pieces."""

    def __init__(self, base: Mapping[str, Tensor]) -> None:
        super().__init__()
        width = base["norm.bias"].numel()
        # Frozen, or the pieces that training never saw would fall behind those that it did.
        self.pieces = nn.Embedding.from_pretrained(base["pieces.weight"], freeze=True)
        self.positions = nn.Embedding.from_pretrained(base["positions.weight"].clone(), freeze=False)
        self.norm = nn.LayerNorm(width)
        self.norm.load_state_dict({kind: base[f"norm.{kind}"] for kind in ("weight", "bias")})
        self.layers = nn.ModuleList(Layer(base, number, _INNER) for number in range(_LAYERS))
        self.drop = nn.Dropout(_DROPOUT)
        self.new = nn.ModuleDict(
            {
                "facts": nn.Sequential(
                    nn.Linear(1 + FEATURES + VECTOR, width), nn.GELU(), _silent(nn.Linear(width, width))
                ),
                "edges": _silent(nn.Linear(2 * width, width)),
                "neighbours": _silent(nn.Conv1d(width, width, 5, padding=2, groups=width)),
                "memory": nn.LSTM(width, _MEMORY, 2, batch_first=True, bidirectional=True, dropout=_DROPOUT),
                "head": nn.Linear(2 * _MEMORY, len(CLASSES)),
            }
        )

    def forward(self, pieces: Tensor, facts: Tensor, present: Tensor | None = None) -> Tensor:
        """`pieces` are by window, word and piece. `present` tells words from padding."""

        def unpadded(x: Tensor) -> Tensor:
            return x if present is None else x * present[..., None]

        real = pieces != NO_PIECE
        count = real.sum(2, keepdim=True)
        x = (self.pieces(pieces) * real[..., None]).sum(2) / count.sqrt()
        first_and_last = self.pieces(torch.cat([pieces[..., :1], pieces.gather(2, count - 1)], 2)).flatten(2)
        x = self.norm(x + self.positions.weight[: x.shape[1]])
        x = unpadded(self.drop(x + self.new["facts"](facts) + self.new["edges"](first_and_last)))
        x = x + self.new["neighbours"](x.transpose(1, 2)).transpose(1, 2)
        for layer in self.layers:
            x = layer(x, present)
        scores: Tensor = self.new["head"](self.drop(self.new["memory"](unpadded(x))[0]))
        return scores


def _silent(module: nn.Module) -> nn.Module:
    """Adds nothing at first, so that training starts from the pretrained encoder as it was."""
    for parameter in module.parameters():
        nn.init.zeros_(parameter)
    return module
