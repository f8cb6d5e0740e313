import pytest

from tests.masking import assert_masks, masked, outcome_of

CASES = [
    "Договор с ООО «‹a:Вектор›» подписан. В ‹a:Векторе› ждут, вектор развития задан.",
    'Поставщик: ООО "‹ТД "Лютик-Плюс"›", перевозчик АО ‹Севертракт›.',
    "Общество с ограниченной ответственностью «‹Зелёная миля›» и «‹Лютик›» (ЗАО).",
    "Оплата от ‹СЕВЕРТРАКТ› ООО прошла.",
    "мы из ооо ‹северный ветер› звоним по счёту",
    "The goods came from ‹Krentz Logistik› GmbH last week.",
    "ИП ‹Тучин Р. А.› (‹tuchin@example.org›), ООО «‹Тучин и партнёры›»",
    "Сайт компании «‹Уралвектор›»: ‹uralvektor-group.example›.",
    "‹УРАЛВЕКТОР› · ОГРН ‹1026600000008›",
    "Фильтры заказали в ‹Промзипдетали›, а крепёж у ‹ТехноСтройСнаб›. Доставка в Верхнюю Пышму.",
    "Груз повезёт ТК ‹Обь-Транзит›, счёт выставит ооо ‹кедрпромсервис›.",
    "Я из компании ‹Тихий берег›, мы ставим контроллеры Siemens.",
    "Счёт от ООО ‹Окно-Мастер›, зачёт с ‹Кедрснаб› АО, склад — Ненецкий АО.",
    "‹a:Green Harbour Shipping› Ltd hired me. I left ‹a:Green Harbour› in May.",
    "Работал в ЗАО <<‹Монтаж-4›>>, потом на хлебозаводе «‹Утренние зори›».",
    "На встрече был ‹Глеб Тучин› (‹Кедр Плаза›) и ‹Анна Чижова› (Нижний Новгород).",
    "Ответ направлен в Министерство финансов и ФНС России по ст. 72 ТК РФ.",
    "Отдел продаж работает в Microsoft Excel, Jira и 1С.",
]


@pytest.mark.parametrize("marked", CASES)
def test_the_name_goes_and_the_legal_form_stays(marked):
    assert_masks(marked)


def test_accounting_keeps_brands_and_masks_counterparties():
    table = (
        "| Контрагент | Товар | Сумма |\n|---|---|---|\n"
        "| ‹Лютик› | Бумага Снегурочка А4 | 1200 |\n| ООО «‹Вектор›» | Принтер Samsung Xpress | 9900 |\n"
    )
    assert_masks(table, preset="accounting")


@pytest.mark.parametrize("header", ["Контр-т", "Орг-ция", "С кем"])
def test_a_column_of_parties_is_known_by_a_contracted_header_or_by_its_legal_forms(header):
    rows = "| ‹Лютик› | 10 |\n| ООО ‹Вектор› | 20 |\n" + ("| ‹Кедр› ЗАО | 30 |\n" if header == "С кем" else "")
    assert_masks(f"| {header} | Сумма |\n|---|---|\n{rows}", preset="accounting")


def test_a_resume_masks_workplaces_named_in_its_prose():
    assert_masks('Хочу работать в "‹Астра и Мята›".\n\nI was a buyer at ‹Cold Creek Traders›.', preset="resume")


def test_a_label_says_that_quotes_hold_a_party():
    assert_masks("Грузополучатель: ателье «‹Игла›»\n\nТовар: нитки «Гамма»\n", preset="accounting")


@pytest.mark.parametrize(
    "job",
    [
        "2019 — 2024, ‹Зелёная Миля›, ведущий аналитик",
        "Март 2019 — настоящее время\n\n‹Pixelgrove›\n\nСтарший дизайнер",
        "‹Зелёная Миля› | Казань | 03.2019–05.2024",
        "2019 — 2024, ‹Зелёная Миля›\nКазань, ‹zm-group.example›",
        "Ведущий аналитик в ‹Pixelgrove› (2019–2024)",
    ],
)
def test_a_resume_masks_employers_with_no_legal_form(job):
    assert_masks(f"## Опыт работы\n\n{job}\n\nВела отчёты в Power BI.\n\n## Навыки\n\nSQL, Python\n", preset="resume")


def test_a_dictionary_matches_in_every_case(tmp_path):
    listed = tmp_path / "clients.txt"
    listed.write_text("ООО «Тихая гавань»\n", "utf-8")
    text = "Счёт ‹a:Тихой гавани› выставлен, ‹a:Тихая Гавань› оплатит."
    assert_masks(text, org_dict=listed, ner=False)
    assert "Тихой гавани" in masked("Счёт Тихой гавани выставлен.", ner=False)


def test_places_are_masked_on_request():
    assert_masks("Груз идёт из ‹Тулы› в ‹Казань›.", types=["LOC"])


@pytest.mark.parametrize(
    ("text", "preset"),
    [
        ("Аня: привет\nОлег: привет\nАня: как дела\nОлег: хорошо\nАня: пока\n", "transcript"),
        ("# Опыт\n\n2019 — 2021, Лютик\n\n2021 — 2024, Вектор\n\n# Навыки\n\nSQL\n", "resume"),
        (
            "Счёт на оплату\n\n| Товар | Кол-во | Цена | Сумма |\n|---|---|---|---|\n| Стол | 1 | 5 | 5 |\n",
            "accounting",
        ),
        ("УТВЕРЖДАЮ\n\nНастоящий акт составлен по реестру. Заказчик претензий не имеет.\n", "official"),
        ("Привет! Завтра буду позже.\n", "default"),
    ],
)
def test_auto_picks_a_preset_and_says_which(text, preset):
    assert outcome_of(text).preset == preset


def test_a_noun_may_say_what_kind_of_firm_it_is_before_the_quotes():
    assert_masks("Заказ ушёл в салон красоты «‹Иней›», а в магазине торт «Прага» кончился.")


def test_a_scan_writes_a_legal_form_with_zeros():
    assert_masks("В 2019 году перешёл в 000 «‹Вектор›» и получил 5 000 «подъёмных».")


def test_a_listed_firm_goes_even_if_its_name_is_a_word_of_forms():
    assert_masks("Счёт выставил ‹Результат›, результат сверки приложен.", keys={"known_organisations": ["Результат"]})
