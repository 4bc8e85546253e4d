"""Tells configure about this Python: settings.py PREFIX prints three assignments for the shell.

It fails if Python is too old or has no headers, or if it lacks a module named after the prefix.
"""

import importlib.util
import os
import shlex
import site
import sys
import sysconfig


def packages_directory(prefix: str) -> str:
    """One under the prefix that Python searches, or else the usual one, for PYTHONPATH."""
    for directory in [*site.getsitepackages(), site.getusersitepackages()]:
        if directory.startswith(os.path.join(prefix, "lib")):
            return "${exec_prefix}/" + os.path.relpath(directory, prefix)
    return "${exec_prefix}/lib/python%d.%d/site-packages" % sys.version_info[:2]


def main(prefix: str, *modules: str) -> None:
    headers = sysconfig.get_path("include")
    if sys.version_info[:2] < (3, 8) or not os.path.exists(os.path.join(headers, "Python.h")):
        sys.exit("Python 3.8 or later is needed, with its headers")
    if not all(map(importlib.util.find_spec, modules)):
        sys.exit("a module is missing")
    print("PYTHON=" + shlex.quote(sys.executable))
    print("PYTHON_CPPFLAGS=" + shlex.quote("-isystem " + headers))
    print(": ${pythondir=%s}" % shlex.quote(packages_directory(prefix)))


if __name__ == "__main__":
    main(*sys.argv[1:])
