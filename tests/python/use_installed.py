"""Uses an installed package and runs a notebook on each of its kernels, for tests/portability."""

import nbclient
import nbformat.v4 as notebooks
import numpy

from ravel_apl import APL

apl = APL()
apl["X"] = numpy.arange(5.0)
assert apl.eval("+/X") == 10.0
assert apl.fn("{⍺+.×⍵}")([1, 2], [3, 4]) == 11
apl.run(")COPY 5 FILE_IO")

for kernel, depth in [("ravel-apl", "2\n"), ("ravel-apl-dyalog", "¯2\n")]:
    cells = [notebooks.new_code_cell(code) for code in ["≡1 (2 3)", ")PLOT 1 4 9"]]
    done = nbclient.execute(notebooks.new_notebook(cells=cells), kernel_name=kernel)
    assert done.cells[0].outputs[0].text == depth
    assert done.cells[1].outputs[0].data["image/svg+xml"].startswith("<svg")
print("installed package and kernels: passed")
