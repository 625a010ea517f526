"""The fuzzers' seeds and findings."""

import pytest
from fuzz.readers import CHECKS, EXAMPLES


@pytest.mark.parametrize(
    ("name", "data"),
    [pytest.param(name, data, id=f"{name}-{n}") for name in CHECKS for n, data in enumerate(EXAMPLES[name])],
)
def test_the_answer_is_right_or_the_refusal_clear(name, data):
    CHECKS[name](data)
