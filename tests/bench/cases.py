"""The cases of cases.toml, wide.toml and the further phrases, as programs in APL, BQN or Python.

A program makes its inputs, times its expression, and prints a checksum of the result and the
microseconds that one evaluation takes.
"""

import re
import tomllib
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from string import Template
from typing import Any


class Language(IntEnum):
    """In the order in which the files give an entry's forms."""

    APL = 0
    BQN = 1
    PYTHON = 2


@dataclass(frozen=True)
class Case:
    file: str
    group: str
    name: str
    forms: list[str]
    sets: int  # How many copies of the inputs it cycles through, to defeat the branch predictor.
    numpy_disables: str  # CPU features that slow NumPy down.


FILES: dict[str, Any] = {
    name: tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))
    for name in (
        "cases.toml",
        "wide.toml",
        "primitive-phrases.toml",
        "scalar-phrases.toml",
        "text-number-phrases.toml",
        "operator-phrases.toml",
        "cell-phrases.toml",
        "mixed-phrases.toml",
    )
}
INPUTS = {name: forms for file in FILES.values() for name, forms in file.get("inputs", {}).items()}
FUNCTIONS = {
    name: forms for file in FILES.values() for name, forms in file.get("functions", {}).items()
}
CASES = [
    Case(file, title, name, forms, group.get("sets", 1), group.get("numpy_disables", ""))
    for file, contents in FILES.items()
    for title, group in contents["groups"].items()
    for name, forms in group["cases"].items()
]

# In each, Rand is the same generator. A batch is doubled until it lasts 15 ms, and the best of
# three counts. The checksum weighs each item by its position, so that their order matters.
TEMPLATES = {
    Language.APL: """\
⎕IO←0 ⋄ ⎕PP←17
∇z←n Rand s
z←67108859|(7919×s)+40503×⍳n ⋄ z←67108859|z×z ⋄ z←67108859|(z+s)×z
∇
$functions
∇z←Inputs set
$inputs
z←$names
∇
∇t←Batch n
t←⎕FIO[50] 1E6
more:${choose}result←$expression
→(0<n←n-1)/more
t←(⎕FIO[50] 1E6)-t
∇
∇z←Least n
more:→(15000<Batch n)/done ⋄ n←2×n ⋄ →more
done:z←(⌊/Batch¨3⍴n)÷n
∇
∇z←Checksum z
z←∊z ⋄ →(0=↑0⍴z)/sum ⋄ z←⎕UCS z
sum:z←+/z×1+7|⍳⍴z
∇
every←Inputs¨⍳$sets
time←Least $sets
(Checksum result),time
""",
    Language.BQN: """\
Rand←{z←67108859|(7919×𝕩)+40503×↕𝕨 ⋄ z↩67108859|z×z ⋄ •internal.Squeeze 67108859|(z+𝕩)×z}
$functions
every←{set←𝕩 ⋄ zero←0
$inputs
•internal.DeepSqueeze $names}¨↕$sets
$names←⊑every
result←0
Batch←{t←•MonoTime@ ⋄ {𝕩 ⋄ ${choose}result↩$expression ⋄ 0}¨𝕩-↕𝕩 ⋄ 1e6×(•MonoTime@)-t}
Least←{n←2⊸×•_while_{15000>Batch 𝕩}𝕩 ⋄ n÷˜⌊´Batch¨3⥊n}
Checksum←{z←∾⍟(1<≡)⥊𝕩 ⋄ z↩-⟜@⍟(2=•Type∘⊑)z ⋄ +´z×1+7|↕≠z}
time←Least $sets
•Out (•Repr Checksum result)∾" "∾•Repr time
""",
    Language.PYTHON: """\
import math, time, numpy as np
def Rand(n, s):
    z = (7919 * s + 40503 * np.arange(n)) % 67108859
    z = z * z % 67108859
    return (z + s) * z % 67108859
$functions
every = []
for set in range($sets):
    zero = 0; $inputs
    every.append($names)
def Batch(count):
    global result
    $names = every[0]
    start = time.perf_counter()
    for n in range(count, 0, -1):
        ${choose}result = $expression
    return 1e6 * (time.perf_counter() - start)
def Least(n):
    while Batch(n) < 15000:
        n *= 2
    return min(Batch(n) for _ in range(3)) / n
def Checksum(z):
    z = np.ravel(z)
    if z.dtype.kind in "OU":
        z = np.array([ord(c) for c in "".join(z)])
    return float((z.astype(float) * (1 + np.arange(len(z)) % 7)).sum())
least = Least($sets)
print(Checksum(result), least)
""",
}


def add_needs(text: str, language: Language, needs: dict[str, str]) -> None:
    """Adds the inputs and functions that the text names, each after those that it names."""
    for name in re.findall(r"(?<![A-Za-z0-9.])[A-Za-z][A-Za-z0-9]*", text):
        if name in INPUTS and name not in needs:
            add_needs(INPUTS[name][language], language, needs)
            needs[name] = INPUTS[name][language]
        elif name in FUNCTIONS:
            needs[name] = FUNCTIONS[name][language]


def input_parts(inputs: dict[str, str], language: Language, sets: int) -> dict[str, str]:
    """How the inputs are made, how they are listed, and how a step chooses among their sets."""
    assignments = [f"{name}←{source}" for name, source in inputs.items()]
    if language == Language.APL:
        made = "\n".join(assignments)
        names = " ".join(["set", *inputs])
        choose = f"({names})←({sets}|n)⊃every ⋄"
    elif language == Language.BQN:
        made = "\n".join(assignments)
        names = "⟨" + ",".join(["zero", *inputs]) + "⟩"
        choose = f"{names}↩({sets}|𝕩)⊑every ⋄"
    else:
        made = "; ".join(f"{name} = {source}" for name, source in inputs.items())
        names = "[" + ", ".join(["zero", *inputs]) + "]"
        choose = f"{names} = every[n % {sets}];"
    return {"inputs": made, "names": names, "choose": choose if sets > 1 else ""}


def program(case: Case, language: Language) -> str:
    needs: dict[str, str] = {}
    add_needs(case.forms[language], language, needs)
    inputs = {name: source for name, source in needs.items() if name in INPUTS}
    parts = {
        "functions": "\n".join(source for name, source in needs.items() if name in FUNCTIONS),
        "expression": case.forms[language],
        "sets": str(case.sets),
        **input_parts(inputs, language, case.sets),
    }

    return Template(TEMPLATES[language]).substitute(parts)
