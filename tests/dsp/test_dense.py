import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from workbench.dsp.dense import LANES, dense, panels


@given(st.integers(1, 40), st.integers(1, 50), st.integers(1, 4), st.booleans())
def test_the_product_is_numpys_at_any_size_and_stays_within_its_rows(rows, inputs, groups, residual):
    random = np.random.default_rng(rows)
    values = random.standard_normal((rows, inputs + 3), np.float32)
    weights = random.standard_normal((groups * LANES, inputs), np.float32)
    whole = random.standard_normal((rows + 1, groups * LANES), np.float32)
    out, beyond = whole[:rows], whole[rows].copy()
    start = out if residual else beyond[None]
    expected = start + values[:, :inputs] @ weights.T
    dense(values, panels(weights), start, out)
    np.testing.assert_allclose(out, expected, atol=1e-4)
    np.testing.assert_array_equal(whole[rows], beyond)
