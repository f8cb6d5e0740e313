"""The first tab, in Chromium."""

import base64
import io
import re
from pathlib import Path

import openpyxl
import pytest

from pipeline.server.display import CHARACTERS_SHOWN
from pipeline.server.guard import MAX_UPLOAD_MB
from tests.folders.texts import ANNA, BROKEN_PDF, DOUBT, DOUBTFUL, GLEB, PINNED
from tests.mocks import Response

expect = pytest.importorskip("playwright.sync_api").expect

MASKED = "Отчёт сдала [PERSON_1], тел. +7 000 000-00-01.\n"
MARKUP = '</textarea></div><img src=x onerror="window.ran=1"><a hx-get="/">&amp; {{ 7*7 }}</a>'


@pytest.fixture
def page(visit, server):
    return visit(server)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def mask(page, text):
    page.fill("#text", text)
    press(page, "Скрыть данные")
    page.wait_for_selector("#original > *")


def restore(page, answer):
    page.fill("#answer", answer)
    press(page, "Вернуть имена")


def drop(page, name, content):
    """`content` is bytes, or a size."""
    transfer = page.evaluate_handle(
        """([name, content]) => {
            const transfer = new DataTransfer();
            const bytes = content.length ? [...atob(content)].map(c => c.charCodeAt(0)) : content;
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [name, content if isinstance(content, int) else base64.b64encode(content).decode()],
    )
    page.dispatch_event("#source", "drop", {"dataTransfer": transfer})


def copied(page, button):
    page.click(button)
    expect(page.locator(button)).to_have_text("Скопировано ✓")
    return page.evaluate("navigator.clipboard.readText()")


def test_paste_copy_and_restore_side_by_side(page):
    mask(page, ANNA)
    expect(page.locator("#original-text mark")).to_have_text(["Анна Сергеевна Ветлицкая", "+7 912 345-67-81"])
    assert copied(page, "#masked [data-copy]") == MASKED
    restore(page, "Напишите [PERSON_1], а не [PERSON_7].")
    assert copied(page, "#restored [data-copy]") == "Напишите Анне Сергеевне Ветлицкой, а не [неизвестное значение]."
    expect(page.locator("#restored .warning")).to_contain_text("Неизвестных меток: 1")
    left, middle, right = (page.locator(each).bounding_box() for each in ("#original-text", "#masked-text", "#answer"))
    assert left["x"] < middle["x"] < right["x"]
    assert left["y"] == middle["y"] == right["y"]
    assert "built-in" not in page.content()
    assert "Ветлицк" not in page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")


def test_a_dropped_workbook_is_drawn_as_a_table_and_continues_the_labels(page):
    book = openpyxl.Workbook()
    for row in (["ФИО", "Сумма"], ["Тарханов Глеб Олегович", 1200], ["Ветлицкая Анна Сергеевна", 900]):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    mask(page, ANNA)
    drop(page, "ведомость.xlsx", saved.getvalue())
    expect(page.locator("#masked-text td")).to_have_text(["[PERSON_2]", "1200", "[PERSON_1]", "900"])
    expect(page.locator("#original-text td mark").first).to_have_text("Тарханов Глеб Олегович")
    assert "| [PERSON_2] | 1200 |" in copied(page, "#masked [data-copy]")


def test_a_file_that_fails_leaves_nothing_to_copy(page):
    mask(page, ANNA)
    drop(page, "скан.pdf", BROKEN_PDF)
    expect(page.locator("#masked")).to_contain_text("Файл повреждён")
    assert not page.locator("#masked [data-copy]").count()
    drop(page, "огромный.txt", MAX_UPLOAD_MB * 2**20 + 1)
    expect(page.locator("#notice")).to_contain_text(f"{MAX_UPLOAD_MB} МБ")
    press(page, "Скрыть данные")
    expect(page.locator("#masked-text")).to_have_text(MASKED)


def test_a_long_text_is_copied_whole(page):
    filler = "Поставка идёт по графику. ".ljust(1000) + "\n\n"
    text = filler * (CHARACTERS_SHOWN // 1000) + ANNA
    page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": text.encode("cp1251")})
    assert copied(page, "#masked [data-copy]") == text.replace(ANNA, MASKED)
    expect(page.locator("#masked")).to_contain_text("Показано только начало")


@pytest.mark.parametrize(("button", "result"), [("Скрыть", r"\[[A-Z]+_1\]"), ("Это не личное", re.escape(DOUBTFUL))])
@pytest.mark.parametrize(
    ("text", "stand_in"), [(DOUBT, "[фрагмент скрыт]"), (PINNED, "[UID_1]")], ids=["held", "masked"]
)
def test_a_doubt_is_settled_with_one_click(page, button, result, text, stand_in):
    mask(page, text)
    expect(page.locator("#original-text mark.doubt")).to_have_count(1)
    expect(page.locator("#masked-text")).to_contain_text(stand_in)
    press(page, button)
    expect(page.locator("#masked-text")).to_contain_text(re.compile(result))
    expect(page.locator(".withheld")).to_have_count(0)


def test_a_missed_word_is_selected_and_hidden(page):
    mask(page, "незабудка")
    page.dblclick("#original-text div", position={"x": 20, "y": 10})
    press(page, "Скрыть выделенное")
    expect(page.locator("#masked-text")).to_have_text(re.compile(r"^\s*\[[A-Z]+_1\]\s*$"))


def test_the_key_is_saved_and_opened_in_another_tab(page, visit, server):
    mask(page, ANNA)
    with page.expect_download() as download:
        press(page, "Сохранить ключ")
    key = Path(download.value.path()).read_bytes()
    other = visit(server)
    other.set_input_files("#mapping-file", {"name": "a.json", "mimeType": "application/json", "buffer": key})
    expect(other.locator("#answer")).to_be_focused()
    restore(other, MASKED)
    expect(other.locator("#restored-text")).to_have_text(ANNA)

    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Начать заново")
    mask(page, GLEB)
    expect(page.locator("#masked-text")).to_have_text("Акт подписал [PERSON_1].")


def test_a_question_goes_to_the_model_masked_or_not_at_all(page, claude):
    mask(page, ANNA)
    page.fill("#question", "Годится ли карта 4111 1111 1111 1111?")
    press(page, "Спросить")
    expect(page.locator("#notice")).to_contain_text("Номер карты")
    assert not claude.requests
    page.fill("#question", "Что сказать Глебу Тарханову?")
    press(page, "Спросить")
    expect(page.locator("#restored-text")).to_have_text(f"Что сказать Глебу Тарханову? {ANNA}")
    sent = f"Что сказать [PERSON_2]?\n\n{MASKED}"
    assert claude.requests[0].body["messages"] == [{"role": "user", "content": sent}]
    expect(page.locator("#answer")).to_have_value(sent)
    restore(page, "[PERSON_2]")
    expect(page.locator("#restored-text")).to_have_text("Глеб Тарханов")


def test_a_failed_audit_takes_the_masked_text_away(page, ollama):
    ollama.script = [Response({}, 500)]
    mask(page, GLEB)
    page.click("#options summary")
    page.check("[name=audit]")
    expect(page.locator("#notice")).to_contain_text("Локальная модель не смогла проверить текст")
    assert not page.locator("#masked-text").count()
    expect(page.locator("#text")).to_have_value(GLEB)


def test_markup_stays_text_everywhere(page, claude):
    drop(page, f"{MARKUP}.txt".replace("/", ""), f"Заметка.\n\n{MARKUP}\n\n| a |\n|---|\n| {MARKUP} |\n".encode())
    for box in ("#original-text", "#masked-text", "#masked-text td"):
        expect(page.locator(box)).to_contain_text(MARKUP)
    expect(page.locator("#original .filename")).to_contain_text("<img src=x")
    claude.script = [claude.says(MARKUP)]
    page.fill("#question", MARKUP)
    press(page, "Спросить")
    expect(page.locator("#restored-text")).to_have_text(MARKUP)
    expect(page.locator("#answer")).to_have_value(MARKUP)
    assert not page.locator("main :is(img, a)").count()
    assert page.evaluate("window.ran") is None


def test_english_and_russian_on_a_narrow_screen(visit, server):
    page = visit(server, locale="en-GB", width=360)
    press(page, "Mask")
    expect(page.locator("#notice")).to_contain_text("Paste a text or choose a file first")
    page.get_by_role("link", name="Русский").click()
    press(page, "Пример")
    expect(page.locator("#masked [data-copy]")).to_have_text("Копировать")
    assert "Колокольников" not in page.text_content("#masked")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
