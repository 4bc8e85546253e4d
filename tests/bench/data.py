"""Reads large CSV and JSON files, beside pandas and Python's json.

Each reader is a whole process, which prints a checksum and the microseconds that the reading took.
"""

import json
import math
import os
import random
import sys
import tempfile
from pathlib import Path

from processes import run

CITIES = ["Oslo", "Lyon", "São Paulo", "Kraków", "Osaka", "Cape Town", "Wellington"]
CSV_ROWS = 1_000_000
JSON_RECORDS = 585_000  # They make 100 MB.

# A title, the statement in APL and its checksum, and the same for Python with what it imports.
JOBS = [
    (
        "CSV, a million rows",
        ("X←⎕CSV['header' 'columns'] 'rows.csv'", "+/1 6⊃X"),
        ("pandas", "x = pandas.read_csv('rows.csv')", "x.price.sum()"),
    ),
    (
        "JSON, 100 MB",
        ("X←1 ⎕JSON 'records.json'", "+/X.score"),
        ("json", "x = json.load(open('records.json', 'rb'))", "sum(r['score'] for r in x)"),
    ),
]


def write_files(folder: Path) -> None:
    chance = random.Random(1)
    with open(folder / "rows.csv", "w", encoding="utf-8") as file:
        file.write("id,date,city,product,units,price\n")
        for i in range(CSV_ROWS):
            date = f"2024-{i % 12 + 1:02}-{i % 28 + 1:02}"
            product = f"item{chance.randrange(5000)}"
            price = f"{500 * chance.random():.2f}"
            file.write(f"{i},{date},{CITIES[i % 7]},{product},{chance.randrange(100)},{price}\n")
    with open(folder / "records.json", "w", encoding="utf-8") as file:
        for i in range(JSON_RECORDS):
            record = {
                "id": i,
                "name": f"user{i}",
                "email": f"user{i}@example.com",
                "score": round(1000 * chance.random(), 2),
                "active": i % 3 > 0,
                "tags": [f"a{i % 17}", f"b{i % 5}"],
                "address": {"city": CITIES[i % 7], "zip": f"{i % 99999:05}"},
                "note": None,
            }
            text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
            file.write(("," if i else "[") + text + "\n")
        file.write("]")


def measure(title: str, command: list[str], folder: str) -> float:
    """Prints the better of two runs, and gives the checksum."""
    runs = [run(*command, folder=folder) for _ in range(2)]
    seconds = min(float(each.output.split()[1]) for each in runs) / 1e6
    print(f"{title:32}{seconds:6.2f}{runs[0].megabytes:12.0f}", flush=True)
    return float(runs[0].output.split()[0])


def report(apl: str) -> bool:
    """False if a peer's answer is not ours. pandas runs only if $NUMPY_PYTHON is set."""
    pythons = {"json": sys.executable, "pandas": os.environ.get("NUMPY_PYTHON")}
    all_agree = True
    print(f"\n{'data':26}{'seconds':>12}{'peak MB':>12}")
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder))
        for title, (statement, checksum), (module, reading, summing) in JOBS:
            timed = f"⎕PP←15 ⋄ T←⎕FIO[50] 1E6 ⋄ {statement} ⋄ T←(⎕FIO[50] 1E6)-T ⋄ ({checksum}),T"
            ours = measure(f"{title}: apl", [apl, "-e", timed], folder)
            python = pythons[module]
            if python:
                script = (
                    f"import time, {module}; start = time.perf_counter(); {reading}; "
                    f"taken = time.perf_counter() - start; print({summing}, 1e6 * taken)"
                )
                theirs = measure(f"{title}: {module}", [python, "-c", script], folder)
                all_agree &= math.isclose(ours, theirs, rel_tol=1e-9)
    return all_agree
