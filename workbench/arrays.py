"""Names for the array types that the whole package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.floating[Any]]  # float64, in the form in which numpy's arithmetic is typed
Spectra = NDArray[np.complex64]
Flags = NDArray[np.bool_]
Rows = dict[str, NDArray[Any]]  # named arrays with one row for each frame
