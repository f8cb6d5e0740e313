"""One real `pii-mask serve` for most tests, with mocks for Ollama and Claude, and one Chromium."""

import shutil

import pytest

from tests.mocks import Anthropic, Ollama
from tests.server.running import running


@pytest.fixture(scope="package")
def shared(tmp_path_factory, silent_folder):
    with Ollama() as ollama, Anthropic() as claude:
        folder, environment = tmp_path_factory.mktemp("server"), ollama.environment | claude.environment
        with running(folder, environment, "--model", "claude", "--ner-model", str(silent_folder.path)) as server:
            yield server, ollama, claude


@pytest.fixture
def server(shared):
    server, ollama, claude = shared
    for kept in (ollama.finds, ollama.script, ollama.requests, claude.script, claude.requests):
        kept.clear()
    server.decisions()
    return server


@pytest.fixture
def ollama(shared, server):
    return shared[1]


@pytest.fixture
def claude(shared, server):
    return shared[2]


@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on PATH (apt install chromium)")
    playwright = pytest.importorskip("playwright.sync_api")
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=[*offline, "--no-proxy-server"])
        playwright.expect.set_options(timeout=60_000)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a server's page. A script error, a refused inline style or a request to another host fails the test."""
    contexts, faults = [], []

    def visit(server, address="/", locale="ru-RU", width=1366):
        context = browser.new_context(locale=locale, viewport={"width": width, "height": 768})
        contexts.append(context)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.on("request", lambda request: request.url.startswith(f"{server.url}/") or faults.append(request.url))
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.goto(server.url + address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
