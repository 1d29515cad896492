"""Float32 exp and log as plain arithmetic, because a call to libm stops a loop from vectorising."""

import numpy as np
from numpy import float32 as f32

from workbench.dsp.jit import inlined

TINY = f32(1e-30)  # stands in for zero power; far below any recorded sound, far above the denormals


@inlined
def exp(x: f32) -> f32:
    """e^x to a relative 1e-5, with x limited to ±60."""
    octaves = min(max(x, f32(-60)), f32(60)) * f32(1.442695041)
    whole = np.floor(octaves + f32(0.5))
    r = (octaves - whole) * f32(0.693147181)
    series = f32(1) + r * (
        f32(1) + r * (f32(1 / 2) + r * (f32(1 / 6) + r * (f32(1 / 24) + r * f32(1 / 120))))
    )
    return series * np.int32((np.int32(whole) + 127) << 23).view(f32)


@inlined
def log(x: f32) -> f32:
    """ln x to 1e-5, for positive x."""
    bits = f32(x).view(np.int32)
    exponent = np.int32(np.int32(bits - 0x3F3504F3) >> 23)  # leaves a mantissa between √½ and √2
    mantissa = np.int32(bits - (exponent << 23)).view(f32)
    s = (mantissa - f32(1)) / (mantissa + f32(1))
    return f32(exponent) * f32(0.693147181) + s * (f32(2) + s * s * (f32(2 / 3) + s * s * f32(2 / 5)))
