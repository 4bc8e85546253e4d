"""What pip calls to build a wheel. It runs configure and make, and so needs no Python package."""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

FOLDERS = ["build-aux", "docs", "examples", "lib", "src", "tests"]
FILES = ["aclocal.m4", "config.h.in", "configure", "configure.ac", "*.am", "Makefile.in"]

METADATA = """\
Metadata-Version: 2.1
Name: ravel-apl
Version: {version}
Summary: A fast APL interpreter, for Python and Jupyter
License: GPL-3.0-or-later
Requires-Python: >=3.8
Requires-Dist: numpy
Provides-Extra: jupyter
Requires-Dist: ipykernel>=6; extra == "jupyter"
"""
WHEEL = "Wheel-Version: 1.0\nGenerator: ravel-apl\nRoot-Is-Purelib: false\nTag: {tag}\n"


class UnsupportedOperation(Exception):
    """The name by which a front end learns that there will be no source distribution."""


def copy_sources(copy: Path) -> None:
    """Building in a copy leaves the checkout alone, and works even if that has been configured."""
    built = shutil.ignore_patterns("*.o", ".deps", ".dirstamp")
    for folder in filter(os.path.isdir, FOLDERS):
        shutil.copytree(folder, copy / folder, ignore=built)
    for pattern in FILES:
        for file in Path().glob(pattern):
            shutil.copy2(file, copy)


def build_package(tree: Path) -> dict[str, bytes]:
    """The contents of each file of the package, by its path in the wheel."""
    settings = {"CFLAGS": "", "MAKEFLAGS": f"-j{os.cpu_count() or 1}", **os.environ}
    configure = ["sh", "configure", "--with-python", f"PYTHON={sys.executable}"]
    commands = [configure, ["make", "python-package"]]
    if not (tree / "configure").exists():
        commands.insert(0, ["autoreconf", "-i"])
    for command in commands:
        subprocess.run(command, cwd=tree, env=settings, check=True)
    staged = tree / "python"
    files = sorted(path for path in staged.rglob("*") if path.is_file())
    return {str(path.relative_to(staged)): path.read_bytes() for path in files}


def wheel_tag() -> str:
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    return f"{python}-{python}{sys.abiflags}-{re.sub('[-.]', '_', sysconfig.get_platform())}"


def record_line(name: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(contents)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    version = re.findall(r"AC_INIT\(.*, \[(.*)\]\)", Path("configure.ac").read_text("utf-8"))[0]
    stem = f"ravel_apl-{version}"
    with tempfile.TemporaryDirectory() as tree:
        copy_sources(Path(tree))
        files = build_package(Path(tree))
    for kernel in sorted(Path("src/python/kernels").glob("*.json")):
        place = f"{stem}.data/data/share/jupyter/kernels/{kernel.stem}/kernel.json"
        files[place] = kernel.read_bytes()
    files[f"{stem}.dist-info/COPYING"] = Path("COPYING").read_bytes()
    files[f"{stem}.dist-info/METADATA"] = METADATA.format(version=version).encode()
    files[f"{stem}.dist-info/WHEEL"] = WHEEL.format(tag=wheel_tag()).encode()
    record = f"{stem}.dist-info/RECORD"
    lines = [record_line(name, contents) for name, contents in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()

    wheel_name = f"{stem}-{wheel_tag()}.whl"
    with zipfile.ZipFile(Path(wheel_directory, wheel_name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, contents in files.items():
            wheel.writestr(name, contents)
    return wheel_name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("use make dist, whose tarball pip can install")
