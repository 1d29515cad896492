"""Where the icon, the demo and the trained weights are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# Installing moves them into the package. In a clone they lie beside it.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
