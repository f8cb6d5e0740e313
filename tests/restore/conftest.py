import pytest

from pipeline.detect.finding import Entity
from pipeline.vault.store import Vault

PEOPLE = [
    Entity("PERSON", "ветрова|анна|", "Анна Ветрова", roles="FS", gender="f"),
    Entity("PERSON", "рябинин|олег|", "Олег Рябинин", roles="FS", gender="m"),
    Entity("PERSON", "|дарья|", "Дарья", roles="F", gender="f"),
]
OTHERS = {
    "ORG": ['Торговый дом "Луч; и Ко"', "=1+2", "Север | Юг", "Д'Арт & <Ко>"],
    "PHONE": ["+7 900 555-01-43"],
    "EMAIL": ["vetrova@example.org"],
    "INN": ["0274062111"],
    "ADDRESS": ["ул. Ольховая, д. 6\nкв. 41"],
}


@pytest.fixture
def vault():
    vault = Vault()
    vault.store(enumerate(PEOPLE, 1))
    for type, values in OTHERS.items():
        vault.store((n, Entity(type, value, value)) for n, value in enumerate(values, 1))
    yield vault
    vault.close()
