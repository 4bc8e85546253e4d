"""memo.apl, with a dict."""

import time

LEFT = ["acgt"[i * i // 7 % 4] for i in range(1, 301)]
RIGHT = ["acgt"[i * i // 11 % 4] for i in range(1, 301)]
memo: dict[tuple[int, int], int] = {}


def distance(key: tuple[int, int]) -> int:
    if key in memo:
        return memo[key]
    i, j = key
    z = i + j
    if i and j:
        z = min(
            (LEFT[i - 1] != RIGHT[j - 1]) + distance((i - 1, j - 1)),
            1 + distance((i, j - 1)),
            1 + distance((i - 1, j)),
        )
    memo[key] = z
    return z


start = time.perf_counter()
answer = distance((300, 300))
print(answer, len(memo), round(1e6 * (time.perf_counter() - start)))
