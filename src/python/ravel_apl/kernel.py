"""The Jupyter kernel. `python -m ravel_apl.kernel install` shows it to any Jupyter of this user."""

from __future__ import annotations

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any, Dict

from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel
from jupyter_client.kernelspec import KernelSpecManager

from . import APL, APLError, __version__

Reply = Dict[str, Any]

# A browser stalls on much more than this, and a slip such as ⍳1E8 would give it far more.
MOST_CHARACTERS = 1_000_000

NAME = r"[\w∆⍙¯]"
WORD = re.compile(rf"^\s*[)\]][\w-]*|⎕{NAME}*|{NAME}+|\S")
HALF_TYPED = re.compile(rf"(``\w*|`.|^[)\]][\w-]*|⎕?{NAME}*)$")
QUOTED_OR_COMMENT = re.compile(r"'[^'\n]*'|\"(?:\\.|[^\"\\\n])*\"|⍝.*")
CONTROL_WORD = re.compile(r"(?:^|⋄)\s*:(\w+)")
OPENING_WORDS = {"if", "while", "repeat", "for", "select", "trap", "hold", "section", "namespace"}


def line_around(code: str, cursor: int) -> tuple[str, int]:
    """The line that the cursor is in, and the cursor's column."""
    start = code.rfind("\n", 0, cursor) + 1
    return code[start:].split("\n")[0], cursor - start


def word_at(code: str, cursor: int) -> str:
    """The name, command or glyph under the cursor, or else the last one before it."""
    line, column = line_around(code, cursor)
    words = [word[0].strip() for word in WORD.finditer(line) if word.start() <= column]
    return words[-1] if words else ""


def is_unfinished(code: str) -> bool:
    """Whether a ∇ definition, a brace or a control structure is still open."""
    bare = QUOTED_OR_COMMENT.sub("", code)
    open_braces = open_blocks = 0
    in_definition = False
    for line in bare.split("\n"):
        if open_braces == 0 and line.lstrip().startswith("∇"):
            in_definition = not in_definition
        open_braces += line.count("{") - line.count("}")
        for word in CONTROL_WORD.findall(line.lower()):
            open_blocks += (word in OPENING_WORDS) - word.startswith(("end", "until"))
    return in_definition or open_braces > 0 or open_blocks > 0


class APLKernel(Kernel):
    dyalog = False
    implementation = "ravel_apl"
    implementation_version = __version__
    banner = f"Ravel APL {__version__}. )HELP lists the topics; `i and Tab types ⍳."
    language_info = {
        "name": "apl",
        "version": __version__,
        "mimetype": "text/apl",
        "file_extension": ".apl",
        "codemirror_mode": "apl",
        "pygments_lexer": "apl",
    }

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.room = 0  # For the output of the cell that is running.
        self.silent = False
        self.apl = APL(dyalog=self.dyalog, output=self.write, input=self.read, picture=self.draw)
        self.apl.capture("]BOXING ON")

    def write(self, text: str) -> None:
        """ipykernel's sys.stdout gathers text, and sends it a few times a second."""
        if self.silent or self.room < 0:
            return
        sys.stdout.write(text[: self.room])
        self.room -= len(text)
        if self.room < 0:
            print(f"\n… the output after {MOST_CHARACTERS:,} characters is left out")

    def read(self) -> str | None:
        return self.raw_input() if self._allow_stdin else None

    def draw(self, svg: str) -> None:
        if not self.silent:
            data = {"image/svg+xml": svg, "text/plain": "(a plot)"}
            self.publish("display_data", {"data": data, "metadata": {}})

    def publish(self, kind: str, content: Reply) -> None:
        sys.stdout.flush()
        self.send_response(self.iopub_socket, kind, content)

    def failure(self, error: APLError) -> Reply:
        content = {"ename": error.name, "evalue": error.message, "traceback": [error.report]}
        if not self.silent:
            self.publish("error", content)
        return {"status": "error", "execution_count": self.execution_count, **content}

    def do_execute(
        self,
        code: str,
        silent: bool,
        store_history: bool = True,
        user_expressions: object = None,
        allow_stdin: bool = False,
    ) -> Reply:
        stream: Any = sys.stdout
        stream.set_parent(self.get_parent("shell"))
        self.room = MOST_CHARACTERS
        self.silent = silent
        self._allow_stdin = allow_stdin
        try:
            self.apl.run(code)
        except APLError as error:
            return self.failure(error)
        except KeyboardInterrupt:
            return self.failure(APLError("INTERRUPT", "stopped by the user", "INTERRUPT"))
        except ValueError as error:  # The cell holds a NUL or half a surrogate pair.
            return self.failure(APLError("SYNTAX ERROR", str(error), f"SYNTAX ERROR\n{error}"))
        return {
            "status": "ok",
            "execution_count": self.execution_count,
            "payload": [],
            "user_expressions": {},
        }

    def do_complete(self, code: str, cursor_pos: int) -> Reply:
        line, column = line_around(code, cursor_pos)
        word = HALF_TYPED.findall(line[:column].lstrip())[0]
        return {
            "status": "ok",
            "matches": sorted(self.apl.completions(word)),
            "cursor_start": cursor_pos - len(word),
            "cursor_end": cursor_pos,
            "metadata": {},
        }

    def help_on(self, word: str) -> str:
        """A function's text, a variable's shape, or what )HELP says; empty if there is nothing."""
        try:
            if word not in self.apl:
                return self.apl.capture(f")HELP {word}")
            rows = self.apl.fn("⎕CR")(word)
            if rows.size:
                return "\n".join("".join(row).rstrip() for row in rows)
            shape = " ".join(map(str, self.apl.eval(f"⍴{word}")))
            return f"{word} is a variable of shape {shape or '⍬'}"
        except APLError:
            return ""

    def do_inspect(
        self, code: str, cursor_pos: int, detail_level: int = 0, omit_sections: object = ()
    ) -> Reply:
        word = word_at(code, cursor_pos)
        text = self.help_on(word) if word else ""
        data = {"text/plain": text} if text else {}
        return {"status": "ok", "found": bool(text), "data": data, "metadata": {}}

    def do_is_complete(self, code: str) -> Reply:
        if is_unfinished(code):
            return {"status": "incomplete", "indent": ""}
        return {"status": "complete"}

    def do_shutdown(self, restart: bool) -> Reply:
        self.apl.interrupt()
        return {"status": "ok", "restart": restart}


class DyalogKernel(APLKernel):
    dyalog = True


def install(name: str, title: str, *options: str) -> str:
    """Registers this Python and this copy of the package, and returns where."""
    specification = {
        "argv": [sys.executable, "-m", "ravel_apl.kernel", *options, "-f", "{connection_file}"],
        "display_name": title,
        "language": "apl",
        "env": {"PYTHONPATH": str(Path(__file__).resolve().parents[1])},
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel.json").write_text(json.dumps(specification))
        return str(KernelSpecManager().install_kernel_spec(folder, name, user=True))


def main(arguments: list[str]) -> None:
    if arguments == ["install"]:
        print(install("ravel-apl", "Ravel APL"))
        print(install("ravel-apl-dyalog", "Ravel APL (Dyalog dialect)", "--dyalog"))
    elif arguments[:1] == ["--dyalog"]:
        IPKernelApp.launch_instance(arguments[1:], kernel_class=DyalogKernel)
    else:
        IPKernelApp.launch_instance(arguments, kernel_class=APLKernel)


if __name__ == "__main__":
    main(sys.argv[1:])
