import io
import random
import zipfile

import pytest

from tests.extractors import samples

EACH = 12


def damage(data, chance):
    at, length = chance.randrange(len(data)), chance.randrange(1, 200)
    match chance.randrange(5):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + data[at + length :]
        case 2:
            return data[:at] + chance.randbytes(length) + data[at + length :]
        case 3:
            return data[:at] + data[at : at + length] * 20 + data[at:]
    return data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :]


def damage_a_part(data, chance):
    """The archive stays sound, so that the damage reaches the reader behind it."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(buffer, "w") as target:
        victim = chance.choice(source.namelist())
        for name in source.namelist():
            target.writestr(name, damage(source.read(name), chance) if name == victim else source.read(name))
    return buffer.getvalue()


@pytest.mark.parametrize("extension", [*samples.BUILDERS, "png"])
def test_damaged_files_end_published_or_quarantined_with_a_cause(site, extension):
    chance = random.Random(extension)
    data = samples.build_scan("PNG") if extension == "png" else samples.BUILDERS[extension]()
    count = 3 if extension == "png" else EACH
    for number in range(count):
        harm = damage_a_part if data.startswith(b"PK") and number % 2 else damage
        site.put(f"{number}.{extension}", harm(data, chance))
    done = site.run()
    assert (done.code in (0, 3), done.err, len(done.rows)) == (True, "", count)
    for row in done.lines:
        assert (row["status"] == "green") == (row["reason"] is None)
        assert not {"internal_error", "crash", "timeout"} & set(row["causes"])
    assert set(site.published()) == {row["output"] for row in done.lines if row["status"] != "quarantined"}
