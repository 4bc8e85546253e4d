#!/usr/bin/env python3
"""Runs the benchmarks of docs/performance.md. ./bootstrap bench builds APL and passes on the rest.

$CBQN, $NUMPY_PYTHON and $GNU_APL name the peers to run beside us; none is needed. Every case runs
twice in each, in alternating order, and their answers must agree. The lead is the time of the
faster of CBQN and NumPy over ours, and ~ marks a case whose two runs are over 10% apart.
"""

import argparse
import math
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

import data
import growth
import processes
from cases import CASES, Case, Language, program

HERE = Path(__file__).resolve().parent
GROUPS = list(dict.fromkeys(case.group for case in CASES))
OTHER_PARTS = [
    "programs",
    "growth",
    "mailing-list",
    "limit",
    "building",
    "threads",
    "python",
    "start",
    "data",
    "large",
]
PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Result:
    checksum: float
    microseconds: float


@dataclass(frozen=True)
class Runner:
    name: str
    language: Language
    command: tuple[str, ...]

    def run(self, case: Case) -> Result | None:
        """None if the program fails."""
        settings = {"NPY_DISABLE_CPU_FEATURES": case.numpy_disables, **os.environ}
        with tempfile.TemporaryDirectory() as folder:
            script = Path(folder, "case")
            script.write_text(program(case, self.language), "utf-8")
            try:
                output = subprocess.run(
                    [*self.command, script],
                    cwd=folder,
                    env=settings,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=PATIENCE_SECONDS,
                ).stdout
                checksum, microseconds = map(float, output.decode().replace("¯", "-").split())
            except (subprocess.TimeoutExpired, ValueError):
                return None
        return Result(checksum, microseconds)


@dataclass(frozen=True)
class Row:
    case: Case
    times: dict[str, float]  # Of each runner that did not fail.
    lead: float | None
    is_noisy: bool
    fault: str


def measure(case: Case, runners: list[Runner], rounds: int) -> Row:
    """A round takes the better of two runs; times and the lead are the medians of the rounds'."""
    results: dict[str, list[Result | None]] = {runner.name: [] for runner in runners}
    for runner in (runners + runners[::-1]) * rounds:
        results[runner.name].append(runner.run(case))
    sound = {name: list(filter(None, runs)) for name, runs in results.items() if all(runs)}
    pairs = {
        name: [sorted((a.microseconds, b.microseconds)) for a, b in zip(runs[::2], runs[1::2])]
        for name, runs in sound.items()
    }
    times = {name: median(best for best, _ in each) for name, each in pairs.items()}
    is_noisy = any(worst > 1.1 * best for each in pairs.values() for best, worst in each)
    if "apl" not in sound:
        return Row(case, times, None, is_noisy, "failed")
    checksums = [result.checksum for runs in sound.values() for result in runs]
    if not all(math.isclose(checksum, checksums[0], rel_tol=1e-9) for checksum in checksums):
        return Row(case, times, None, is_noisy, "the answers differ")
    rivals = [pairs[name] for name in ("CBQN", "NumPy") if name in pairs]
    leads = [
        min(rival[0] for rival in each) / ours[0]
        for ours, *each in zip(pairs["apl"], *rivals)
        if each
    ]
    return Row(case, times, median(leads) if leads else None, is_noisy, "")


def report_group(group: str, runners: list[Runner], options: argparse.Namespace) -> list[Row]:
    rows: list[Row] = []
    for case in CASES:
        if case.group != group or options.only not in case.name:
            continue
        if not rows:
            names = "".join(f"{runner.name:>12}" for runner in runners)
            print(f"\n{group + ' (µs)':26}{names}{'lead':>10}")
        able = [runner for runner in runners if runner.language < len(case.forms)]
        row = measure(case, able, options.rounds)
        shown = {runner.name: "failed" for runner in able}
        shown |= {name: f"{time:.2f}" for name, time in row.times.items()}
        line = "".join(f"{shown.get(runner.name, ''):>12}" for runner in runners)
        line += f"{row.lead:10.2f}" if row.lead else f"  {row.fault}"
        print(f"{case.name:26}{line}{' ~' if row.is_noisy else ''}".rstrip(), flush=True)
        rows.append(row)
    return rows


