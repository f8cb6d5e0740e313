"""Numbers as people really type them. `⟦TYPE value⟧` marks what must be found; all else in the line must stay."""

import pytest

from pipeline.detect.headers import IDENTIFIERS
from pipeline.gate.numbers import doubtful_numbers
from pipeline.language.view import View
from pipeline.vault.store import Vault
from tests.detect.test_identifiers import MARK, lines, marked
from tests.masking import assert_masks, masked, outcome_of

KINDS = {
    "odd separators": """
⟦CARD 4276 - 3800 - 5555 - 1234⟧
скинь на ⟦CARD 5469/3800/7712/0458⟧ или ⟦CARD 2202 – 2061 – 7745 – 0913⟧
⟦CARD 4276.3800.5555.1234⟧ сбер
СНИЛС ⟦SNILS 112 - 233 - 445 95⟧
вот ⟦SNILS 145 – 236 – 748 – 11⟧ и ⟦SNILS 145/236/748 11⟧
ИНН ⟦INN 7104 - 512 - 367⟧, паспорт ⟦PASSPORT 70 - 14 - 512 - 367⟧
Ломтева, ⟦PASSPORT 70 14 - 512367⟧
⟦PHONE 8 - 902 - 417 - 63 - 28⟧, ⟦PHONE +7 (902) - 417 - 63 - 29⟧, ⟦PHONE 902 - 417 - 63 - 30⟧
⟦PHONE +7·964·218·77·05⟧, ⟦PHONE (814-2) 63-90-47⟧, если что ⟦PHONE 9 5 0 6 4 3 1 8 2 7⟧
2019 - 2020 - 2021 - 2022, от 1500 - 3000 до 120 - 150 - 180
""",
    "a cue that follows": """
⟦PASSPORT 45 17 / 309812⟧. Это мой паспорт
⟦PASSPORT 4517-309812⟧, это паспорт жены
⟦SNILS 112 233 445 96⟧ - мой снилс
⟦INN 7104 512 367⟧ (ИНН)
⟦PHONE 41 76 32⟧ это домашний телефон
⟦DOC 7154 210839⟧ — полис
⟦PASSPORT 4509 / 112233⟧ — серия и номер паспорта. 8 мая заберу
512367 - тел. ⟦PHONE 41-76-32⟧
512367 - заказ, 45 000 - карта, 512-368 - паспорт потерян
512367. Мой паспорт ⟦PASSPORT 7014 512368⟧
""",
    "plates": """
госномер ⟦DOC 1234 АВ 77⟧
мотоцикл Урал ⟦DOC 5123 КМ 71⟧, трактор ⟦DOC 19 ХА 4072⟧
автобус ⟦DOC АК 318 66⟧ и такси ⟦DOC ОВ 514 77⟧
с государственным номером ⟦DOC АК 417 72⟧, г/н ⟦DOC 5123ав71⟧
тягач ⟦DOC 5123 AB-7⟧, автомобиль ⟦DOC 512 ABK 02⟧, машина ⟦DOC AA 5123 BK⟧
приедет желтая киа ⟦DOC ОВ 514 77⟧, за ней ⟦DOC АК 5512 42⟧, ⟦DOC 5123 ХА 71⟧ и катер ⟦DOC Р 47-19 КЯ⟧
артикул АВ 512 40, кабель ВВ 120 50 шт, СДАТЬ 1200 НА 15
машина прошла 1200 км 20 мая, автобус на 120 50 не делится
""",
    "cards": """
Ветрова Анна, ⟦CARD 7748 3308 2900 0123⟧
Ухтин Г.П. — ⟦CARD 1748 3308 2915 0123⟧
⟦CARD 0748 3308 2915 0123⟧ Ломтева Вера
Карта ⟦CARD 2200 1234 5678 9012 341⟧
⟦CARD 6390 0238 9012 3456 78⟧, спасибо
⟦CARD 2200-1234-5678-9012-341⟧
карта ⟦CARD 2200 1234 5678 9012⟧ 12/27, на ⟦CARD 2200 1234 5678 9013⟧ 500 руб.
на карту ⟦CARD 2200 1234 5678 9012⟧ 15 мая
по кварталам 1043 1187 1290 1356
""",
    "requisites": """
на ⟦ACCOUNT 40817 417 0 0000 1234567⟧
⟦ACCOUNT 408 17 051 4 6600 0051236⟧ и ⟦ACCOUNT 4230 1972 4660 0005 1236⟧
⟦ACCOUNT 40702 - 810 - 4 - 6600 - 0051236⟧
КБК 18210102010011000110
КПП ⟦KPP 7701AB001⟧, КПП: ⟦KPP 7104АВ002⟧, КПП ⟦KPP 71045A001⟧
ИНН/КПП ⟦INN 7104512367⟧/⟦KPP 7104AB001⟧
ООО «Ольха», ⟦INN 1831045676⟧
счет от АО "Вербена" (⟦INN 1701045671⟧), ИП Сом И.Я. ⟦INN 710451236712⟧
Вербена ООО ⟦INN 1655045671⟧
ООО «Ольха», 1500000000, заказ ООО «Ольха» № 1831045676, ts 1831045676
""",
    "a broker's client": """
Договор на брокерское обслуживание: ⟦DOC ВБ2021ДК48213⟧. Код клиента ⟦DOC 48213⟧.
Договор о брокерском обслуживании № ⟦DOC БО-718264/21⟧ от 12.03.2021
Код клиента: ⟦DOC 4KX92L⟧, торговый код ⟦DOC S0K7T2⟧, код инвестора ⟦DOC 4821⟧
Генеральное соглашение ⟦DOC 51236/21-м⟧, счет депо ⟦ACCOUNT K40051236⟧
Код клиента ⟦DOC 48213⟧. Отчет для ⟦DOC 48213⟧, остаток 48213 руб.
удостоверение ⟦DOC ВСР-2АЦ-I-17408⟧, полис КАСКО-2025
карта № ⟦DOC А-209174⟧, технологическая карта ТК-12/3
паспорт Кыргызской Республики ⟦PASSPORT AC 3817054⟧, Док=ПКО;Ном=0000-000412
брокерское обслуживание стоит 3000, код клиента не указан
счет депо: RU0009029540, по договору US0378331005
""",
    "cases": """
Дело № ⟦DOC 2-1234/2026⟧⏎УИД ⟦DOC 77RS0023-02-2026-001234-56⟧
был суд (⟦DOC А60-48215/2021⟧), дело №⟦DOC А40-9062/22-15-118⟧
№ ⟦DOC 5-412/2024⟧, по делу ⟦DOC 2а-771/25⟧, производство № ⟦DOC 2-2759/3/2024⟧
по уголовному делу № ⟦DOC 12401370008000052⟧, КУСП № ⟦DOC 9417⟧
⟦DOC 18MS0004-01-2023-002761-38⟧, дело № ⟦DOC 305-ЭС21-51236⟧
в реестре: № ⟦DOC 62/47-н/62-2019-1-208⟧, бланк ⟦DOC 62 АБ 1948273⟧
исх. № 12-512/2024, договор поставки № 2-512/2024, страницы 1-15/2024
дело 2024 года, дело № 01-15, в деле 120 листов, дело 12/03/2024
""",
    "user folders": r"""
C:\Users\⟦TG Oksana Dubrovina⟧\Desktop
D:\Пользователи\⟦TG Ломтева Вера Ильинична⟧\Документы
C:\Documents and Settings\⟦TG Глеб Ухтин⟧\Рабочий стол
/Users/⟦TG Vera Lomteva⟧/Downloads и c:/users/⟦TG g.ukhtin⟧/tmp
лежит в C:\Users\⟦TG Vera Lomteva⟧
C:\Users\All Users\Microsoft, C:\Users\Public\Music, GET /users/list
""",
    "times": """
полис ОМС⏎00:00:30.900 --> 00:00:38.000
нажмите один⏎2025-03-11 15:20, принес две⏎02.09.2024
нужна дата рождения⏎3/9/24, 11:05 - да
""",
}


