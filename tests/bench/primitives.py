#!/usr/bin/env python3
"""Times the phrases of primitives.toml on every ravel type: primitives.py APL [PATTERN].

Prints nanoseconds for each item. A time is marked with ! if it is over five times the median of its
group for that type, which is how a primitive with no loop for some type, axis or shape shows up.
PATTERN is a regular expression that chooses among the lines "group phrase".
"""
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from statistics import median

BOOK = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
OUTLIER = 5

PREAMBLE = f"""⎕IO←0 ⋄ N←{BOOK["items"]}
∇z←n Rand s
z←67108859|(7919×s)+40503×⍳n ⋄ z←67108859|z×z ⋄ z←67108859|(z+s)×z
∇
∇z←Once phrase;t
t←⎕FIO[50] 1E6 ⋄ z←⍎phrase ⋄ z←0 ⋄ z←(⎕FIO[50] 1E6)-t
∇
∇z←Time phrase
z←'¯1' ⎕EA 'Once phrase'
→(z<0)/0
z←⌊/z,Once¨(1+2×z<9000)⍴⊂phrase
∇
∇Shape shape
M←shape⍴V ⋄ K0←(↑⍴M)⍴K3 ⋄ K1←(1↓⍴M)⍴K3 ⋄ B0←(↑⍴M)⍴1,B ⋄ B1←(1↓⍴M)⍴1 0,B
∇
B←1=2|N Rand 3 ⋄ P←⍋N Rand 4 ⋄ K←6|N Rand 5 ⋄ K3←3|K ⋄ L←N↑(1+12|N Rand 6)/1+⍳N
"""


def inputs(items: str, as_text: bool) -> str:
    """The lines that make the arrays of one type. U and Q match V and R, but share no memory."""
    return f"""Items←{{{items}}}
V←Items N Rand 1 ⋄ U←Items N Rand 1 ⋄ W←Items N Rand 2
H←100↑W ⋄ F←6↑W ⋄ S←W[0] ⋄ R←L⊂V ⋄ Q←L⊂U ⋄ C←({BOOK["cube"]})⍴V
""" + (
        "T←⍕V ⋄ E←⍕¨V\n" if as_text else ""
    )


def cases(group: dict) -> list[tuple[str, str]]:
    """Each phrase with each shape of matrix, if it has one."""
    return [
        (phrase, shape)
        for phrase in group["phrases"]
        for shape in (BOOK["matrices"] if "M" in phrase else [""])
    ]


def time_type(apl: str, items: str, chosen: list[tuple[str, str]]) -> list[float]:
    """Nanoseconds for each item; negative for a phrase that fails."""
    script = PREAMBLE + inputs(items, any("⍎" in phrase for phrase, _ in chosen))
    for phrase, shape in chosen:
        script += (f"Shape {shape}\n" if shape else "") + f"Time '{phrase}'\n"
    output = subprocess.run(
        [apl, "--script", "--OFF", "-f", "/dev/stdin"],
        input=script,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout
    return [1000 * float(word.replace("¯", "-")) / BOOK["items"] for word in output.split()]


def report(apl: str, title: str, group: dict, pattern: str) -> None:
    chosen = [case for case in cases(group) if re.search(pattern, f"{title} {case[0]}")]
    if not chosen:
        return
    columns = {
        name: time_type(apl, items, chosen)
        for name, items in BOOK["types"].items()
        if name not in group.get("skip", [])
    }
    print(f"\n{title:28}" + "".join(f"{name:>8} " for name in columns))
    for i, (phrase, shape) in enumerate(chosen):
        line = f"{phrase:19}{shape:9}"
        for times in columns.values():
            mark = "!" if times[i] > OUTLIER * max(median(times), 0.1) else " "
            line += f"{times[i]:8.2f}{mark}" if times[i] >= 0 else f"{'error':>8} "
        print(line)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    for title, group in BOOK["groups"].items():
        report(sys.argv[1], title, group, sys.argv[2] if len(sys.argv) == 3 else "")


if __name__ == "__main__":
    main()
