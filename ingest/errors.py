"""Why an input was refused."""


class InputError(ValueError):
    """An input that cannot be read. The message names the cause, and the file and line where known."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


class LimitError(InputError):
    """An input past one of the limits in `ingest.limits`."""
