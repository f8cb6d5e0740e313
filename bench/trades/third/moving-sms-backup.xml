<?xml version="1.0" encoding="UTF-8"?>
<backup app="⟪SMS Backup⟫" version="⟪10.20.002⟫" count="9">
  <sms address="⟦PHONE:+79615550184⟧" contact_name="⟦PERSON:Вано⟧ Грузчик" type="1" readable_date="⟪12 июл. 2025⟫ 07:48" body="Шеф я на месте, ⟦PERSON:Толян⟧ опаздывает. Подъезд какой?"/>
  <sms address="⟦PHONE:+79615550184⟧" contact_name="⟦PERSON:Вано⟧ Грузчик" type="2" readable_date="12 июл. 2025 07:50" body="⟦ADDRESS:Стачки 188/3⟧, второй, кв 61. Хозяйка ⟦PERSON:Сусанна Арутюновна⟧. Там пианино ⟪Petrof⟫, ⟪берите ремни⟫"/>
  <sms address="⟦PHONE:89085557462⟧" contact_name="⟦PERSON:Чалхушьян С.А.⟧ переезд" type="1" readable_date="12 июл. 2025 11:15" body="⟦PERSON:Руслан⟧, ваши ребята поцарапали холодильник ⟪Liebherr⟫. Зять считает, что это минус ⟪5000 р⟫. Наберите ему, ⟦PERSON:Кирилл⟧ ⟦PHONE:8 928 555 30 95⟧"/>
  <sms address="⟦PHONE:+79515556620⟧" contact_name="⟦PERSON:Наталья Перепел⟧" type="1" readable_date="12 июл. 2025 12:02" body="Добрый день! Офисный переезд ООО ⟦ORG:Донской аудит⟧ подтверждаем, ⟪24 рабочих места⟫ и сейф. Счет на ⟦EMAIL:office@donaudit.example⟧, ИНН ⟦INN:6164130578⟧"/>
  <sms address="⟦PHONE:+79515556620⟧" contact_name="⟦PERSON:Наталья Перепел⟧" type="2" readable_date="12 июл. 2025 12:20" body="Для пропуска: ⟦PERSON:Беридзе Иване⟧, ⟦PERSON:Шаповалов Анатолий⟧, ⟦PERSON:Этунди Нкози Самуэль⟧. Машина ⟪Isuzu Elf⟫ ⟦DOC:С852РК761⟧"/>
  <sms address="Bank" contact_name="(Unknown)" type="1" readable_date="12 июл. 2025 14:41" body="Перевод ⟪17 500р⟫ от ⟦PERSON:Сусанна Арутюновна Ч.⟧ Баланс: 64 208.11р"/>
  <sms address="⟦PHONE:+79185559907⟧" contact_name="⟦PERSON:Маринка⟧" type="1" readable_date="12 июл. 2025 17:33" body="⟦PERSON:русик⟧ забери ⟦PERSON:егорку⟧ от мамы и купи ⟪Нурофен⟫"/>
  <sms address="⟦PHONE:+79185559907⟧" contact_name="⟦PERSON:Маринка⟧" type="2" readable_date="12 июл. 2025 17:40" body="ок, буду к семи"/>
</backup>
