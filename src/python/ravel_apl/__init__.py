"""Ravel APL for Python.

>>> apl = APL()
>>> apl["X"] = [1, 2, 3]
>>> apl.eval("+/X")
6
>>> apl.fn("{⍺×⍵}")(2, [1.5, 2.25])
array([3. , 4.5])
"""

from __future__ import annotations

import sys
import threading
from typing import Any, Callable, NoReturn

from . import _arrays, _binding

__all__ = ["APL", "APLError", "Function"]
__version__ = _binding.VERSION


class APLError(Exception):
    """An error that no APL code trapped. As a string it is the report that a session would show."""

    def __init__(self, name: str, message: str, report: str) -> None:
        super().__init__(name, message, report)
        self.name = name  # Such as "LENGTH ERROR", or the message given to ⎕ES.
        self.message = message  # The particulars, if any are known.
        self.report = report

    def __str__(self) -> str:
        return self.report


class NoSuchVariable(APLError, KeyError):
    """The VALUE ERROR of apl[name], which is a KeyError too."""


def _print(text: str) -> None:
    print(text, end="")


def _read_stdin() -> str | None:
    sys.stdout.flush()
    line = sys.stdin.readline()
    return line.rstrip("\r\n") if line else None


def _decode(text: bytes) -> str:
    return text.decode(errors="replace")


class APL:
    """An interpreter with a workspace of its own. Threads that share one take turns.

    dyalog   reads source in Dyalog APL's dialect.
    output   takes the text that APL prints. By default that goes to sys.stdout.
    input    gives a line for ⍞ or ⎕, or None if there is none. By default, from sys.stdin.
    picture  takes each )PLOT as an SVG document. By default plots are drawn in characters.
    memory   is the most bytes that the workspace may take.
    safe     refuses ⎕NA, other programs and the writing of files.
    widen    makes every integer result int64. Otherwise it is as APL stores it, down to bool.
    """

    def __init__(
        self,
        *,
        dyalog: bool = False,
        output: Callable[[str], object] = _print,
        input: Callable[[], str | None] = _read_stdin,
        picture: Callable[[str], object] | None = None,
        memory: int | None = None,
        safe: bool = False,
        widen: bool = True,
    ) -> None:
        self._lock = threading.RLock()
        if memory is not None and memory <= 0:
            raise ValueError("memory must be a positive number of bytes")
        self._output = output
        self._input = input
        self._picture = picture
        draws = picture is not None
        self._interpreter = _binding.Interpreter(memory or 0, safe, dyalog, draws, widen)

    def run(self, source: str) -> None:
        """Runs statements, definitions and commands as a script does, printing their values."""
        self._perform(_binding.RUN, source)

    def eval(self, source: str) -> Any:
        """Runs source, and returns the last value that run would have printed, or None."""
        return self._perform(_binding.EVAL, source)

    def capture(self, source: str) -> str:
        """Runs source, and returns what it prints."""
        parts: list[str] = []
        with self._lock:
            output, self._output = self._output, parts.append
            try:
                self.run(source)
            finally:
                self._output = output
        return "".join(parts)

    def fn(self, function: str) -> Function:
        """A Python callable for an APL function, given by its name or as an expression."""
        return Function(self, function)

    def completions(self, word: str) -> list[str]:
        """The names, commands or glyphs that a half-typed word could stand for."""
        return list(self._perform(_binding.COMPLETE, word))

    def interrupt(self) -> None:
        """Stops the code that another thread is running, with the error INTERRUPT."""
        self._interpreter.interrupt()

    def close(self) -> None:
        """Frees the workspace and closes its files. Arrays that came from it stay valid."""
        with self._lock:
            self._interpreter.close()

    def __getitem__(self, name: str) -> Any:
        try:
            return self._perform(_binding.GET, name)
        except APLError as error:
            if error.name == "VALUE ERROR":
                raise NoSuchVariable(*error.args) from None
            raise

    def __setitem__(self, name: str, value: Any) -> None:
        """A NumPy array is lent, not copied: do not change it while APL holds it."""
        self._perform(_binding.SET, name, (value,))

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self.fn("⎕EX")(name)

    def __contains__(self, name: object) -> bool:
        """Whether the name is a variable, a function or an operator."""
        return isinstance(name, str) and bool(self.fn("{(⎕NC ⍵)∊2 3 4 9}")(name))

    # Python would otherwise iterate by asking for apl[0].
    __iter__ = None

    def __enter__(self) -> APL:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        # A copy would share the workspace, and close it when it went.
        raise TypeError("an interpreter cannot be copied or pickled; use )SAVE and )LOAD")

    def __del__(self) -> None:
        # A variable that holds a result and that result keep each other alive until this.
        if hasattr(self, "_interpreter"):
            self._interpreter.close()

    def _perform(self, action: int, text: str, arguments: tuple[Any, ...] = ()) -> Any:
        if not isinstance(text, str):
            raise TypeError(f"APL source and names are str, not {type(text).__name__}")
        with self._lock:
            return self._interpreter.perform(self, action, text, arguments)

    # The binding calls the rest.

    _describe = staticmethod(_arrays.describe)
    _object_array = staticmethod(_arrays.object_array)

    def _error(self, name: bytes, message: bytes, report: bytes) -> APLError:
        return APLError(_decode(name), _decode(message), _decode(report).rstrip("\n"))

    def _write(self, text: bytes) -> None:
        self._output(_decode(text))

    def _draw(self, svg: bytes) -> None:
        if self._picture:
            self._picture(_decode(svg))

    def _read(self) -> bytes | None:
        line = self._input()
        return None if line is None else line.encode(errors="surrogateescape")


class Function:
    """An APL function, to be called as f(right) or f(left, right)."""

    def __init__(self, apl: APL, source: str) -> None:
        self._apl = apl
        self._source = source.strip()

    def __call__(self, *arguments: Any) -> Any:
        if len(arguments) not in (1, 2):
            raise TypeError(f"an APL function takes 1 or 2 arguments, not {len(arguments)}")
        return self._apl._perform(_binding.CALL, self._source, arguments)

    def __repr__(self) -> str:
        return f"<APL function {self._source}>"
