"""A trained network as 8-bit ONNX, with its description."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from pipeline.model.folder import DESCRIPTION, NETWORK, VERSION
from pipeline.model.inputs import FEATURES, MOST_PIECES
from training.examples import CLASSES
from training.network import VECTOR, Network


class _OneWindow(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, pieces: Tensor, facts: Tensor) -> Tensor:
        chances: Tensor = self.network(pieces[None], facts[None])[0].softmax(1)
        return chances


def export(network: Network, folder: Path) -> None:
    sample = torch.zeros(9, MOST_PIECES, dtype=torch.long), torch.zeros(9, 1 + FEATURES + VECTOR)
    with tempfile.TemporaryDirectory() as scratch:
        exact, half_done = f"{scratch}/float.onnx", f"{scratch}/pieces.onnx"
        torch.onnx.export(
            _OneWindow(network).eval(),
            sample,
            exact,
            input_names=["pieces", "facts"],
            output_names=["chances"],
            dynamic_axes={name: {0: "words"} for name in ("pieces", "facts", "chances")},
            opset_version=20,
            dynamo=False,
        )
        quantize_dynamic(exact, half_done, ["Gather"], weight_type=QuantType.QUInt8)
        # Weights of seven bits: with eight, a processor without VNNI overflows, and gives other answers.
        quantize_dynamic(half_done, folder / NETWORK, ["MatMul"], per_channel=True, reduce_range=True)
    (folder / DESCRIPTION).write_text(json.dumps({"version": VERSION, "classes": CLASSES}) + "\n")
