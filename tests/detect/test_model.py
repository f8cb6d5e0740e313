"""What the trained model adds, what it overrules, and what happens without it."""

import json
import shutil
from pathlib import Path

import pytest

from bench.marked import load_samples
from extractors import read_text
from pipeline import PolicyError, mask_text, unmask
from pipeline.detect.detection import detect
from pipeline.detect.jury import THRESHOLDS
from pipeline.labels import LABEL
from pipeline.model import folder
from pipeline.model.inputs import WINDOW, windows
from pipeline.vault.store import Vault
from presets.policy import CAUTIONS, preset
from tests.masking import assert_masks_exactly, masked, outcome_of

NAMES = [
    "‹Мешков Семён Ильич›, паспорт ‹45 17 309812›",
    "‹Суров Т. К.› подписал акт.",
    "‹Волков Пётр Андреевич›, водитель\n‹Носов А. Б.› принял груз.",
    "Вчера заблокирована карта ‹Гринберга›",
    "Синдром ‹Петровой› подтвердился",
    "Метод ‹Вайнштейна› нам не подошёл, позвоните ему.",
    "Взыскать долг с ‹Кравца И.Л.› В иске отказать",
    "Истец: ‹Тучин Г. П.› С решением согласен.",
    "гражданин Российской Федерации ‹Ветров Олег Ильич›",
    "Принял: ‹Б ольшаков Р оман П етрович›",
    "Сдала: ‹К узнецова А нна›",
]
FIRMS = [
    "Отгрузка для ‹Стройдвора› ушла, а «‹Полесский хлебозавод›» ждёт",
    "работала в ‹уралпродснабе› логистом",
    "счёт от ‹камаметиза› оплатили вчера",
]
NOBODY = [
    "Вознаграждение Брокера удерживается согласно пункту 4 настоящих Правил.",
    "Приказ Минспорта опубликован в сети Интернет.",
    "Детям включили мультфильм «Винни Пух».",
    "Акт направлен в Госжилинспекцию, копия передана Рострудинспекции.",
    "Навыки: Английский B2, ДипИФР, Диадок, Эвотор.",
    "РасчСчет=\nНазначениеПлатежа=Оплата по счёту",
    'Товар = Справочники.Номенклатура.НайтиПоНаименованию("Стол");',
    "Сигнал чистит фильтр Винера, сроки показывает диаграмма Ганта.",
    "<ЗначенияРеквизитов> заполняется при выгрузке.",
    "Куплены облигации RU000A0ANYK4.",
    "| Класс | Зак. предст. | Сумма |\n|---|---|---|\n| 5А | мать | 900 |\n",
]


@pytest.mark.parametrize("marked", NAMES + FIRMS + NOBODY)
def test_what_is_personal_goes_and_the_rest_stays(marked):
    assert_masks_exactly(marked)


@pytest.mark.parametrize("marked", FIRMS)
def test_a_firm_with_no_legal_form_is_a_firm(marked):
    assert {label["type"] for label in LABEL.finditer(masked(marked.replace("‹", "").replace("›", "")))} == {"ORG"}


@pytest.mark.parametrize("fast", [False, True])
def test_slang_holds_nothing_back(fast):
    assert outcome_of("Я писал плагины для модов.", fast=fast).status == "green"


def test_a_doubted_word_that_names_the_documents_firm_is_that_firm():
    text = "Директору ООО «Ясень»\n\nНасосы пришли без паспортов. Ясень ссылается на перевозчика, но это не так."
    assert masked(text).count("[ORG_1]") == 2


def test_a_code_is_masked_whole():
    assert "ab" not in masked("На листке значится a1b2-58ab-583920174650-1 и всё.")


def test_a_dated_name_of_a_file_stays():
    assert list(outcome_of("Сроки сдвинулись.", name="2026-10-08 Планёрка.md").path) == ["2026-10-08 Планёрка.md"]


@pytest.mark.parametrize(
    ("known", "name", "text", "word"),
    [
        ("Отчёт сдала Ветрова Анна Игоревна.", "чат.md", "я с ветровой ещё договорился", "ветров"),
        ("Договор с ООО «Ольха» подписан.", "Ольха.md", "Ольха платит с задержкой", "ольх"),
    ],
)
def test_what_one_file_names_another_does_not_show(known, name, text, word):
    vault = Vault()
    masked(known, vault=vault)
    outcome = outcome_of(text, name=name, vault=vault)
    assert outcome.status == "green"
    assert word not in f"{outcome.path} {outcome.content.decode()}".lower()


def test_fast_leaves_the_model_out():
    assert "уралпродснабе" in masked("работала в уралпродснабе логистом", fast=True)


def test_the_model_overrules_no_list_checksum_or_structure():
    text = "Детям включили мультфильм «Винни Пух»."
    assert "Винни" not in masked(text, keys={"always_hide": ["Винни Пух"]})
    assert "Пух" not in masked(text, keys={"known_people": ["Пух Винни"]})
    assert_masks_exactly("Стол письменный ‹112-233-445 95› дуб")
    assert_masks_exactly("| ФИО | Цена |\n|---|---|\n| ‹Винни Пух› | 900 |\n")


def test_the_model_adds_nothing_that_the_policy_lets_stay():
    text = "работала в уралпродснабе логистом, тел. +7 900 555-01-27"
    assert masked(text, types=["PERSON", "DOC"]) == text
    assert "уралпродснабе" in masked(text, keys={"never_hide": ["Уралпродснаб"]})


