"""From the bytes of a user's file to its text."""

# Without a byte order mark, the first of these that fits is used. The last fits any bytes, and keeps their digits.
# They are named because a statistical guess needs more letters than a table has: it takes `T (°C)` for Chinese or Thai.
ENCODINGS = ["utf-8", "cp1252", "cp932", "cp850"]


def text_of(content: bytes) -> str:
    """The text without its byte order mark. Any bytes give some text, so the caller judges what it holds."""
    from bs4 import UnicodeDammit  # It is slow to import, and few requests need it.

    # For no bytes at all, the library would log a false warning.
    return (UnicodeDammit(content, user_encodings=ENCODINGS).unicode_markup or "") if content else ""
