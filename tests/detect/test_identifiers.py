"""One case a line. `⟦TYPE value⟧` marks what must be found; all else in the line must stay."""

import re

import pytest

from pipeline.detect.identifiers import find_announced, find_identifiers
from pipeline.language.view import BARRIER, View

MARK = re.compile(r"⟦([A-Z]+) (.*?)⟧", re.DOTALL)


def lines(block):
    return [line.replace("⏎", "\n") for line in block.strip().splitlines()]


def marked(case, find=find_identifiers):
    """The case's text, marked anew by the detector."""
    text = View(MARK.sub(r"\2", case)).text
    pieces, done = [], 0
    for found in sorted(find(text), key=lambda found: found.start):
        pieces += text[done : found.start], f"⟦{found.type} {text[found.start : found.end]}⟧"
        done = found.end
    return "".join(pieces) + text[done:]


PHONES = """
Звоните: ⟦PHONE +7 (902) 417-63-28⟧, ⟦PHONE 8-902-417-63-29⟧ или ⟦PHONE 89024176330⟧.
⟦PHONE 8 902 417 63 28⟧ 25 лет
Глеб (зав. складом), ⟦PHONE 89024176328⟧
⟦PHONE 8 902 417-63-28⟧ 10:00
⟦PHONE 8 902 417 63 28⟧ ⟦PHONE 8 903 518 74 39⟧
тел. ⟦PHONE +7 902⏎417-63-28⟧
тел.⟦PHONE 2-34-56⟧, факс ⟦PHONE 23-45-67⟧
Регистратура ⟦PHONE 8 (48762) 6-14-09⟧, справочная ⟦PHONE (4872) 36-14-09⟧
приемная ⟦PHONE 417-63-28⟧
⟦PHONE +8 902 417 63 28⟧
⟦PHONE +7 495 417-63-28/29⟧
⟦PHONE +7 (495) 417-63-28⟧ доб. 214
скан_⟦PHONE 79024176328⟧.pdf
Оля⟦PHONE 89024176328⟧
⟦PHONE 902 417 63 28⟧ это сестра
мой номер ⟦PHONE 9024176328⟧
ТЕЛ ⟦PHONE 8.902.417.63.28⟧
Груз примет Олег ⟦PHONE 89024176328⟧, водитель Ломтев П.П. ⟦PHONE 89035187439⟧
Сумма 1500,00 ⟦PHONE 89024176328⟧
входящий ⟦PHONE 79024176328⟧, заявка № 89024176329, артикул 89024176330
Заказ 5521, получатель ⟦PHONE 89024176328⟧
по заказу ⟦PHONE +79024176328⟧
Call ⟦PHONE +44 20 7946 0321⟧ or ⟦PHONE (202) 555-0172⟧, cell ⟦PHONE 202-555-0173⟧
Tel.: ⟦PHONE +49 (0)30 5550 1234⟧
⟦PHONE +375 29 417-63-28⟧, ⟦PHONE +998 90 417 63 28⟧, ⟦PHONE +7 701 417 6328⟧
Тел.: ⟦PHONE 8 (4872) 25-12-34⟧, ⟦PHONE 25-12-35⟧; из-за границы ⟦PHONE 0049 30 55501234⟧
00:12 ⟦PHONE восемь девятьсот два четыреста семнадцать⟧⏎00:15 ⟦PHONE шестьдесят три двадцать восемь⟧
⟦PHONE девятьсот ноль три пятьсот ноль пять двенадцать сорок⟧ это мой
сотовый ⟦PHONE 8 (902) 417-63-2⟧
17,⟦PHONE 79024176328⟧,15,ok
номер ⟦PHONE восемь девятьсот два четыреста семнадцать шестьдесят три двадцать восемь⟧ жду
⟦PHONE плюс семь девятьсот ноль два четыреста семнадцать ноль три две восьмерки⟧ записали
телефон ⟦PHONE двадцать три сорок пять ноль семь⟧
⟦PHONE 8 902 четыреста семнадцать, э, шестьдесят три, двадцать восемь⟧
"""

