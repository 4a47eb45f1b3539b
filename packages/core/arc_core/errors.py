"""The base of every failure that an agent is told about."""


class ToolError(Exception):
    """A failure with a stable code and a remedy. Subclass it once for each kind of failure.

    `details` become further keys of the reply, in camel case.
    """

    code: str
    remedy: str = ""

    def __init__(self, cause: str, *, remedy: str | None = None, **details: object) -> None:
        super().__init__(cause)
        self.cause = cause
        self.details = details
        if remedy is not None:
            self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".rstrip()


class InvalidArguments(ToolError):
    code = "invalid_arguments"
