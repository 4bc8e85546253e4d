#!/usr/bin/env python3
"""Times cases.toml and programs/: compare.py APL [GROUP…], where a group may also be `programs`.

$CBQN, $NUMPY_PYTHON and $GNU_APL name the peers to run beside us; none is needed. Each program runs
twice, in alternating order, on one core. ~ marks a case whose two runs are over 2% apart, and
"lead" is the fastest peer's time over ours.
"""
import os
import re
import subprocess
import sys
import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).parent
BOOK = tomllib.loads((HERE / "cases.toml").read_text())
APL, BQN, PYTHON = range(3)

# Each preamble defines Rand, and a Least that gives the best of three batches in microseconds. A
# batch goes through every set of inputs, and is doubled until it lasts 20 ms.
PREAMBLES = ["""⎕IO←0
∇z←n Rand s
z←67108859|(7919×s)+40503×⍳n ⋄ z←67108859|z×z ⋄ z←67108859|(z+s)×z
∇
∇t←Batch n;r
t←⎕FIO[50] 1E6
more:r←Step n ⋄ →(0<n←n-1)/more
t←(⎕FIO[50] 1E6)-t
∇
∇z←Least n
more:→(20000<Batch n)/done ⋄ n←2×n ⋄ →more
done:z←(⌊/Batch¨3⍴n)÷n
∇
""", """Rand←{z←67108859|(7919×𝕩)+40503×↕𝕨 ⋄ z↩67108859|z×z ⋄ •internal.Squeeze 67108859|(z+𝕩)×z}
_batch←{t←•MonoTime@ ⋄ F←𝔽 ⋄ {F 𝕩 ⋄ 0}¨↕𝕩 ⋄ 1e6×(•MonoTime@)-t}
_least←{F←𝔽 ⋄ n←2⊸×•_while_{20000>F _batch 𝕩}𝕩 ⋄ n÷˜⌊´F _batch¨3⥊n}
""", """import time, numpy as np
def Rand(n, s):
    z = (7919 * s + 40503 * np.arange(n)) % 67108859
    z = z * z % 67108859
    return (z + s) * z % 67108859
def Batch(step, n):
    start = time.perf_counter()
    for i in range(n):
        step(i)
    return 1e6 * (time.perf_counter() - start)
def Least(step, n):
    while Batch(step, n) < 20000:
        n *= 2
    return min(Batch(step, n) for _ in range(3)) / n
"""]


@dataclass(frozen=True)
class Runner:
    name: str
    language: int
    command: tuple[str, ...]


def used(table: str, language: int, text: str) -> list[str]:
    """The entries of a table that the text needs, directly or not, in the table's order."""
    names: list[str] = []
    for name, forms in reversed(BOOK[table].items()):
        if re.search(rf"\b{name}\b", text):
            names.insert(0, name)
            text += " " + forms[language]
    return names


def program(language: int, expressions: list[str], sets: int) -> str:
    """With several sets, an input X becomes the list X_all, and step i takes one of each."""
    inputs = {name: BOOK["inputs"][name][language]
              for name in used("inputs", language, " ".join(expressions))}
    functions = used("functions", language, " ".join(expressions + list(inputs.values())))
    lines = [PREAMBLES[language], *(BOOK["functions"][name][language] for name in functions)]
    for name, value in inputs.items():
        lines.append([f"{name}←{value}", f"{name}←{value}", f"{name} = {value}"][language]
                     if sets == 1 else
                     [f"{name}_all←{{{value.replace('set', '⍵')}}}¨⍳{sets}",
                      f"{name}_all←{{{value.replace('set', '𝕩')}}}¨↕{sets}",
                      f"{name}_all = [{value} for set in range({sets})]"][language])
    pick = [rf"(({sets}|i)⊃\g<0>_all)", rf"(({sets}|𝕩)⊑\g<0>_all)", rf"\g<0>_all[i%{sets}]"][language]
    for text in expressions:
        if sets > 1:
            text = re.sub(r"\b(" + "|".join(inputs) + r")\b", pick, text)
        lines.append([f"⊣⎕EX 'Step'\n∇z←Step i\nz←{text}\n∇\nLeast {sets}",
                      f"•Show {{𝕩 ⋄ {text}}} _least {sets}",
                      f"print(Least(lambda i: {text}, {sets}))"][language])
    return "\n".join(lines) + "\n"


def time_group(runner: Runner, group: dict) -> list[float]:
    expressions = [forms[runner.language] for forms in group["cases"].values()]
    settings = {"OPENBLAS_NUM_THREADS": "1", "NPY_DISABLE_CPU_FEATURES": group.get("numpy_disables", "")}
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as script:
        script.write(program(runner.language, expressions, group.get("sets", 1)))
        script.flush()
        output = subprocess.run([*runner.command, script.name], env=os.environ | settings,
                                stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    return [float(word.replace("¯", "-")) for word in output.split()]


def time_programs(runner: Runner, paths: list[Path]) -> list[float]:
    def once(path: Path) -> float:
        start = time.perf_counter()
        subprocess.run([*runner.command, path], stdout=subprocess.DEVNULL, check=True)
        return 1e6 * (time.perf_counter() - start)
    return [min(once(path) for _ in range(3)) for path in paths]


def report(title: str, runners: list[Runner]) -> None:
    paths = sorted((HERE / "programs").glob("*.apl"))
    is_programs = title == "programs"
    runners = [runner for runner in runners if not is_programs or runner.language == APL]
    runs: dict[Runner, list[list[float]]] = {runner: [] for runner in runners}
    for runner in runners + runners[::-1]:
        runs[runner].append(time_programs(runner, paths) if is_programs
                            else time_group(runner, BOOK["groups"][title]))

    print(f"\n{title + ' (µs)':22}" + "".join(f"{runner.name:>12}" for runner in runners))
    leads: list[float] = []
    for i, name in enumerate([path.stem for path in paths] if is_programs else BOOK["groups"][title]["cases"]):
        pairs = [sorted(run[i] for run in runs[runner]) for runner in runners]
        line = f"{name:22}" + "".join(f"{least:12.1f}" for least, _ in pairs)
        if len(pairs) > 1:
            leads.append(min(least for least, _ in pairs[1:]) / pairs[0][0])
            line += f"{leads[-1]:8.2f}×"
        print(line + (" ~" if any(most > 1.02 * least for least, most in pairs) else ""))
    if leads:
        print(f"lead: mean {geometric_mean(leads):.2f}, least {min(leads):.2f}")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    as_script = ("--script", "--noSV", "--OFF", "-f")
    peers = [("CBQN", BQN, ()), ("NUMPY_PYTHON", PYTHON, ()), ("GNU_APL", APL, as_script)]
    runners = [Runner("apl", APL, (sys.argv[1], *as_script))]
    runners += [Runner(name.split("_")[0], language, (os.environ[name], *options))
                for name, language, options in peers if name in os.environ]
    for title in sys.argv[2:] or [*BOOK["groups"], "programs"]:
        # GNU APL needs minutes for some groups, so it runs only those that are asked for by name.
        wanted = len(sys.argv) > 2 or title in ("post", "programs")
        report(title, [runner for runner in runners if wanted or runner.name != "GNU"])


if __name__ == "__main__":
    main()
