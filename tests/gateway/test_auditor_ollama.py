"""The protocol, against a real Ollama that the test starts. The model is far too small to judge detection by."""

import os
import re
import shutil
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pytest

from pipeline import AuditorError, mask_text, unmask
from pipeline.auditor import configure, is_ready, ollama

WEIGHTS = os.environ.get("PII_MASK_TEST_MODEL")
MODELFILE = '''FROM {weights}
TEMPLATE """{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
'''

pytestmark = pytest.mark.skipif(
    not (shutil.which("ollama") and WEIGHTS),
    reason="needs ollama, and SmolLM2's folder in PII_MASK_TEST_MODEL: see docs/auditor.md",
)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    home = tmp_path_factory.mktemp("ollama")
    (home / "Modelfile").write_text(MODELFILE.format(weights=Path(WEIGHTS).resolve()))
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "OLLAMA_HOST": "127.0.0.1:0", "OLLAMA_NO_CLOUD": "1"}
    with (home / "log").open("w") as log:
        server = subprocess.Popen(["ollama", "serve"], env=environment, stdout=log, stderr=log)
    try:
        for _ in range(600):
            if listening := re.search(r"Listening on (127\.0\.0\.1:\d+) ", (home / "log").read_text()):
                break
            time.sleep(0.1)
        assert listening, (home / "log").read_text()
        environment["OLLAMA_HOST"] = listening[1]
        subprocess.run(["ollama", "create", "smol"], cwd=home, env=environment, check=True, timeout=300)
        yield listening[1]
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def auditor(address, monkeypatch):
    monkeypatch.setenv("PII_MASK_OLLAMA_URL", address)
    monkeypatch.setenv("PII_MASK_AUDITOR_MODEL", "smol")
    return configure()


def test_a_real_reply_is_understood_and_rewrites_nothing(auditor):
    assert is_ready()
    text = "Анна Ветрова said that the skipper lives behind the old mill."
    result = mask_text(text, audit=True)
    assert "Ветрова" not in result.text
    assert unmask(result.text, result.mapping).text == text


def test_a_missing_model(auditor):
    for ask in (ollama.check_ready, lambda absent: ollama.propose(absent, "text")):
        with pytest.raises(AuditorError, match="ollama pull absent"):
            ask(replace(auditor, model="absent"))


def test_an_overlong_chunk_is_refused_and_not_cut(auditor):
    with pytest.raises(AuditorError, match="too long"):
        ollama.propose(auditor, "щ ж ф " * 5000)


def test_a_reply_that_runs_out_of_tokens(auditor, monkeypatch):
    monkeypatch.setattr(ollama, "_REPLY_TOKENS", 2)
    with pytest.raises(AuditorError, match="cut off"):
        ollama.propose(auditor, "text")
