"""What the workbench takes, whether from a file or from an array."""

from workbench.errors import WorkbenchError

LOWEST_RATE, HIGHEST_RATE = 8_000, 384_000
MOST_CHANNELS = 64
LONGEST_HOURS = 24
LOUDEST = 1e10  # above the scale of 32-bit integers; float32 powers overflow not far beyond


def check_limits(name: str, rate: float, channels: int, frames: int) -> None:
    if not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise WorkbenchError(f"{name} has a rate of {rate:g} Hz; it must be {LOWEST_RATE} to {HIGHEST_RATE}.")
    if not 1 <= channels <= MOST_CHANNELS:
        raise WorkbenchError(f"{name} has {channels} channels; it must have 1 to {MOST_CHANNELS}.")
    if frames > LONGEST_HOURS * 3600 * rate:
        raise WorkbenchError(f"{name} is too long: the limit is {LONGEST_HOURS} hours.")