@pytest.mark.parametrize("case", [case for block in KINDS.values() for case in lines(block)])
def test_the_value_is_found_whole_and_the_gate_doubts_nothing_else(case):
    assert marked(case) == case
    assert list(doubtful_numbers(View(MARK.sub("[DOC_1]", case)).text, IDENTIFIERS)) == []


@pytest.mark.parametrize(
    "phone", ["+7 9ОО 555-О1-32", "8 9OO 555 O1 32", "89оо555о132", "8 902 555-ОО-32", "+7 912 ООО-44-18"]
)
@pytest.mark.parametrize("text", ["жду, {} вечером", "| Телефон |\n| --- |\n| {} |"])
def test_a_phone_with_letters_for_zeros_goes_whole(phone, text):
    assert masked(text.format(phone)) == text.format("+7 000 000-00-01")


@pytest.mark.parametrize(
    "text",
    [
        "карта ‹4276 38ОО 5555 1234›",
        "паспорт ‹45О7 3ОО812›",
        "ИНН ‹7104512367› ООО «‹Вербена›»",
        "машина ‹О123ОО777›",
        "спор о 10 000 или о 20 000",
    ],
)
def test_letters_typed_for_zeros_go_with_their_number(text):
    assert_masks(text)


@pytest.mark.parametrize(
    "text",
    [
        "ДОГОВОР № ‹a:41-25›\n\nООО «‹Вектор›» исполнило договор ‹a:41-25›. ‹Тучин Глеб›, паспорт ‹7014 512367›.",
        "Трудовой договор № ‹a:41-25›\n\nДоговор ‹a:41-25› продлён, смена 41-25 отменена.",
        "Договор найма № ‹a:К-412/25›\n\nОплата по ‹a:К-412/25› пришла.",
        "Кредитный договор № ‹a:7731›\n\nПо договору ‹a:7731› внесено 7731 руб.",
    ],
)
def test_a_masked_contract_number_goes_where_it_is_repeated(text):
    assert_masks(text)