def report_leads(rows: list[Row]) -> None:
    subsets = {group: [row for row in rows if row.case.group == group] for group in GROUPS}
    primitives = [r for r in rows if r.case.file == "cases.toml" and r.case.group != "modern"]
    phrases = [row for row in rows if row.case.file == "wide.toml"]
    subsets |= {"post to loop": primitives, "cells to idiom": phrases}
    subsets |= {"post to idiom": primitives + phrases}
    print(f"\n{'lead':26}{'cases':>12}{'mean':>12}{'worst':>12}")
    for title, subset in (subsets | {"all": rows}).items():
        leads = {row.case.name + " in " + row.case.group: row.lead for row in subset if row.lead}
        if leads:
            worst = min(leads, key=leads.__getitem__)
            mean = geometric_mean(leads.values())
            print(f"{title:26}{len(leads):12}{mean:12.2f}{leads[worst]:12.2f}  {worst}")


def report_other(part: str, apl: str) -> None:
    """The C benchmarks and the Python package are built beside the program."""
    build = Path(apl).parent
    sys.stdout.flush()
    if part == "start":
        processes.report_start(apl)
    elif part == "large":
        processes.report_large(apl)
    elif part == "mailing-list":
        print(flush=True)
        subprocess.run([apl, HERE.parents[1] / "examples" / "mailing-list.apl"], check=True)
    elif part != "python":
        subprocess.run([build / f"bench-{part}"], check=True)
    elif (build / "python").is_dir():
        python = os.environ.get("PYTHON", "/usr/bin/python3")
        settings = os.environ | {"PYTHONPATH": str(build / "python")}
        subprocess.run([python, HERE / "from_python.py"], env=settings, check=True)


def program_path(name: str) -> str:
    found = shutil.which(name)
    if not found:
        sys.exit(f"compare.py: there is no program {name}")
    return os.path.abspath(found)


def find_runners(apl: str) -> list[Runner]:
    peers = [
        ("CBQN", "CBQN", Language.BQN, []),
        ("NumPy", "NUMPY_PYTHON", Language.PYTHON, []),
        ("GNU", "GNU_APL", Language.APL, processes.AS_SCRIPT),
    ]
    return [Runner("apl", Language.APL, (apl, *processes.AS_SCRIPT))] + [
        Runner(name, language, (program_path(os.environ[variable]), *flags))
        for name, variable, language, flags in peers
        if os.environ.get(variable)
    ]


def use_cores(count: int) -> None:
    """Children inherit the choice, and NumPy's BLAS is told of it."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-count:])
        count = len(os.sched_getaffinity(0))
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = str(count)
    # These would hold it to the kernels of an older CPU.
    for setting in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(setting, None)
    print(f"cores: {count}")


def read_options() -> argparse.Namespace:
    parts = GROUPS + OTHER_PARTS
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apl", type=program_path, metavar="APL")
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; by default all but large"
    )
    parser.add_argument("--cores", type=int, default=1, help="how many to run on (1)")
    parser.add_argument("--rounds", type=int, default=1, help="take the median of this many (1)")
    parser.add_argument("--only", default="", metavar="TEXT", help="cases with this in their names")
    options = parser.parse_intermixed_args()
    for part in set(options.parts) - set(parts):
        parser.error(f"there is no part {part}")
    if min(options.cores, options.rounds) < 1:
        parser.error("--cores and --rounds must be at least 1")
    return options


def main() -> int:
    options = read_options()
    runners = find_runners(options.apl)
    gnu = next((runner.command[0] for runner in runners if runner.name == "GNU"), None)
    rows: list[Row] = []
    all_right = True
    use_cores(options.cores)
    for part in options.parts or [part for part in GROUPS + OTHER_PARTS if part != "large"]:
        if part in GROUPS:
            # GNU APL needs minutes for some groups, so it runs only those that are asked for.
            with_gnu = bool(options.parts) or part == "post"
            rows += report_group(part, [r for r in runners if with_gnu or r.name != "GNU"], options)
        elif part == "programs":
            all_right = processes.report_programs(options.apl, gnu, options.only)
        elif part == "growth":
            all_right &= growth.report(options.apl, options.only)
        elif part == "data":
            all_right &= data.report(options.apl)
        else:
            report_other(part, options.apl)
    if any(row.lead for row in rows):
        report_leads(rows)
    faults = [row.case.name for row in rows if row.fault]
    if faults:
        print("failed, or gave another answer than a peer:", ", ".join(faults))
    return 0 if all_right and not faults else 1


if __name__ == "__main__":
    sys.exit(main())
