import json

from tests.folders.texts import ANNA, CALL, GLEB, ORDER, PLAIN


def test_an_older_file_is_rebuilt_and_the_owner_is_told(site):
    site.put("order.txt", ORDER)
    site.put("other.txt", ANNA)
    site.run()
    assert site.published()["order.txt.md"] == ORDER
    site.put("call.txt", CALL)
    done = site.run()
    assert done.rebuilt == {"call.txt", "order.txt"}
    assert done.rows["order.txt"]["exposed"]
    assert done.err.count("may already have been sent") == 1
    assert "9123456780" not in site.published()["order.txt.md"]
    assert [row["source"] for row in json.loads(site.call("status", "--json").out)["exposed"]] == ["order.txt"]
    assert site.run().err == ""


def test_a_name_learned_later_leaves_the_path_too(site):
    site.put("коворкинг/plan.txt", "в папке коворкинг лежит план\n")
    site.run()
    assert list(site.published()) == ["коворкинг/plan.txt.md"]
    site.put("new.txt", "Акт подписал Глеб Олегович Коворкинг.\n")
    site.run()
    assert "коворкинг" not in str(site.published()).lower()
    assert not (site.green / "коворкинг").exists()


def test_within_one_batch_nothing_is_exposed(site):
    site.put("a.txt", ORDER)
    site.put("z.txt", CALL)
    assert site.run().err == ""
    assert "9123456780" not in site.published()["a.txt.md"]


def test_a_file_of_another_archive_is_rebuilt_with_its_own_flags(site):
    site.put("order.txt", ORDER + GLEB, site.folder / "archive")
    site.run(site.folder / "archive", "--types", "PHONE")
    site.put("call.txt", CALL)
    site.run()
    assert site.published()["order.txt.md"] == f"Заказ № +7 000 000-00-01 отгружен.\n{GLEB}"


def test_a_type_that_the_file_may_show_raises_no_alarm(site):
    site.put("order.txt", ORDER, site.folder / "archive")
    site.run(site.folder / "archive", "--types", "PERSON")
    site.put("call.txt", CALL)
    done = site.run()
    assert (done.rebuilt, done.err) == ({"call.txt"}, "")


def test_a_file_that_cannot_be_rebuilt_stays_out_of_green(site):
    site.put("order.txt", ORDER, site.folder / "archive")
    policy = site.put("own.yaml", "mode: labels", site.folder)
    site.run(site.folder / "archive", "--policy", policy)
    policy.unlink()
    site.put("call.txt", CALL)
    done = site.run()
    assert (done.code, list(site.published())) == (3, ["call.txt.md"])
    assert "run them again" in done.err


def test_the_rest_of_the_archive_is_not_read(site, monkeypatch):
    from pipeline.folders import batch, build

    for number in range(20):
        site.put(f"{number}.txt", PLAIN)
    site.put("order.txt", ORDER)
    site.run()
    read, snapshot = [], build.snapshot
    for module in (batch, build):
        monkeypatch.setattr(module, "snapshot", lambda source: read.append(source.name) or snapshot(source))
    site.run(site.put("call.txt", CALL))
    assert read == ["call.txt", "order.txt"]
