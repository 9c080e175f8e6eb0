import pytest

from qmr_lab import QmrError
from qmr_lab.teaching.answers import read_number, read_probability, same_number, same_probability


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" .5 ", 0.5),
        ("0,5", 0.5),
        ("12,5 %", 0.125),
        ("4,096", 4096),
        ("1,048,576", 1_048_576),
        ("0.001,", None),
        ("1 IN 2,000", 0.0005),
        ("−15", -15),
        ("2.5E-3", 0.0025),
        *((text, None) for text in ("", "half", "1/0", "nan", "1e999", "1 2", "2+2", "<b>1</b>")),
    ],
)
def test_reads_numbers_as_people_type_them(text, value):
    if value is None:
        with pytest.raises(QmrError, match="Type one number"):
            read_number(text)
    else:
        assert read_number(text) == pytest.approx(value)


def test_a_bare_number_above_one_is_a_percentage():
    assert [read_probability(text) for text in ("61", "1", "1%", "0.5%")] == [0.61, 1, 0.01, 0.005]


@pytest.mark.parametrize("text", ["150", "150%", "3/2", "-0.1"])
def test_refuses_what_is_no_probability(text):
    with pytest.raises(QmrError, match="between 0 and 1"):
        read_probability(text)


def test_rounding_is_no_mistake_but_a_near_miss_is():
    assert same_probability(0.61, 0.6129) and not same_probability(0.63, 0.6129)
    assert same_probability(0.0035, 0.00348) and not same_probability(0.004, 0.00348)
    assert same_number(13, 12.69) and not same_number(12, 12.69)
    assert same_number(4096, 4096) and not same_number(4100, 4096)
