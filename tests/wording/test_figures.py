from annotations.wording.numbers import percent, points


def test_a_half_is_rounded_up_as_the_browser_rounds_it():
    assert percent(69 / 400) == "17.3%"
    assert points(-1 / 16) == "−6.3"
