"""Times APL called from Python, with its conversions, beside the same work in NumPy."""

import timeit
from typing import Any, Callable

import numpy

from ravel_apl import APL


def microseconds(work: Callable[[], Any]) -> float:
    batch = max(1, int(0.02 / timeit.timeit(work, number=1)))
    return 1e6 * min(timeit.repeat(work, number=batch, repeat=9)) / batch


def main() -> None:
    apl = APL()
    a, b = numpy.random.default_rng(1).random((2, 1_000_000))
    few = a[:10]
    cases: list[tuple[str, list[Any], Callable[[], Any]]] = [
        ("{1+⍵×2+⍵×3+⍵×4}", [a], lambda: 1 + a * (2 + a * (3 + a * 4))),
        ("{+/(⍺-⍵)*2}", [a, b], lambda: ((a - b) ** 2).sum()),
        ("{(⍺×⍵)+⍺-⍵}", [a, b], lambda: a * b + (a - b)),
        ("{+/(⍵>0.25)∧⍵<0.75}", [a], lambda: numpy.count_nonzero((a > 0.25) & (a < 0.75))),
        ("+", [a, b], lambda: a + b),
        ("{+/⍺×⍵}", [few, few], lambda: (few * few).sum()),
        ("+", [few, few], lambda: few + few),
        ("+", [1, 2], lambda: numpy.add(1, 2)),
    ]
    print(f"\n{'from Python (µs)':26}{'items':>9}{'apl':>12}{'NumPy':>12}{'lead':>10}")
    for source, arguments, in_numpy in cases:
        function = apl.fn(source)
        numpy.testing.assert_allclose(function(*arguments), in_numpy())
        ours = microseconds(lambda: function(*arguments))
        theirs = microseconds(in_numpy)
        items = numpy.size(arguments[0])
        print(f"{source:26}{items:9}{ours:12.1f}{theirs:12.1f}{theirs / ours:10.2f}")


if __name__ == "__main__":
    main()
