import pytest

from tests.lessons.prose import About, disagreements, quoted


@pytest.mark.parametrize(
    "text, values",
    [
        ("from 0.0129 to 2,448, or 84%.", [0.0129, 2448, 0.84]),
        (r"5 × 10¹³, $4.9 \times 10^{13}$, 10⁻⁴ and $10^3$", [5e13, 4.9e13, 1e-4, 1e3]),
        (r"$\sigma^2 = 0.01$, $x_1$, σ² and CO₂ at degrees 1, 3 and 10", [0.01, 1, 3, 10]),
        ("## 2. See [lesson 3](03_x.ipynb), lessons 1 and 2, `range(20)` and $$x = 4$$", []),
        ("A degree-3 fit from −1 to 100.", [3, 1, 100]),
    ],
)
def test_the_numbers_that_are_found(text, values):
    assert [number.value for number in quoted(text)] == pytest.approx(values)


@pytest.mark.parametrize(
    "values, agree",
    [
        ([0.01287, 20], True),
        ([0.01287, About(21.5)], True),
        ([0.0130, 20], False),
        ([0.01287, 21], False),
        ([0.01287], False),
        ([0.01287, 20, 7], False),
    ],
)
def test_prose_and_values_must_match_both_ways(values, agree):
    assert (not disagreements({"a": "0.0129 on 20 points"}, {"a": values})) == agree
