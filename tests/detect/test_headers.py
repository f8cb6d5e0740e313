import pytest

from pipeline.detect.headers import kind_of

HEADERS = {
    "PHONE": "Телефон клиента; Моб.; Контактный телефон; phoneNumber; НомерТелефона; "
    "Должность, телефон; Контакты / Тел.",
    "EMAIL": "E-mail; Адрес электронной почты; Эл. почта; customer_email_address",
    "INN": "ИНН/КПП; ИНН / КПП; ИННЮЛ; ИНН плательщика; ПлательщикИНН; payer_inn",
    "DOB": "Дата рождения сотрудника; Д.р.; ДатаРождения; birth_date; Год рождения; Дата рожд.",
    "PASSPORT": "Паспорт / Серия; Серия и номер паспорта; Паспортные данные; passportNo",
    "ADDRESS": "Адрес регистрации; Место жительства; Кв.; billing_address; Адрес / Улица",
    "ACCOUNT": "Р/с; Лицевой счёт; № л/с; account_number",
    "DOC": "Полис ОМС; В/у; Гос. номер; № истории болезни; Пароль; VIN",
    "CARD": "Номер карты; card_number",
    "TG": "Логин; userName; Имя пользователя",
    "IP": "IP-адрес; client_ip",
    "PERSON": "Ф.И.О.; ФИО клиента; Фамилия, имя, отчество; Лечащий врач; Ответственный; Кто принял; "
    "full_name; Имя клиента",
    "ROLE": "author; From; Кому; Участники",
    "SURNAME": "Фамилия; lastName; Фамилия ученика",
    "FIRST_NAME": "Имя; first_name; Сотрудник / Имя",
    "PATRONYMIC": "Отчество (при наличии); middleName",
    "ORG": "Место работы; Наименование организации; company_name",
    "PARTY": "Контрагент; Наименование поставщика; Наименование/ФИО должника; customerName",
    "ITEM": "Наименование товара; Товары (работы, услуги); product_name",
    "PLAIN": "Сумма по договору; Имя файла; Дата выдачи паспорта; Должность сотрудника; Номер заказа; Адрес / Город; "
    "Паспорт / Дата выдачи; order_id; Количество пациентов; phone_type; Сумма по карте",
    None: "name; Наименование; Комментарий клиента; ID сотрудника; Адрес сайта; Номер; ",
}


@pytest.mark.parametrize(
    ("header", "kind"), [(h, kind) for kind, listed in HEADERS.items() for h in listed.split("; ")]
)
def test_what_a_header_announces(header, kind):
    assert kind_of(header) == kind


@pytest.mark.parametrize(
    ("parents", "name", "kind"),
    [
        (["patient"], "name", "PERSON"),
        (["order", "product"], "name", "ITEM"),
        (["passport"], "number", "PASSPORT"),
        (["customer"], "number", None),
        (["order", "items", ""], "code", "PLAIN"),
        (["client", "document"], "series", "PASSPORT"),
        (["phones"], "", "PHONE"),
        (["period", "date"], "from", None),
    ],
)
def test_a_neutral_key_takes_its_meaning_from_its_parent(parents, name, kind):
    assert kind_of(name, parents) == kind
