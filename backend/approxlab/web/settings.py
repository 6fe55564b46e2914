"""What whoever runs the server may change, through the environment."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    cors_origins: str = ""  # Other sites whose scripts may call the API, separated by spaces.
    frame_ancestors: str = "'self'"  # Who may frame the playground.
    embed_ancestors: str = "*"  # Who may frame the embed view.
    queue: int = 64  # Quick requests that one worker holds at once; half as many heavy ones.
    cache_mb: int = 16

    @staticmethod
    def from_environment() -> "Settings":
        defaults = vars(Settings())
        return Settings(
            **{
                name: type(value)(os.environ.get(f"APPROXLAB_{name.upper()}", value))
                for name, value in defaults.items()
            }
        )