REQUISITES = """
ИНН ⟦INN 7104512367⟧, КПП ⟦KPP 710401001⟧, ОГРН ⟦OGRN 1027100512364⟧
ИНН/КПП ⟦INN 7104512367⟧/⟦KPP 710401001⟧
ИНН / КПП: ⟦INN 7104512367⟧ / ⟦KPP 710401001⟧, БИК 047003608, ОКПО 51236748
ИНН⟦INN 710451236712⟧
инн у меня ⟦INN 7104 5123 6712⟧
ИНН ⟦INN 71045123671⟧ указан с ошибкой
ИНН ⟦INN 71045123⏎6712⟧
ИНН ⟦INN 71о4512З67⟧
ИНН⏎⏎⟦INN 7104512367⟧
ОГРНИП ⟦OGRN 318715400051236⟧
СНИЛС ⟦SNILS 145-236-748 11⟧, страховой номер ⟦SNILS 145 236 748 11⟧
без подписи ⟦SNILS 145-236-748-11⟧
р/с ⟦ACCOUNT 40702810466000051236⟧ в банке, к/с ⟦ACCOUNT 30101810300000000608⟧
счет ⟦ACCOUNT 40817 810 4 6600 0051236⟧
лицевой счет № ⟦ACCOUNT 5123674⟧ за март
ЕЛС ⟦ACCOUNT 70АБ512367⟧
на карту ⟦CARD 2200 1512 3674 8890⟧ до пятницы
⟦CARD 4111111111111111⟧
списание с ⟦CARD 4276 66** **** 5123⟧
IBAN ⟦IBAN DE89 3704 0044 0532 0130 00⟧ BIC COBADEFFXXX
pay to ⟦IBAN GB82WEST12345698765432⟧ today
VAT ID: ⟦VAT DE512367489⟧, supplier ⟦VAT NL512367489B01⟧
УИД ⟦UID 5c1e7a90-3b2d-11ee-8f41-7d20c6a9e1b3-4⟧
по договору ⟦UID 5c1e7a90-3b2d-11ee⟧- просрочка
значение ⟦DOC 5123674881235⟧ ничем не объяснено
"""

DOCUMENTS = """
паспорт ⟦PASSPORT 7014 512367⟧, выдан 12.03.2015, код подразделения ⟦PASSPORT 710-004⟧
паспорт серия ⟦PASSPORT 70 14 № 512367⟧
ПАСПОРТ ГРАЖДАНИНА РФ СЕРИИ ⟦PASSPORT 7014 НОМЕР 512367⟧
паспорт ⟦PASSPORT 9014512367⟧
паспорт новый: ⟦PASSPORT 70 14, 512 367⟧
род. ⟦DOB 14.III.1987⟧, Date and place of birth: ⟦DOB 2-Nov-1971⟧
Паспорт: серия ⟦PASSPORT 7014⟧, выдан в Туле, номер паспорта ⟦PASSPORT 512367⟧
Назовите паспорт.⏎⏎[00:01:12] Клиент: да, конечно, ⟦PASSPORT 7014512367⟧
паспорт ⟦PASSPORT семьдесят четырнадцать пятьсот двенадцать триста шестьдесят семь⟧
паспорт гражданина Узбекистана ⟦PASSPORT FA 5123674⟧
Passport No. ⟦PASSPORT C01X00T47⟧
Паспорт: серия ___⟦PASSPORT 7014___ № ___512367⟧___
ФИО   Сумма⏎Сом Ия      ⟦PASSPORT 7014 512367⟧
загранпаспорт ⟦DOC 75 1236748⟧
полис ОМС ⟦DOC 7154 2108 3900 0412⟧
полис ОСАГО ⟦DOC ХХХ 0512367489⟧ до мая
полис ДМС № ⟦DOC 0412-ДМС/51236⟧
в/у ⟦DOC 71 22 512367⟧, водительское удостоверение ⟦DOC 71 АВ 512367⟧
свидетельство о рождении ⟦DOC IV-БО № 512367⟧
предъявлено ⟦DOC II-МЮ 512367⟧
военный билет ⟦DOC АН 5123674⟧
трудовая книжка ⟦DOC ТК-IV № 5123674⟧
история болезни № ⟦DOC 4127/24⟧
листок нетрудоспособности ⟦DOC 910512367489⟧
кредитный договор № ⟦DOC КД-2031/00512⟧ от 12.03.2031
трудовой договор № ⟦DOC 41-ТД⟧ от 1 марта
договор № ⟦DOC 625/0051-2367489⟧
участок ⟦DOC 71:30:0512367:48⟧
автомобиль ⟦DOC К512МН71⟧, прицеп ⟦DOC АВ 5123 71⟧, такси ⟦DOC к 512 мн 771⟧
VIN ⟦DOC XTA219010K0512367⟧
взыскание по ⟦DOC 51236/31/71001-ИП⟧
SSN ⟦DOC 512-36-7489⟧
пароль: ⟦DOC Vesna2031!⟧ и password=⟦DOC hunter⟧
кодовое слово ⟦DOC ромашка⟧, код из смс ⟦DOC 5123⟧
"""

