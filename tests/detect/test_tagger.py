import numpy as np

from pipeline.language import tagger
from pipeline.language.tokens import NER_MODEL

SENTENCE = ["Вчера", "Глеб", "Сорока", "уехал", "из", "Тулы", "."]


def best_tags(tokens):
    model = tagger.load_tagger(NER_MODEL)
    return [model.tags[index] for index in model.probabilities(tokens).argmax(axis=1)]


def test_the_flat_pass_tags_people_and_places():
    assert best_tags(SENTENCE) == ["O", "B-PER", "I-PER", "O", "O", "B-LOC", "O"]


def test_neither_chunks_nor_other_texts_change_a_text():
    model = tagger.load_tagger(NER_MODEL)
    alone = model.probabilities(SENTENCE)
    many = model.probabilities([*SENTENCE, tagger.BREAK] * 700 + SENTENCE[:3])
    copies = many[: 700 * 8].reshape(700, 8, -1)[:, :7]
    assert np.allclose(copies, alone, atol=1e-4)


def test_only_what_is_near_an_anchor_is_computed():
    model = tagger.load_tagger(NER_MODEL)
    tokens = [*SENTENCE, *["и", "долго", "ехал", "по", "старой", "дороге", "через", "лес", "к"], "Оке"]
    whole, around = model.probabilities(tokens), model.probabilities_around(tokens, [1, 16])
    assert np.allclose(around[[1, 16]], whole[[1, 16]], atol=1e-4)
    assert not around[5:13].any()
