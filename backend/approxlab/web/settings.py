"""What whoever runs the server may change, through the environment."""

from dataclasses import dataclass

from pydantic_settings import BaseSettings, SettingsConfigDict

from approxlab.limits import LIMITS


@dataclass(frozen=True)
class Settings:
    cors_origins: str = ""  # Other sites whose scripts may call the API, separated by spaces.
    frame_ancestors: str = "'self'"  # Who may frame the playground.
    embed_ancestors: str = "*"  # Who may frame the embed view.
    queue: int = 64  # Requests held at once, for each worker.
    cache_mb: int = 16
    workers: int = 1  # Processes that compute at once.
    cpu_seconds: int = LIMITS.cpu_seconds
    memory_mb: int = LIMITS.memory_mb
    warm_cache: bool = True  # Whether to compute the replies that a class will ask for, while there is nothing to do.
    lessons: str = ""  # A folder of lessons to serve beside ours.

    def __post_init__(self) -> None:
        for name in ("queue", "workers", "cpu_seconds", "memory_mb"):
            if getattr(self, name) < 1:
                raise ValueError(f"APPROXLAB_{name.upper()} must be at least 1.")

    @staticmethod
    def from_environment() -> "Settings":
        """The defaults, overridden by variables such as APPROXLAB_QUEUE. A malformed one raises `ValueError`."""
        return Settings(**_Environment().model_dump())


class _Environment(BaseSettings, Settings):
    """The same fields, read from the environment."""

    model_config = SettingsConfigDict(env_prefix="APPROXLAB_")
