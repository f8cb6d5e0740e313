"""A copy of the installation is changed, as an upgrade would change it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.folders.workspace import Workspace
from pipeline.system import installation
from tests.folders.texts import DOUBT, DOUBTFUL, GLEB, PLAIN

PROJECT = Path(__file__).parents[3]


@pytest.fixture
def installed(tmp_path_factory):
    home = tmp_path_factory.mktemp("installed")
    for package in ("extractors", "pipeline", "presets"):
        shutil.copytree(PROJECT / package, home / package, ignore=shutil.ignore_patterns("__pycache__"))
    return home


def digest_in(home):
    command = [sys.executable, "-c", "from pipeline.system import installation as i; print(i.stamp(), i.digest())"]
    return subprocess.check_output(command, cwd=home, env=os.environ | {"PYTHONPATH": ""}, text=True).split()


def test_the_digest_follows_code_data_and_libraries_and_nothing_else(installed):
    def changes(name, content):
        before = digest_in(installed)
        (path := installed / name).parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            file.write(content)
        stamp, digest = digest_in(installed)
        assert digest == before[1] or stamp != before[0], "the stamp never misses a change"
        return digest != before[1]

    assert digest_in(installed)[1] == installation.digest()
    for name in (
        "pipeline/gate/__init__.py",
        "extractors/limits.py",
        "presets/policies/default.yaml",
        "presets/m/a.onnx",
    ):
        assert changes(name, "\n# more\n")
    assert changes("phonenumbers-99.0.dist-info/METADATA", "Name: phonenumbers\nVersion: 99.0\n")
    assert not changes("rich-99.0.dist-info/METADATA", "Name: rich\nVersion: 99.0\n")
    assert not changes("pipeline/cli/display.py", "\n# more\n")
    assert not changes("presets/policy.py", "")


def test_a_run_with_nothing_to_do_reads_none_of_the_installation(site, monkeypatch):
    site.put("a.txt", GLEB)
    site.run()
    monkeypatch.setattr(installation, "digest", lambda: pytest.fail("the files were read"))
    assert site.run().rebuilt == set()


def upgrade(monkeypatch):
    for name in ("stamp", "digest"):
        monkeypatch.setattr(installation, name, lambda: "another")


def test_an_upgrade_rebuilds_red_and_archives_and_keeps_a_release(site, monkeypatch):
    site.put("doubt.txt", DOUBT)
    site.put("b.txt", PLAIN, site.folder / "archive")
    site.run(site.red, site.folder / "archive")
    site.call("quarantine", "release", "doubt.txt")
    before = site.published()
    upgrade(monkeypatch)
    assert {kind for kind, _ in site.problems()} == {"outdated"}
    assert (site.run().rebuilt, site.published()) == ({"doubt.txt", "b.txt"}, before)
    assert site.run().rebuilt == set()


@pytest.mark.usefixtures("silent_model")
def test_a_release_does_not_cover_a_doubt_that_the_owner_never_saw(site):
    other = DOUBTFUL.replace("5839", "7261")
    site.put("doubt.txt", f"{DOUBT}\nВ журнале значится {other} и всё.\n\n{PLAIN * 9}")
    site.run()
    site.call("quarantine", "allow", other)
    site.call("quarantine", "release", "doubt.txt")
    assert DOUBTFUL in site.published()["doubt.txt.md"]
    site.call("quarantine", "undo", other)
    assert other not in site.published()["doubt.txt.md"]
    with Workspace(site.red) as space:
        assert space.ledger.find("", "doubt.txt").doubts == 1
