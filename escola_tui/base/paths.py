"""Where things are: the data that ships with Escola, and the user's own folder."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries styles and courses inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

STYLES = _SHIPPED / "styles"
CURRICULA = _SHIPPED / "curricula"


def home() -> Path:
    """The folder for all data and settings."""
    if chosen := os.environ.get("ESCOLA_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("escola", appauthor=False)
