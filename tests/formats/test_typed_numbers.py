import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotations.errors import Refused
from annotations.formats.values.typed_numbers import parse_number, parse_percent, parse_whole_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,5", 1.5),
        ("0,125", 0.125),
        ("1234,567", 1234.567),
        ("12.345", 12.345),
        (" −2.5e-3 ", -0.0025),
        (".5", 0.5),
        ("1,000,000", 1e6),
        ("1.000.000", 1e6),
        ("1,000.5", 1000.5),
        ("1.000,5", 1000.5),
        ("1\u202f000,5", 1000.5),
        ("1'000", 1000),
        ("1_000", 1000),
    ],
)
def test_a_number_with_one_reading_is_taken(text, value):
    assert parse_number(text, "It") == value


@pytest.mark.parametrize(
    ("parse", "text", "readings"),
    [
        (parse_number, "1,000", "1000 or 1"),
        (parse_number, "-12,500", "-12500 or -12.5"),
        (parse_percent, "1,250%", "1250 or 1.25"),
        (parse_whole_number, "500.000", "500000 or 500"),
    ],
)
def test_a_number_with_two_readings_gets_a_question(parse, text, readings):
    with pytest.raises(Refused, match=rf"mean {readings}\?"):
        parse(text, "It")


@pytest.mark.parametrize(
    "text", ["", "nan", "inf", "1e999", "1,2,3", "1,000,00", "1 2", "10²", "5%", "9" * 5000]
)
def test_other_text_is_refused_by_name(text):
    with pytest.raises(Refused, match="A weight must be a number"):
        parse_number(text, "A weight")


@given(st.integers(0, 10**17), st.sampled_from(["", ",", " ", "_"]))
def test_a_count_may_have_thousands_separators(count, separator):
    assert parse_whole_number(f"{count:,}".replace(",", separator), "It") == count


@pytest.mark.parametrize("text", ["1.5", "1,5", "-1", "1e30", "many"])
def test_a_count_is_whole_and_not_negative(text):
    with pytest.raises(Refused, match="must be a whole number"):
        parse_whole_number(text, "It")


def test_a_percentage_becomes_a_fraction():
    assert [parse_percent(text, "It") for text in ("50", "2,5 %", "0%")] == [0.5, 0.025, 0]
    with pytest.raises(Refused, match="from 0% to 100%"):
        parse_percent("101", "It")
