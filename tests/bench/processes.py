"""Measures whole processes: the programs, start-up, peaks of memory, and large files."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, mean, median

PROGRAMS = Path(__file__).resolve().with_name("programs")
AS_SCRIPT = ["--script", "--noSV", "--OFF", "-f"]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # At the peak.
    output: bytes


def run(*command: str | Path, folder: str | None = None) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, output)


def time_program(apl: str, path: Path, runs: int) -> tuple[float, bool]:
    """The median of the runs in milliseconds, and whether each printed what it should."""
    with tempfile.TemporaryDirectory() as folder:  # GNU APL leaves its history behind.
        results = [run(apl, *AS_SCRIPT, path, folder=folder) for _ in range(runs)]
    expected = path.with_suffix(".out").read_bytes().split()
    is_right = all(result.output.split() == expected for result in results)
    return 1e3 * median(result.seconds for result in results), is_right


def report_programs(apl: str, gnu: str | None, only: str) -> bool:
    """False if we printed the wrong thing."""
    print(f"\n{'programs (ms)':26}{'apl':>12}" + (f"{'GNU':>12}{'speed-up':>10}" if gnu else ""))
    speed_ups: dict[str, float] = {}
    all_right = True
    for path in sorted(path for path in PROGRAMS.glob("*.apl") if only in path.stem):
        ours, is_right = time_program(apl, path, 9)
        all_right &= is_right
        row = f"{path.stem:26}{ours:12.1f}"
        if gnu:
            theirs, agrees = time_program(gnu, path, 3)
            speed_ups[path.stem] = theirs / ours
            row += f"{theirs:12.1f}{theirs / ours:10.1f}" + (
                "" if agrees else "  GNU's output differs"
            )
        print(row + ("" if is_right else "  our output is wrong"), flush=True)
    if speed_ups:
        worst = min(speed_ups, key=speed_ups.__getitem__)
        average = geometric_mean(speed_ups.values())
        print(
            f"speed-up over {len(speed_ups)} programs:",
            f"mean {average:.1f}, worst {speed_ups[worst]:.1f} ({worst})",
        )
    return all_right


def report_start(apl: str) -> None:
    print("\nstart-up (ms)")
    for title, command in [("apl -e 1+1", [apl, "-e", "1+1"]), ("true", ["true"])]:
        print(f"{title:26}{1e3 * mean(run(*command).seconds for _ in range(500)):12.2f}")


def report_large(apl: str) -> None:
    """It needs 3 GB of memory, and as much room for temporary files."""
    lines = "5E8⍴(69⍴'abc de'),⎕UCS 10"
    saving = ["A←0.5+⍳125E6", "T←⎕FIO[50] 1E6", ")SAVE ./big", "(⎕FIO[50] 1E6)-T"]

    def session(*statements: str) -> Run:
        return run(apl, *(word for line in statements for word in ("-e", line)), folder=folder)

    def show(title: str, result: Run) -> None:
        print(f"{title:26}{result.seconds:12.2f}{result.megabytes:12.0f}", flush=True)

    print(f"\n{'large work':26}{'seconds':>12}{'peak MB':>12}")
    with tempfile.TemporaryDirectory() as folder:
        show("+/1E9⍴1 0", session("+/1E9⍴1 0"))
        show("+/A×B+C, 1E8 floats each", session("C←1+B←1+A←0.5+⍳1E8", "+/A×B+C"))
        session(f"({lines}) ⎕FIO[7] 'w' ⎕FIO[3] 'text'")
        show("⎕FIO[26] of 500 MB", session("⍴⎕FIO[26] 'text'"))
        show("⎕FIO[49] of the same", session("⍴⎕FIO[49] 'text'"))
        show(
            "one read of the same",
            run("dd", "if=text", "of=/dev/null", "bs=512M", "status=none", folder=folder),
        )
        saved = session(*saving)
        show(")SAVE of 1 GB", Run(float(saved.output) / 1e6, saved.megabytes, b""))
        show(
            "cp and sync of the same",
            run("sh", "-c", "cp big.aplw copy && sync copy", folder=folder),
        )
        show(")LOAD of the same", session(")LOAD ./big"))
