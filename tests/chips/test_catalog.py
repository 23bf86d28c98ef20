import pytest

from glasscore import GlasscoreError
from glasscore.chips import all_chips, find_chip
from glasscore.findings import Status


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("Ascend910B1", "Ascend910B1"),
        ("ASCEND910b4-1", "Ascend910B4-1"),
        ("910b3", "Ascend910B3"),
        ("ascend910", "Ascend910A"),
        ("ascend910b", "Ascend910B1"),
        ("ascend910_93", "Ascend910_9391"),
        ("ascend310p", "Ascend310P3"),
        ("ascend310b", "Ascend310B1"),
    ],
)
def test_spellings(spelling, name):
    assert find_chip(spelling).name == name


@pytest.mark.parametrize(
    ("name", "cubes", "vectors", "mhz", "ub", "l2"),
    [
        ("Ascend310B4", 1, 1, 500, 253952, 4194304),
        ("Ascend310P3", 8, 8, 1060, 262144, 16777216),
        ("Ascend910A", 32, 32, 1000, 262144, 33554432),
        ("Ascend910B2", 24, 48, 1800, 196608, 201326592),
        ("Ascend910B4", 20, 40, 1650, 196608, 100663296),
        ("Ascend910_9362", 20, 40, 1500, 196608, 176160768),
    ],
)
def test_figures_are_the_published_ones(name, cubes, vectors, mhz, ub, l2):
    chip = find_chip(name)
    assert (chip.cube_cores, chip.vector_cores, chip.clock_mhz) == (cubes, vectors, mhz)
    assert (chip.capacity["UB"], chip.l2_bytes) == (ub, l2)


def test_only_split_cores_have_macros_of_their_own():
    for chip in all_chips():
        assert (chip.vector_macros != chip.cube_macros) == chip.split_cores
    assert find_chip("Ascend310B4").vector_macros["__CCE_AICORE__"] == "300"


def test_no_two_chips_share_a_spelling():
    spellings = [spelling.lower() for chip in all_chips() for spelling in (chip.name, *chip.aliases)]
    assert len(spellings) == len(set(spellings))


@pytest.mark.parametrize("name", ["Ascend950PR_9599", "ascend910_95", "Kirin9030", "ascend310"])
def test_a_real_chip_that_is_not_modelled_is_unsupported(name):
    with pytest.raises(GlasscoreError) as raised:
        find_chip(name)
    assert Status.of(raised.value.findings) == Status.UNSUPPORTED


def test_an_unknown_chip_is_rejected_with_the_nearest():
    with pytest.raises(GlasscoreError, match="the nearest name is Ascend310B4") as raised:
        find_chip("Acsend310B4")
    assert Status.of(raised.value.findings) == Status.REJECTED
