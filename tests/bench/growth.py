#!/usr/bin/env python3
"""Checks that work grows in step with its size, and times two programs beside CPython.

Each case of growth/cases.toml is timed at N and at ten times N. Work in proportion grows about 10
times, and quadratic work about 100. The exit status is 0 if every case passes.
"""

import argparse
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

FOLDER = Path(__file__).resolve().with_name("growth")
SMALL = 20_000
MOST_GROWTH = 35
PATIENCE_SECONDS = 10
RUNS = 3


def script_of(setup: str, work: str, check: str, size: int, turns: int) -> str:
    """It prints the result of the check, and the microseconds that the work took."""
    lines = ["∇Work", "I←1", f"again:{work}", f"→({turns}≥I←I+1)/again", "∇", f"N←{size}", setup]
    lines += ["Start←⎕FIO[50] 1000000", "Work", "Took←(⎕FIO[50] 1000000)-Start", f"({check}),Took"]
    return "\n".join(lines) + "\n"


def best_run(*command: str | Path) -> tuple[list[str], float]:
    """The answers that a program prints, and the least of the times that it prints after them."""
    runs = [
        subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=True,
            timeout=PATIENCE_SECONDS,
        ).stdout.split()
        for _ in range(RUNS)
    ]
    return runs[0][:-1], min(float(words[-1]) for words in runs)


def time_case(apl: str, case: list[str], size: int, is_loop: bool) -> float | None:
    """None if the case fails, takes too long or gives a wrong result."""
    setup, work, check = case
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".apl") as script:
        script.write(script_of(setup, work, check, size, size if is_loop else 1))
        script.flush()
        try:
            answers, microseconds = best_run(apl, script.name)
        except subprocess.SubprocessError:
            return None
    return max(microseconds, 1) if answers == ["1"] else None


def report_growth(apl: str, only: str) -> bool:
    print(f"\n{'growth (µs)':32}{SMALL:12,}{10 * SMALL:12,}{'growth':>10}")
    all_passed = True
    for kind, cases in tomllib.loads((FOLDER / "cases.toml").read_text("utf-8")).items():
        for name, case in cases.items():
            if only not in name:
                continue
            small = time_case(apl, case, SMALL, kind == "loop")
            large = time_case(apl, case, 10 * SMALL, kind == "loop") if small else None
            figures = ""
            passed = False
            if small and large:
                figures = f"{small:12,.0f}{large:12,.0f}{large / small:10.0f}"
                passed = large <= MOST_GROWTH * small
            print(f"{name:32}{figures}{'' if passed else '  failed'}", flush=True)
            all_passed &= passed
    return all_passed


def report_programs(apl: str, only: str) -> bool:
    print(f"\n{'beside CPython (ms)':32}{'apl':>12}{'CPython':>12}{'lead':>10}")
    all_agree = True
    for path in sorted(path for path in FOLDER.glob("*.apl") if only in path.stem):
        ours, our_time = best_run(apl, path)
        theirs, their_time = best_run(sys.executable, path.with_suffix(".py"))
        row = f"{our_time / 1e3:12.1f}{their_time / 1e3:12.1f}{their_time / our_time:10.2f}"
        print(f"{path.stem:32}{row}{'' if ours == theirs else '  the answers differ'}", flush=True)
        all_agree &= ours == theirs
    return all_agree


def report(apl: str, only: str) -> bool:
    """False if anything failed."""
    all_agree = report_programs(apl, only)
    return report_growth(apl, only) and all_agree


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apl", metavar="APL")
    parser.add_argument("--only", default="", metavar="TEXT", help="cases with this in their names")
    options = parser.parse_args()
    sys.exit(0 if report(options.apl, options.only) else 1)
