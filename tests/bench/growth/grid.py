"""grid.apl, with a deque."""

import time
from collections import deque

SIDE = 500


def search(is_open: list[list[bool]], origin: tuple[int, int]) -> list[list[int]]:
    moves = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    steps = [[-1] * len(row) for row in is_open]
    steps[origin[0]][origin[1]] = 0
    queue = deque([origin])
    while queue:
        row, column = queue.popleft()
        for down, right in moves:
            r, c = row + down, column + right
            if steps[r][c] < 0 and is_open[r][c]:
                steps[r][c] = steps[row][column] + 1
                queue.append((r, c))
    return steps


grid = [
    [0 < r <= SIDE and 0 < c <= SIDE and (r + c * c) % 7 != 0 for c in range(SIDE + 2)]
    for r in range(SIDE + 2)
]
start = time.perf_counter()
found = search(grid, (1, 1))
took = round(1e6 * (time.perf_counter() - start))
print(max(map(max, found)), sum(n >= 0 for row in found for n in row), took)
