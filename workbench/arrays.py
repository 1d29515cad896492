"""Names for the array types that the whole package passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Spectra = NDArray[np.complex64]
Flags = NDArray[np.bool_]
