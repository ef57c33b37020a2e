"""`settings.json`: what was chosen on this computer. It never holds a key."""

import json
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from escola_tui.base.errors import BrokenFiles, NewerData, Problem
from escola_tui.base.files import read_bytes, write_atomically
from escola_tui.base.model import Model, problems_of
from escola_tui.base.translator import Locale

FORMAT = 1
MAX_BYTES = 256 * 1024

ProviderName = Literal["gemini", "openai", "none"]


class Connection(Model):
    """Which model teaches. An empty field means the provider's default."""

    provider: ProviderName = "none"
    model: str = ""
    base_url: str = ""
    embedding_model: str = ""
    timeout: float = Field(default=25.0, gt=0, le=3600, description="The longest silence, in seconds.")


class Settings(Model):
    """What `settings.json` holds."""

    format: Literal[1] = 1
    language: Locale | None = None
    theme: Literal["dark", "light", "contrast"] = "dark"
    connection: Connection | None = None
    daily_cap: int | None = Field(default=None, ge=0, description="Tokens a day for each student and course.")


def load_settings(home: Path) -> Settings:
    path = home / "settings.json"
    if not path.exists():
        return Settings()
    try:
        data = json.loads(read_bytes(path, MAX_BYTES))
    except UnicodeDecodeError as error:
        raise BrokenFiles([Problem(path, "", "base.bad_json", {"cause": error.reason})]) from None
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            return Settings()
        raise BrokenFiles([Problem(path, "", "base.bad_json", {"cause": error.msg}, error.lineno)]) from None
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise NewerData(path, data["format"])
    try:
        return Settings.model_validate(data)
    except ValidationError as error:
        raise BrokenFiles(problems_of(error, Settings, path)) from None


def save_settings(home: Path, settings: Settings) -> None:
    write_atomically(home / "settings.json", settings.model_dump_json(indent=2).encode() + b"\n")
