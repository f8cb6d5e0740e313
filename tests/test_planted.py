"""Seeded texts with planted values: none survives, all come back, and masking twice changes nothing."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.labels import PLACEHOLDER
from pipeline.restore import restore_text
from pipeline.vault.store import Vault
from tests.masking import masked

SURNAMES = ["Бортников", "Валиахметов", "Тучин", "Жмыхалов", "Цыренов", "Лебёдкин", "Ухтомцев", "Юсупбаев"]
MEN = ["Глеб", "Рустам", "Тимофей", "Эдуард", "Фёдор"], ["Ильич", "Маратович", "Андреевич"]
WOMEN = ["Ксения", "Лейсан", "Ульяна", "Зинаида", "Алёна"], ["Олеговна", "Ильинична", "Ринатовна"]
FILLERS = ["Срок сдачи прежний.", "Сумма 48 500 руб.", "Замечаний нет!", "См. раздел 4.", "**Итог** подведём позже."]


def digits(count):
    return st.integers(10 ** (count - 1), 10**count - 1).map(str)


@st.composite
def people(draw):
    woman = draw(st.booleans())
    first, patronymic = (draw(st.sampled_from(names)) for names in (WOMEN if woman else MEN))
    surname = draw(st.sampled_from(SURNAMES)) + "а" * woman
    shapes = ["{s} {f} {p}", "{f} {p} {s}", "{f} {s}", "{s} {f[0]}. {p[0]}.", "{f[0]}.{p[0]}. {s}"]
    name = draw(st.sampled_from(shapes)).format(s=surname, f=first, p=patronymic)
    return draw(st.sampled_from([name, name, name.upper()]))


def shaped(shapes, count):
    return st.builds(lambda shape, number: shape.format(*number), st.sampled_from(shapes), digits(count))


def planted(frames, values):
    return st.tuples(st.sampled_from(frames), values)


PHONES = ["+7 9{}{} {}{}{}-{}{}-{}{}", "8 (9{}{}) {}{}{} {}{} {}{}", "+79{}{}{}{}{}{}{}{}{}"]
PERSON = planted(["Докладывает {}, вопросов нет.", "Ответственный: {}", "- {} (склад)"], people())
OTHERS = st.one_of(
    planted(["Звоните: {}.", "Связь по тел. {}, после обеда."], shaped(PHONES, 9)),
    planted(
        ["Пишите на {}.", "Копия ушла ({})."], st.from_regex(r"[a-t]{4,8}\.[a-z]{4,8}@firma\.example", fullmatch=True)
    ),
    planted(["ИНН {}, без НДС.", "(ИНН: {})"], digits(10) | digits(12)),
    planted(["ОГРН {}."], digits(13)),
    planted(["СНИЛС {}."], shaped(["{}{}{}-{}{}{}-{}{}{} {}{}"], 11)),
    planted(["Паспорт {}, проверен."], shaped(["{}{}{}{} {}{}{}{}{}{}", "{}{} {}{} {}{}{}{}{}{}"], 10)),
    planted(["Карта {}."], shaped(["4{}{}{} {}{}{}{} {}{}{}{} {}{}{}{}"], 15)),
    planted(["Телеграм {}."], st.from_regex(r"@[a-z]{4,7}_[a-z]{4,6}", fullmatch=True)),
    planted(["УИД договора {}."], st.uuids(version=4).map(str)),
    planted(["Платит ООО «{}»."], st.sampled_from(["Севертракт", "Лютик-Плюс", "Тихая гавань"])),
)


@st.composite
def documents(draw):
    """One person, so that restoring has one right spelling, among other values."""
    values = [draw(PERSON), *draw(st.lists(OTHERS, max_size=4, unique_by=lambda each: re.sub(r"\W", "", each[1])[-7:]))]
    sentences = [frame.format(value) for frame, value in values] + draw(st.lists(st.sampled_from(FILLERS), max_size=3))
    joint = draw(st.sampled_from(["\n", "\n\n"]))
    frames = " ".join([*(frame for frame, _ in values), *FILLERS])
    return joint.join(draw(st.permutations(sentences))), [value for _, value in values], frames


def telling_pieces(value):
    for run in re.findall(r"[^\W_]{4,}", value.lower()):
        yield from (run[at : at + 4] for at in range(len(run) - 3))


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(documents())
def test_planted_values_go_come_back_and_stay_masked(document):
    text, values, frames = document
    vault = Vault()
    output = masked(text, vault=vault)

    visible = PLACEHOLDER.sub(" ", output).lower()
    assert not [
        piece for value in values for piece in telling_pieces(value) if piece in visible and piece not in frames.lower()
    ]
    assert restore_text(output, vault, inflect=False).text == text
    assert masked(output, vault=vault) == output
