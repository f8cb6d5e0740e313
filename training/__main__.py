"""Train the model from its base on the model hub, and write the folder that the product loads.

python -m training --public DIR --out pipeline/model/shipped
"""

from __future__ import annotations

import argparse
from pathlib import Path

import torch

from pipeline.model.folder import VOCABULARY
from pipeline.model.inputs import Encoder
from training.base import load_base
from training.corpus import Corpus
from training.export import export
from training.fit import fit
from training.loop import Data, measure, train
from training.network import Network
from training.tensors import gather

_STEPS = 6000
_STEPS_A_ROUND = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--public", type=Path, required=True, help="the public sources: see docs/model.md")
    parser.add_argument("--out", type=Path, required=True, help="the model's folder")
    parser.add_argument("--steps", type=int, default=_STEPS, help=f"batches to learn from (default: {_STEPS})")
    parser.add_argument("--fit-only", action="store_true", help="keep the network, and fit it to changed rules")
    args = parser.parse_args()
    corpus = Corpus(args.public)
    if not args.fit_only:
        _train(corpus, args.steps, args.out)
    fit(corpus.kept_back, args.out)


def _train(corpus: Corpus, steps: int, folder: Path) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    weights, vocabulary = load_base()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / VOCABULARY).write_bytes(vocabulary)
    encoder, network = Encoder(folder / VOCABULARY), Network(weights)
    train(network, Data(gather(corpus.round, steps // _STEPS_A_ROUND + 1, encoder)), steps)
    print("Missed:", measure(network, Data(gather(lambda _: corpus.kept_back, 1, encoder))))
    export(network, folder)


if __name__ == "__main__":
    main()
