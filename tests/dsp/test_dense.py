import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from workbench.dsp.dense import dense, panels, product

kinds = st.sampled_from([np.float32, np.float64])


@given(st.integers(1, 40), st.integers(1, 50), st.integers(1, 70), kinds)
def test_the_product_is_numpys_at_any_size_and_padded_with_zeros(rows, inputs, outputs, kind):
    random = np.random.default_rng(rows)
    values, weights = (
        random.standard_normal((rows, inputs + 3), kind),
        random.standard_normal((outputs, inputs), kind),
    )
    found = product(values, panels(weights))
    np.testing.assert_allclose(
        found[:, :outputs], values[:, :inputs] @ weights.T, atol=500 * np.finfo(kind).eps
    )
    assert not found[:, outputs:].any()


@given(st.integers(1, 40), st.integers(1, 50), st.integers(1, 4), st.booleans())
def test_the_start_is_added_and_no_other_row_is_touched(rows, inputs, groups, residual):
    random = np.random.default_rng(rows)
    values = random.standard_normal((rows, inputs + 3), np.float32)
    weights = random.standard_normal((groups * 16, inputs), np.float32)
    whole = random.standard_normal((rows + 1, groups * 16), np.float32)
    out, beyond = whole[:rows], whole[rows].copy()
    start = out if residual else beyond[None]
    expected = start + values[:, :inputs] @ weights.T
    dense(values, panels(weights), start, out)
    np.testing.assert_allclose(out, expected, atol=1e-4)
    np.testing.assert_array_equal(whole[rows], beyond)
