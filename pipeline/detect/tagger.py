"""Natasha's taggers, run as one flat pass that gives each token's probabilities.

The weights are natasha's own files. Its Python code is bypassed: that decodes to a single best tag, which hides
the doubt that we need, and it is several times slower to import and to run.
"""

from __future__ import annotations

import gzip
import json
import tarfile
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
BREAK = "\n"
"""A token that no context reaches across."""
_CHUNK = 4096
_REACH = 3  # Three convolutions, each one token to either side.


def natasha_file(*parts: str) -> Path:
    spec = find_spec("natasha")
    assert spec and spec.origin
    return Path(spec.origin).parent.joinpath("data", *parts)


def _members(path: Path) -> dict[str, bytes]:
    with tarfile.open(path) as archive:
        return {member.name: file.read() for member in archive if (file := archive.extractfile(member))}


class Embeddings:
    """Navec's vectors for 250,000 lower-case words of news, product-quantised."""

    def __init__(self) -> None:
        members = _members(natasha_file("emb", "navec_news_v1_1B_250K_300d_100q.tar"))
        vocabulary, table = gzip.decompress(members["vocab.bin"]), members["pq.bin"]
        size, _, parts, centroids = map(int, np.frombuffer(table, np.uint32, 4))
        words = vocabulary[4 + 4 * size :].decode().split("\n")
        self.ids = dict(zip(words, range(size), strict=True))
        self.unknown = self.ids["<unk>"]
        self._indexes = np.frombuffer(table, np.uint8, size * parts, 16).reshape(size, parts)
        self._codes = np.frombuffer(table, np.float32, offset=16 + size * parts).reshape(parts * centroids, -1)
        self._offsets = np.arange(parts) * centroids

    def vectors(self, ids: Sequence[int]) -> Floats:
        return self._codes.take(self._indexes.take(ids, axis=0) + self._offsets, axis=0).reshape(len(ids), -1)


@cache
def embeddings() -> Embeddings:
    return Embeddings()


class Tagger:
    def __init__(self, name: str) -> None:
        from slovnet.shape import word_shape

        members = _members(natasha_file("model", f"{name}.tar"))
        model = json.loads(members["model.json"])

        def weight(spec: dict[str, Any]) -> Floats:
            return np.frombuffer(members[f"arrays/{spec['array']}.bin"], np.float32).reshape(spec["shape"])

        def vocabulary(kind: str) -> list[str]:
            return gzip.decompress(members[f"vocabs/{kind}.gz"]).decode().splitlines()

        self.tags = vocabulary("tag")
        shape_ids = {shape: id for id, shape in enumerate(vocabulary("shape"))}
        words = embeddings()
        self._encode = lru_cache(100_000)(
            lambda token: (words.ids.get(token.lower(), words.unknown), shape_ids.get(word_shape(token), 0))
        )
        self._shapes = weight(model["emb"]["shape"]["weight"])
        self._layers = []
        for layer in model["encoder"]["layers"]:
            kernel, norm = weight(layer["conv"]["weight"]), {key: weight(spec) for key, spec in layer["norm"].items()}
            scale = norm["weight"] / norm["std"]
            taps = [np.ascontiguousarray(kernel[:, :, tap].T) for tap in range(3)]
            self._layers.append((taps, weight(layer["conv"]["bias"]), scale, norm["bias"] - norm["mean"] * scale))
        self._head = weight(model["head"]["proj"]["weight"]), weight(model["head"]["proj"]["bias"])

    def probabilities(self, tokens: Sequence[str]) -> Floats:
        """A row for each token, a column for each of `tags`."""
        rows = [np.empty((0, len(self.tags)), np.float32)]
        for start in range(0, len(tokens), _CHUNK):
            margin = min(start, _REACH)
            rows.append(self._pass(tokens[start - margin : start + _CHUNK + _REACH])[margin : margin + _CHUNK])
        return np.concatenate(rows)

    def _pass(self, tokens: Sequence[str]) -> Floats:
        distinct = {token: index for index, token in enumerate(dict.fromkeys([BREAK, *tokens]))}
        word_ids, shape_ids = zip(*map(self._encode, distinct), strict=True)
        x = np.hstack([embeddings().vectors(word_ids), self._shapes.take(shape_ids, axis=0)])
        x[0] = 0
        order = np.array([distinct[token] for token in tokens])
        breaks = np.flatnonzero(order == 0)
        for depth, (taps, bias, scale, shift) in enumerate(self._layers):
            # The first layer, two thirds of the work, is computed once for each distinct token.
            before, own, after = (x @ tap if depth else (x @ tap).take(order, axis=0) for tap in taps)
            own[1:] += before[:-1]
            own[:-1] += after[1:]
            own += bias
            x = np.maximum(own, 0, out=own)
            x *= scale
            x += shift
            x[breaks] = 0
        scores = x @ self._head[0] + self._head[1]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        probabilities: Floats = odds / odds.sum(axis=1, keepdims=True)
        return probabilities


@cache
def load_tagger(name: str) -> Tagger:
    return Tagger(name)
