"""No command writes into GREEN or over an original."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.cli import main
from tests.conftest import COMMAND, files_in

NOTE = "Отчёт сдала Анна Сергеевна Ветрова, тел. +7 900 555-01-43.\n"
WRITERS = [
    "unmask answer.md --red {red} -o {}",
    "unmask answer.md --mapping key.json -o {}",
    "mask note.txt --mapping {}",
    "mask note.txt -o {}",
    "vault export {} --red {red}",
    "vault backup {} --red {red}",
    "report --html {} --red {red}",
]


@pytest.fixture
def desk(site, tmp_path_factory, monkeypatch):
    """A folder far from RED, GREEN and an archive, none of which has a default name."""
    site.red = site.red.rename(site.folder / "private")
    site.green = site.folder / "out" / "public"
    site.flags = ["--red", str(site.red), "--green", str(site.green)]
    site.put("Кадры/a.txt", NOTE)
    site.put("empty.json", "{}")
    site.put("old/b.txt", NOTE, site.folder)
    assert (site.run().code, site.run(site.folder / "old").code) == (0, 0)
    monkeypatch.chdir(tmp_path_factory.mktemp("desk"))
    Path("note.txt").write_text(NOTE)
    Path("answer.md").write_text("[PERSON_1]")
    Path("shortcut").symlink_to(site.green)
    Path("link.txt").symlink_to(site.red / "Кадры/a.txt")
    assert main(["mask", "note.txt", "--mapping", "key.json"]) == 0
    return site


def documents(site):
    return {name: data for name, data in files_in(site.folder).items() if "/.pii-mask/" not in name}


def run(command, path, site):
    return main([word.format(path, red=site.red) for word in command.split()])


@pytest.mark.parametrize("command", WRITERS)
def test_no_command_writes_into_green_or_over_an_original(command, desk, capsys):
    before = documents(desk)
    in_green = [desk.green / "x.json", desk.green / "Кадры/a.txt.md", "shortcut/x.json"]
    originals = [desk.red / "Кадры/a.txt", desk.red / "empty.json", desk.folder / "old/b.txt", "link.txt"]
    for path in (*in_green, *originals, desk.red / ".pii-mask/ledger.sqlite"):
        capsys.readouterr()
        assert run(command, path, desk) == 2, path
        assert ("GREEN" in capsys.readouterr().err) == (path in in_green)
    assert documents(desk) == before
    assert desk.run().rebuilt == set()
    assert run(command, "elsewhere.json", desk) == 0


def test_a_mapping_is_not_put_beside_a_copy_in_green(desk):
    before = documents(desk)
    assert main(["mask", str(desk.green / "Кадры/a.txt.md"), "-o", "again.md"]) == 2
    assert documents(desk) == before


def test_green_is_known_after_red_has_moved_and_lost_its_ledger(desk):
    desk.red = desk.red.rename(Path("safe").absolute())
    (desk.red / ".pii-mask" / "ledger.sqlite").unlink()
    assert run(WRITERS[0], desk.green / "x.md", desk) == 2


def test_writing_to_a_hard_link_leaves_the_original(desk):
    os.link(desk.red / "Кадры/a.txt", "twin.html")
    assert run("report --html {} --red {red}", "twin.html", desk) == 0
    assert (desk.red / "Кадры/a.txt").read_text() == NOTE


def test_red_may_take_a_new_answer_and_a_mapping_that_is_continued(desk):
    assert run(WRITERS[0], desk.red / "answer.md", desk) == 0
    for _ in range(2):
        assert main(["mask", str(desk.red / "Кадры/a.txt")]) == 0


@pytest.mark.parametrize("command", ["chat привет --red {}", "run --red {} --green new"])
def test_no_red_is_started_in_green(command, desk):
    assert run(command, desk.green / "inner", desk) == 2
    assert not (desk.green / "inner").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells the file behind a stream")
@pytest.mark.parametrize("command", ["unmask answer.md --mapping key.json", "chat Анна", "vault find Ветрова --red {}"])
def test_standard_output_may_not_be_sent_into_green(command, desk):
    with (desk.green / "x.md").open("wb") as file:
        words = [word.format(desk.red) for word in command.split()]
        done = subprocess.run([*COMMAND, *words], stdout=file, stderr=subprocess.PIPE, timeout=120)
    assert (done.returncode, b"GREEN" in done.stderr, (desk.green / "x.md").read_bytes()) == (2, True, b"")


def test_the_default_green_takes_no_real_value_even_before_the_first_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("green").mkdir()
    Path("note.txt").write_text(NOTE)
    assert main(["mask", "note.txt", "--mapping", "green/key.json"]) == 2
    assert main(["mask", "note.txt", "-o", "green/note.md"]) == 0
    assert main(["unmask", "green/note.md", "--mapping", "note.mapping.json", "-o", "green/back.md"]) == 2
    assert os.listdir("green") == ["note.md"]
