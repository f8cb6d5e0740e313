import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from pipeline.cli import main
from pipeline.folders import batch
from tests.conftest import COMMAND
from tests.folders.texts import ANNA, BROKEN_PDF, DOUBT, GLEB, MARKED


def on_a_terminal(site, *args, typed=""):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    output = b""
    os.write(ours, typed.encode())
    with subprocess.Popen([*COMMAND, *args, *site.flags], stdin=theirs, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                output += chunk
    os.close(ours)
    return output.decode()


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_and_version_load_nothing_heavy(flag):
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], flag], capture_output=True, text=True)
    assert (done.returncode, "pii-mask" in done.stdout) == (0, True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "pipeline.cli" in imported
    assert not imported & {"numpy", "rich", "pymorphy3", "watchdog", "pipeline.steps"}


@pytest.mark.parametrize(
    ("args", "hint"),
    [
        (["run", "--jobs", "0"], "from 1"),
        (["run", "--timeout", "nan"], "give a number"),
        (["run", "--preset", "nothing"], "unknown preset"),
        (["run", "--types", "PERSONS"], "unknown type"),
        (["run", "--policy", "absent.yaml"], "check its path"),
        (["run", "absent"], "does not exist"),
        (["watch", "--settle", "-1"], "give a number"),
        (["watch", "--preset", "nothing"], "unknown preset"),
        (["status"], "nothing has been run"),
        (["report", "--since", "yesterday"], "such as"),
        (["report", "--all", "--run", "1"], "not both"),
        (["vault", "erase"], "choose from"),
    ],
)
def test_wrong_usage_is_exit_2_with_a_way_out(site, args, hint):
    done = site.call(*args)
    assert (done.code, done.out, hint in done.err) == (2, "", True)


def test_no_command_shows_the_help(capsys):
    assert main([]) == 2
    assert "watch" in capsys.readouterr().err


def test_an_unexpected_error_gives_only_its_class(site, monkeypatch):
    monkeypatch.setattr(batch, "run_batch", lambda *_: int("Ветлицкая"))
    done = site.run()
    assert (done.code, "(ValueError)" in done.err, "Ветлицкая" in done.err) == (1, True, False)


def test_the_owners_commands_remember_green_and_take_flags_before_the_action(site, capsys):
    site.flags[-1] = str(site.folder / "elsewhere")
    site.put("a.txt", ANNA)
    site.run()
    assert main(["verify", "--red", str(site.red)]) == 0
    assert main(["vault", "--red", str(site.red), "--json", "stats"]) == 0
    assert '"PERSON": 1' in capsys.readouterr().out


def test_without_a_terminal_lines_are_plain_and_name_no_file(site):
    site.put("letter.txt", ANNA)
    site.put("scan.pdf", BROKEN_PDF)
    assert site.call("run").out.splitlines()[:4] == [
        "file 1: green (default)",
        "file 2: quarantined: the file is damaged or incomplete",
        "files: 1 green, 0 partial, 1 quarantined; 0 of these unchanged",
        "hidden: PERSON 1, PHONE 1",
    ]


def test_a_terminal_gets_progress_and_a_table_and_names_stay_text(site):
    name = "[bold]:smile:\x1b]0;x\x07.txt"
    site.put(name, DOUBT.replace("значится", "[red]значится"))
    site.put("a.txt", ANNA)
    run = on_a_terminal(site, "run", "--fast")
    assert all(word in run for word in ("Reading", "%", "quarantined", "PERSON", "a.txt -> a.txt.md"))
    shown = on_a_terminal(site, "quarantine", "show", name)
    assert "[red]значится" in shown.replace("\\", "")
    assert MARKED.removeprefix("a1b2-") in shown
    for output in (run, shown, on_a_terminal(site, "quarantine", "list")):
        assert "[bold]:smile:\\x1b]0;x" in output
        assert "\x1b]0;x" not in output


def test_a_terminal_is_shown_whom_it_erases_or_merges_and_is_asked(site):
    site.put("a.txt", ANNA + GLEB)
    site.run()
    before = site.published()
    for command in (["forget", "PERSON_2"], ["merge", "PERSON_1", "PERSON_2"]):
        shown = on_a_terminal(site, "vault", *command, typed="\n")
        assert all(words in shown for words in ("Тарханов", "nothing was changed"))
    assert (site.published(), "Тарханов" in site.unmask("[PERSON_2]")) == (before, True)
    assert "Erased: [PERSON_2]" in on_a_terminal(site, "vault", "forget", "PERSON_2", typed="да\n")
    assert "Erased: [PERSON_1]" in on_a_terminal(site, "vault", "forget", "PERSON_1", "--yes")


def test_quarantine_and_vault_alone_list_and_count(site):
    site.put("a.pdf", BROKEN_PDF)
    site.run()
    assert site.call("quarantine") == site.call("quarantine", "list")
    assert site.call("vault") == site.call("vault", "stats")


def test_a_locale_without_utf8_gives_the_same_result(site):
    site.put("Кадры/Анна Ветлицкая.txt", ANNA)
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert site.spawn("run", "--json", env=plain).rows["Кадры/Анна Ветлицкая.txt"]["output"] == "Кадры/PERSON_1.txt.md"


def test_a_closed_pipe_is_no_traceback(site):
    site.put("a.txt", ANNA)
    site.run()
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "run", "--json", *site.flags], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")
