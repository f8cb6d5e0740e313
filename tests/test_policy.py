import pytest

from pipeline.language.phrases import Phrases
from pipeline.settings import make_settings
from presets.policy import PRESETS, TYPES, PolicyError, preset
from tests.masking import assert_masks, outcome_of

TEXT = "Глеб Сорока, карта 4111 1111 1111 1111, тел. +7 900 555-01-27"


@pytest.fixture
def policy(tmp_path):
    def write(text, encoding="utf-8"):
        (path := tmp_path / "policy.yaml").write_text(text, encoding)
        return path

    return write


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_explains_itself_and_rules_on_every_type(name):
    assert preset(name).description
    assert set(preset(name).types) == set(TYPES)


def test_an_allowed_type_stays(policy):
    assert_masks("‹Глеб Сорока›, тел. +7 900 555-01-27", policy=policy("types: {phone: Allow}"))


def test_a_blocked_type_refuses_the_file_and_names_no_value(policy):
    outcome = outcome_of(TEXT, policy=policy("types:\n  CARD: block\n"))
    assert (outcome.status, outcome.content, outcome.reason) == ("quarantined", None, "the policy blocks CARD")


def test_types_flag_hides_only_those():
    assert_masks("Глеб Сорока, карта ‹4111 1111 1111 1111›, тел. +7 900 555-01-27", types=["card"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_the_lists_match_in_every_case_form(policy, encoding):
    lists = "always_hide:\n  - Полярная сова\nnever_hide:\n  - Лев Толстой\n  - 8 800 555-01-00\n"
    text = "О ‹Полярной сове› пишет Лев Толстой, сказал ‹Глеб Сорока›. Справки: 8 800 555-01-00."
    assert_masks(text, policy=policy(lists, encoding))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("mode: labels\ncolour: red", "line 2: unknown key"),
        ("alwais_hide: [a]", "did you mean 'always_hide'"),
        ("types:\n  CARD: mask\n  PASPORT: mask", "line 3: unknown type .did you mean 'PASSPORT'"),
        ("types: {CARD: hide}", "types.CARD"),
        ("CARD: block", "under 'types:'"),
        ("types: [CARD]", "types"),
        ("mode: fancy", "mode"),
        ("always_hide: {a: b}", "always_hide"),
        ("max_withheld_percent: 200", "max_withheld_percent"),
        ("version: 2", "version"),
        ("types:\n  CARD: block\n PHONE: allow", "line 3"),
        ("just words", "key: value"),
    ],
)
def test_a_wrong_policy_is_named(policy, text, named):
    with pytest.raises(PolicyError, match=named):
        make_settings(policy=policy(text))


@pytest.mark.parametrize(
    ("text", "again", "first"),
    [
        ("always_hide: [Сова]\nmode: labels\nalways_hide: [Филин]", 3, 1),
        ("always_hide: [Сова]\nAlways_Hide:", 2, 1),
        ("types:\n  CARD: block\n  card: allow", 3, 2),
        ("modes: {INN: remove, INN: labels}", 1, 1),
    ],
)
def test_a_key_that_stands_twice_is_an_error(policy, text, again, first):
    with pytest.raises(PolicyError, match=f"line {again}: this key already stands at line {first}"):
        make_settings(policy=policy(text))


@pytest.mark.parametrize("name", ["Шумских Олег", "Shumskikh"])
@pytest.mark.parametrize(
    "text",
    [
        *("N: водитель", "types: {N: mask}", "modes: {N: N}", "types: {CARD: N}", "mode: N", "version: N", "ner: [N]"),
        *("always_hide: [{N: a}]", "max_withheld_percent: N", "N: a\nN: b", "mode: *N", "[N]: a", "N: N: N", "- N"),
    ],
)
def test_a_policy_error_never_quotes_the_policy(policy, text, name):
    with pytest.raises(PolicyError) as caught:
        make_settings(policy=policy(text.replace("N", name)))
    assert name[:5].lower() not in str(caught.value).lower()


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"mode": "labels", "Шумских": "водитель"}, "key 2: unknown key"),
        ({"types": {"Шумских": "mask"}}, "key 1 of 'types': unknown type"),
        ({"types": {"CARD": "block", "card": "allow"}}, "given twice"),
        ({7: "mask"}, "key 1: unknown key"),
    ],
)
def test_a_policy_given_in_python_is_not_quoted_either(given, said):
    with pytest.raises(PolicyError, match=said) as caught:
        make_settings(policy=given)
    assert "шумских" not in str(caught.value).lower()


def test_the_fingerprint_follows_the_policy(policy):
    assert make_settings().fingerprint == make_settings().fingerprint
    assert make_settings().fingerprint != make_settings(policy=policy("never_hide: [Тула]")).fingerprint


def test_a_long_list_matches_as_a_short_one_does():
    listed = ["Северный ветер", "Ветер", "Цех 12", "12"]
    text = "У Северного ветра, в цехе-12 и в цехе 120 полветра; ветеран, северный ветер, 12"
    padding = [f"слово{'а' * length}б" for length in range(60)]
    found = list(Phrases(listed).find(text))
    assert [text[start:end] for start, end, _ in found] == ["цехе-12", "северный ветер", "12"]
    assert list(Phrases(listed + padding).find(text)) == found
