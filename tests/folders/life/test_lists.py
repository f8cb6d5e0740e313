"""RED remembers --names and --org-dict."""

import pytest

from tests.folders.texts import CHAPEL

pytestmark = pytest.mark.usefixtures("silent_model")


@pytest.fixture(params=["names", "org-dict"])
def listed(site, request):
    """A RED that was run with a list. Neither name is found without one."""
    site.flag, site.name, site.other = request.param, "Небосвод", "Горизонт"
    site.text = f"Ушла в {site.name}.\nУшла в {site.other}.\n{CHAPEL}"
    site.put("a.txt", site.text)
    site.run()
    assert site.published() == {"a.txt.md": site.text}
    site.list = site.put("list.txt", site.name, site.folder)
    site.run(f"--{site.flag}", site.list)
    return site


def shown(site):
    return {name for name in (site.name, site.other) if name in str(site.published())}


@pytest.mark.parametrize("lost", [None, "ledger.sqlite", "vault.sqlite", "memory.json"])
def test_a_list_applies_until_it_is_dropped(listed, lost):
    if lost:
        listed.state(lost).unlink()
    listed.put("b.txt", listed.text)
    listed.put("c.txt", listed.text, listed.folder / "archive")
    listed.run()
    listed.run(listed.folder / "archive")
    assert (len(listed.published()), shown(listed)) == (3, {listed.other})
    assert "may show more" in listed.run(f"--no-{listed.flag}").err
    assert set(listed.published().values()) == {listed.text}
    assert listed.run().err == ""


def test_a_second_list_joins_the_first_and_an_edit_applies(listed):
    listed.run(f"--{listed.flag}", listed.put("more.txt", listed.other, listed.folder))
    assert shown(listed) == set()
    assert len(listed.call("status", "--json").lines[0]["lists"]) == 2
    listed.list.write_text(listed.other, "utf-8")
    listed.run()
    assert shown(listed) == {listed.name}


def test_a_renamed_list_is_an_error_that_says_why_and_changes_nothing(listed):
    before, renamed = listed.published(), listed.list.rename(listed.folder / "renamed.txt")
    for command in (["quarantine", "hide", "капелла"], ["quarantine", "retry", "a.txt"], ["run"]):
        done = listed.call(*command)
        assert (done.code, f"run --{listed.flag} FILE" in done.err, listed.published()) == (2, True, before)
    assert "no corrections" in listed.call("quarantine", "corrections").out
    assert listed.run(f"--{listed.flag}", renamed).code == 0
    assert listed.call("quarantine", "hide", "капелла").code == 0


def test_a_mistyped_list_is_not_remembered(listed):
    assert listed.run(f"--{listed.flag}", listed.folder / "absent.txt").code == 2
    assert (listed.run().code, shown(listed)) == (0, {listed.other})


def test_a_renamed_policy_stops_a_correction_too(site):
    site.put("a.txt", CHAPEL)
    site.run("--policy", policy := site.put("own.yaml", "mode: labels", site.folder))
    policy.unlink()
    done = site.call("quarantine", "hide", "капелла")
    assert (done.code, "cannot read the policy" in done.err, site.published()) == (2, True, {"a.txt.md": CHAPEL})
