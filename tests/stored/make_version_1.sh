#!/bin/sh
# Made version-1.zip. Run it in an empty folder, with a checkout of commit 066550c on PYTHONPATH. Everyone is invented.
mask() { python -P -m pipeline "$@"; }
mkdir -m 700 red
echo 'Отчёт сдала Анна Сергеевна Ветлицкая, тел. +7 912 345-67-81.' > red/a.txt
echo 'Акт подписал Глеб Олегович Тарханов, паспорт 45 17 309812.' > red/b.txt
echo 'Отчёт сдала Анна Сергеевна Куренкова.' > red/c.txt
echo 'Работы по капелле идут.' > red/d.txt
echo 'Акт подписал Игорь Ильич Бельцов.' > red/e.txt
echo 'Акт подписала Зоя Петровна Лапшина.' > red/gone.txt
printf 'Склад работает по обычному графику.\n\nНа листке значится a1b2-58ab-583920174650-1 и всё.\n\nОстальное без изменений.\n' > red/doubt.txt
printf '%%PDF-1.7\nnothing follows' > red/broken.pdf
echo 'always_hide: [Небосвод]' > red/policy.yaml
mask run
mask quarantine hide капелла
mask quarantine allow Игорь Ильич Бельцов
mask vault merge PERSON_1 PERSON_3
mask quarantine release doubt.txt
rm red/gone.txt
mask vault forget Зоя Петровна Лапшина
mask report --all --json > report.json
cat red/a.txt red/b.txt | mask mask - --mapping key.json > masked.md
python -m zipfile -c version-1.zip red green report.json key.json masked.md
