"""What whoever runs the server may change, through the environment."""

from dataclasses import dataclass

from pydantic_settings import BaseSettings, SettingsConfigDict


@dataclass(frozen=True)
class Settings:
    cors_origins: str = ""  # Other sites whose scripts may call the API, separated by spaces.
    frame_ancestors: str = "'self'"  # Who may frame the playground.
    embed_ancestors: str = "*"  # Who may frame the embed view.
    queue: int = 64  # Quick requests that one worker holds at once; half as many heavy ones.
    cache_mb: int = 16

    @staticmethod
    def from_environment() -> "Settings":
        """The defaults, overridden by variables such as APPROXLAB_QUEUE. A malformed one raises `ValueError`."""
        return Settings(**_Environment().model_dump())


class _Environment(BaseSettings, Settings):
    """The same fields, read from the environment."""

    model_config = SettingsConfigDict(env_prefix="APPROXLAB_")