CONTACTS = """
пишите на ⟦EMAIL v.lomteva+hr@mail.example.org⟧.
⟦EMAIL вера@почта.рф⟧ и <⟦EMAIL V_Lomteva@Example.ORG⟧>
⟦EMAIL lomteva @ example.ru⟧, ⟦EMAIL lomteva(at)example(dot)org⟧
почта ⟦EMAIL вера точка ломтева собака мейл точка ру⟧ спасибо
тг ⟦TG @vera_lom⟧, ⟦TG t.me/vera_lom⟧
логин: ⟦TG vlomteva⟧, скайп ⟦TG live:vera.lom⟧, ник «⟦TG Ромашка⟧»
from_id ⟦TG user512367489⟧
user=⟦TG vlomteva⟧ action=login
Failed password for ⟦TG vlomteva⟧ from ⟦IP 203.0.113.57⟧ port 51236
C:\\Users\\⟦TG vlomteva⟧\\Desktop
профиль ⟦URL https://vk.com/id5123674⟧, код ⟦URL github.com/vlomteva⟧.
встреча (⟦URL https://us02web.zoom.us/j/5123674890?pwd=abc⟧)
⟦URL https://shop.example.org/reset?token=5f1c⟧ и ⟦URL vlomteva.github.io⟧
Портфолио: ⟦URL lomteva.ru⟧
узел ⟦IP 10.12.4.7⟧:8080, ⟦IP 2001:db8::8a2e:370:7334⟧, ⟦IP 192.168.1.4⟧
"""

BIRTHS = """
Дата рождения: ⟦DOB 14.03.1987⟧, принят 01.02.2020
⟦DOB 14.03.1987⟧ г.р., ⟦DOB 1991⟧ года рождения
родилась ⟦DOB 4 мая 1987⟧ года в Туле
родился в Туле в ⟦DOB 1987⟧ году
д.р. ⟦DOB 14/03/87⟧
ДАТА И МЕСТО РОЖДЕНИЯ ⟦DOB «14» МАРТА 1987⟧
дата рождения ⟦DOB четырнадцатое марта тысяча девятьсот восемьдесят седьмого⟧ года
Ломтева Вера Ильинична, ⟦DOB 14.03.1987⟧, бухгалтер
ФИО   Дата рожд.   Принят⏎Сом Ия   ⟦DOB 14.03.1987⟧   01.02.2020⏎Ухтин Глеб   ⟦DOB 02.11.1971⟧   03.04.2021
born on ⟦DOB March 14, 1987⟧; DOB: ⟦DOB 1987-03-14⟧
"""

