import random

import pytest

from tests.extractors import samples
from tests.extractors.test_contract import damage, damage_inside

EACH = 12


@pytest.mark.parametrize("extension", [*samples.BUILDERS, "png"])
def test_damaged_files_end_published_or_quarantined_with_a_cause(site, extension):
    chance = random.Random(extension)
    data = samples.build_scan("PNG") if extension == "png" else samples.BUILDERS[extension]()
    count = 3 if extension == "png" else EACH
    for number in range(count):
        harm = damage_inside if data.startswith(b"PK") and number % 2 else damage
        site.put(f"{number}.{extension}", harm(data, chance))
    done = site.run()
    assert (done.code in (0, 3), done.err, len(done.rows)) == (True, "", count)
    for row in done.lines:
        assert (row["status"] == "green") == (row["reason"] is None)
        assert not {"internal_error", "crash", "timeout"} & set(row["causes"])
    assert set(site.published()) == {row["output"] for row in done.lines if row["status"] != "quarantined"}