def test_a_brokers_report_has_one_contract_the_clients():
    assert_masks(
        "# Отчёт брокера\n\nКлиент: ‹Тучин Глеб Ильич› / ‹4K71Z›\n\nНомер договора: ‹71204-БФ› от 03.02.2021\n\n"
        "Субсчет: ‹3071-55›, по договору 2021 года"
    )
    assert_masks("Номер договора: 71204-БФ от 03.02.2021")


@pytest.mark.parametrize(("client", "number"), [("‹Тучин Глеб Ильич›", "‹7712/21›"), ("ООО «‹Вектор›»", "7712/21")])
def test_the_contract_in_a_form_goes_if_the_client_is_a_person(client, number):
    assert_masks(
        f"| Клиент | {client} |\n| --- | --- |\n| Номер договора | {number} от 03.02.2021 |\n| Валюта | рубль |"
    )


@pytest.mark.parametrize("dummy", ["1000000000", "7700000000", "9999999999", "500000000000"])
def test_a_dummy_number_does_not_spread_over_a_sum(dummy):
    vault = Vault()
    assert masked(f"ИНН {dummy}, ИНН 7104512367", vault=vault) == "ИНН [INN_1], ИНН [INN_2]"
    assert masked(f"Лимит {dummy} руб., артикул 7104512367", vault=vault) == f"Лимит {dummy} руб., артикул [INN_2]"


def test_a_security_code_stays_under_any_header():
    assert_masks("| Бумага | Счет депо |\n| --- | --- |\n| акция | RU0009029540 |\n| пай | ‹K40051236› |")


@pytest.mark.parametrize(
    "name",
    ["doc3.txt", "cv1.txt", "scan-0012.txt", "report_user_date.csv", "user_2024.csv", "login_list.txt", "token_v2.txt"],
)
@pytest.mark.parametrize("preset", ["default", "resume"])
def test_a_file_name_is_not_a_site_or_a_login(name, preset):
    assert outcome_of("текст", name=name, preset=preset).path == [name]
