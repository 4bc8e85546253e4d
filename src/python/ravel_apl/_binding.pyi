from typing import Any

RUN: int
EVAL: int
CALL: int
GET: int
SET: int
COMPLETE: int
VERSION: str

class Interpreter:
    def __init__(self, memory: int, safe: bool, dyalog: bool, draws: bool, /) -> None: ...
    def perform(
        self, host: object, in_main_thread: bool, action: int, text: str, /, *right_then_left: Any
    ) -> Any: ...
    def interrupt(self) -> None: ...
    def close(self) -> None: ...
