"""The pretrained encoder, cut down to the pieces that Russian documents use."""

from __future__ import annotations

import re
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from sentencepiece.sentencepiece_model_pb2 import ModelProto

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_RUSSIAN, _LATIN, _SIGN = map(re.compile, ("▁?[А-я]+", "▁?[A-Za-z]+", r"▁?[\0-\u052f\u2010-\u2122]?|▁10|▁1985"))
_MOST_LATIN = 7000
_SPECIAL = 3


def load_base() -> tuple[dict[str, torch.Tensor], bytes]:
    """Its weights under our names, and its vocabulary as a SentencePiece model."""
    vocabulary = ModelProto.FromString(Path(hf_hub_download(BASE, "sentencepiece.bpe.model")).read_bytes())
    texts = [piece.piece for piece in vocabulary.pieces]
    latin = [at for at, text in enumerate(texts) if _LATIN.fullmatch(text)][:_MOST_LATIN]  # The commonest.
    others = (at for at, text in enumerate(texts) if _RUSSIAN.fullmatch(text) or _SIGN.fullmatch(text))
    kept = sorted({*range(_SPECIAL), *latin, *others})
    pieces = [vocabulary.pieces[at].SerializeToString() for at in kept]
    del vocabulary.pieces[:]
    for piece in pieces:
        vocabulary.pieces.add().MergeFromString(piece)

    state = load_file(hf_hub_download(BASE, "model.safetensors"))
    # The encoder numbers its pieces from one more, and has `<unk>` at 3.
    rows = torch.tensor([3, *(at + 1 for at in kept[1:])])
    positions, types = (state[f"embeddings.{kind}_embeddings.weight"] for kind in ("position", "token_type"))
    weights = {
        "pieces.weight": state["embeddings.word_embeddings.weight"][rows],
        "positions.weight": positions + types[0],
        **{f"norm.{part}": state[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")},
        **{key.removeprefix("encoder."): value for key, value in state.items() if key.startswith("encoder.layer")},
    }
    return weights, vocabulary.SerializeToString()
