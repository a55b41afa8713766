class Refused(Exception):
    """A well-formed request that cannot apply to things as they are. Its text is for the person who asked."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