HARMLESS = """
Итого 1 250 000,00 руб., НДС 208 333,33, оборот 89 161 234 567 руб., остаток 98765432.15
выручка 7104512367 рублей, прирост +1 200 000 000
12.03.2031 14:05:33, 2031-03-12T14:05:33.123456789Z, 00:12:45,120 --> 00:12:47,900
в 2019-2020 годах и 2021 2022 2023
версия 8.3.22.1709, сборка 10.0.19045.3803, version 10.12.40.7, пункт 4.2.1.3
заказ № 5123674890, заказы 512367489 и 512367490, накладная 00000051236
счет № 512367 от 12.03.2031, счет-фактура № 5123674/12
артикул 7707083893, штрихкод 4601234567893, 4601234567893
вх. № 01-15/51236, исх. № 512-36-74
договор поставки № 5123674/31, договор № 12/2031
БИК 047003608, ОКВЭД 62.01.11, ОКТМО 70701000001, КБК 18210102010011000110, ОКУД 0710001
ГОСТ 12345-2019, Федеральный закон № 152-ФЗ, ТУ 5123-001-51236748-2015
commit 5c1e7a9512367489b2d11ee8f417d20c6a9e1b3a, ORD-2031-005123674, RA512367489RU
ts=1767225600 и 1767225600123, request_id=5c1e7a90-3b2d-41ee-8f41-7d20c6a9e1b3
https://example.org/about, https://docs.python.org/3/library/re.html, www.example.ru
телефон стоит 45 000, телефон за 39990 руб.
lodash@4.17.21, @media, маска 255.255.255.0, 127.0.0.1, std::vector
раз два три четыре пять, двести сорок пять тысяч триста двадцать рублей
в 100 км 20 минут пути
Пользователи Facebook сменили пароль вчера
фирма основана 14.03.1987, приказы и др. 12.03.2031
Серийный номер указан на шильдике: 7014 512367, аннотация @Autowired
доля 0,512367489012, извещено под 0366200035631000512, звонков 125000
координаты 54.193122, 37.617348
"""


@pytest.mark.parametrize(
    "case", [case for block in (PHONES, REQUISITES, DOCUMENTS, CONTACTS, BIRTHS) for case in lines(block)]
)
def test_the_value_is_found_and_its_cue_stays(case):
    assert marked(case) == case


@pytest.mark.parametrize("case", lines(HARMLESS))
def test_harmless_numbers_stay(case):
    assert marked(case) == case


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("79024176328", ["+7 (902) 417-63-28", "89024176328", "тел. 902 417 63 28"]),
        ("79024176328", ["восемь девятьсот два четыреста семнадцать шестьдесят три двадцать восемь"]),
        ("7014512367", ["паспорт 7014 512367", "серия 70 14 номер 512367"]),
        ("vera_lom", ["@Vera_Lom", "https://t.me/vera_lom", "ник vera_lom"]),
        ("04051987", ["родилась 4 мая 1987", "04.05.1987 г.р.", "DOB 1987-05-04"]),
        ("k512mh71", ["К512МН71", "K 512 MH 71"]),
    ],
)
def test_spellings_of_one_value_share_a_key(key, spellings):
    assert [found.key for text in spellings for found in find_identifiers(text)] == [key] * len(spellings)


def test_a_cue_does_not_reach_across_a_barrier():
    assert find_identifiers(f"паспорт{BARRIER}512367{BARRIER}родился{BARRIER}14.03.1987") == []
    assert [found.type for found in find_identifiers(f"заказ{BARRIER}89024176328")] == ["PHONE"]


ANNOUNCED = """
PHONE ⟦PHONE 2-34-56⟧
PHONE ⟦PHONE 89024176328⟧, ⟦PHONE 417-63-29⟧ (мама)
PHONE нет
PHONE -
INN Итого
INN ⟦INN 274062111⟧
INN ⟦INN 7104512367⟧/⟦KPP 710401001⟧
PASSPORT ⟦PASSPORT 7014⟧
PASSPORT ⟦PASSPORT 70 14 № 512367⟧, выдан 12.03.2015
DOC ⟦DOC КД-31/512⟧
DOC ⟦DOC К512МН71⟧
DOB ⟦DOB 14.03.1987⟧
DOB ⟦DOB 4 мая 1987⟧
DOB не указана
TG ⟦TG vlomteva⟧
EMAIL ⟦EMAIL vera@example⟧
EMAIL n/a
"""


@pytest.mark.parametrize("line", lines(ANNOUNCED))
def test_a_cell_is_read_as_its_header_says(line):
    kind, case = line.split(" ", 1)
    assert marked(case, lambda text: find_announced(kind, text)) == case