def test_more_caution_masks_more():
    text = "\n\n".join(each.text for each in load_samples(Path(__file__).parents[2] / "training/calibration")[:5])
    labels = [len(LABEL.findall(masked(text, keys={"caution": caution}))) for caution in CAUTIONS]
    assert tuple(THRESHOLDS) == CAUTIONS
    assert labels == sorted(labels) and labels[0] < labels[-1]


def test_a_long_column_is_judged_by_the_votes_on_a_sample():
    firms = [f"{start}{end}" for start in ("Урал", "Волга", "Кама", "Сиб", "Дон") for end in ("снаб", "торг", "метиз")]
    rows = "".join(f"{firms[n % 15]}{'абвгдежзиклмнопрстуф'[n // 15]}ол;{n * 100};оплачен\n" for n in range(300))
    output = masked(f"У кого брали;Сумма;Счёт\n{rows}", name="закупки.csv")
    assert len(LABEL.findall(output)) == 300 and output.count("оплачен") == 300


def test_goods_that_are_repeated_down_a_long_table_stay():
    goods = ("Лампа", "Стол", "Полка", "Кресло")
    rows = "".join(f"{n};Тучин Глеб Ильич;Самара;{goods[n % 7 % 4]};{n * 7}\n" for n in range(500))
    assert "ORG" not in masked(f"№;ФИО;Город;Товар;Цена\n{rows}", name="list.csv")


def test_a_remark_far_down_a_long_table_is_read():
    rows = [f"{n};Заказ {n} отгружен со склада" for n in range(1000)]
    rows[701] = "701;раньше работала в уралпродснабе логистом"
    assert "уралпродснаб" not in masked("\n".join(["№;Примечание", *rows]), name="list.csv")


@pytest.mark.parametrize("count", [0, 1, WINDOW, WINDOW + 1, 1000, 12_345])
def test_the_windows_judge_each_token_once(count):
    found = list(windows(count))
    assert [at for each in found for at in range(each.first, each.last)] == list(range(count))
    assert all(each.start <= each.first and each.last <= each.end <= each.start + WINDOW for each in found)


@pytest.fixture
def own(tmp_path):
    return shutil.copytree(folder.SHIPPED.path, tmp_path / "own")


def reweigh(own, change):
    weights = json.loads((own / folder.WEIGHTS).read_text())
    (own / folder.WEIGHTS).write_text(json.dumps(weights | change(weights)))


def test_a_doubt_is_masked_alone_restores_as_written_and_does_not_spread(own):
    # With these weights the model doubts whatever it notices, and is sure of nothing.
    reweigh(
        own,
        lambda weights: {"chance": 0.01, "echo": 0, "rules": dict.fromkeys(weights["rules"], -20) | {"ORG model": 0}},
    )
    text = "работала в Уралпродснабе логистом"
    detection = detect(read_text(text), preset("default"), model=folder.own_model(own))
    assert [each.rule for found in detection.findings.values() for each in found] == ["doubt"]
    assert not any(entity.terms for entity in detection.entities.values())
    result = mask_text(text, ner_model=own)
    assert "Уралпродснаб" not in result.text and unmask(result.text, result.mapping).text == text


def test_a_users_own_model_is_used_and_changing_it_rebuilds(site, own):
    site.put("a.txt", "работала в уралпродснабе логистом")
    assert site.run("--ner-model", own).rows["a.txt"]["counts"] == {"ORG": 1}
    reweigh(own, lambda weights: {"rules": dict.fromkeys(weights["rules"], -50)})
    assert site.run("--ner-model", own).rows["a.txt"]["counts"] == {}


@pytest.mark.parametrize("name", [folder.NETWORK, folder.VOCABULARY, folder.WEIGHTS])
def test_a_failing_model_holds_the_file(site, own, name):
    (own / name).write_bytes((own / name).read_bytes()[:40])
    site.put("a.txt", "Поставка идёт по графику.")
    done = site.run("--ner-model", own)
    assert (done.code, done.rows["a.txt"]["causes"], site.published()) == (3, ["model"], {})
    assert site.run("--ner-model", own, "--fast").code == 0


def test_a_missing_model_holds_the_text(monkeypatch, tmp_path):
    monkeypatch.setattr("pipeline.settings.SHIPPED", folder.ModelFolder(tmp_path))
    result = mask_text("Поставка идёт по графику.")
    assert (result.status, result.holds[0].code) == ("quarantined", "model")


@pytest.mark.parametrize(
    ("description", "complaint"),
    [
        (None, "it has no model.json"),
        ("{", "cannot be read"),
        ('{"version": 2, "classes": ["", "PERSON"]}', "format 1"),
        ('{"version": 1, "classes": ["", "PET"]}', "its classes"),
    ],
)
def test_a_folder_that_is_no_model_is_refused_before_any_work(own, description, complaint):
    (own / folder.DESCRIPTION).unlink()
    if description:
        (own / folder.DESCRIPTION).write_text(description)
    with pytest.raises(PolicyError, match=complaint):
        mask_text("Поставка идёт по графику.", ner_model=own)


def test_the_model_fits_the_package():
    assert sum(file.stat().st_size for file in folder.SHIPPED.path.iterdir()) <= 40_000_000
