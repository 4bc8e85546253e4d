from typing import Any

RUN: int
EVAL: int
CALL: int
GET: int
SET: int
COMPLETE: int
VERSION: str

class Interpreter:
    def __init__(
        self, memory: int, safe: bool, dyalog: bool, draws: bool, widens: bool, /
    ) -> None: ...
    def perform(self, host: object, action: int, text: str, given: tuple[Any, ...], /) -> Any: ...
    def interrupt(self) -> None: ...
    def close(self) -> None: ...
