⍝ Conway's Game of Life: a glider crosses a board whose edges wrap around.

∇Z←NEXT BOARD;AROUND
  ⍝ Adding the nine shifted copies of the board counts each cell and its neighbours.
  AROUND←⊃+/,¯1 0 1∘.⊖¯1 0 1⌽¨⊂BOARD
  Z←(AROUND=3)∨BOARD∧AROUND=4
∇

SHOW←{'·#'[1+⍵]}
AFTER←{(NEXT⍣⍺) ⍵}

GLIDER←6 8↑3 3⍴0 1 0 0 0 1 1 1 1
SHOW¨0 1 2 4 8 12 AFTER¨⊂GLIDER

⍝ It moves one cell diagonally in four steps, so 4×6∧8 steps bring it home.
'Home again after',(4×6∧8),'steps:',GLIDER≡(4×6∧8) AFTER GLIDER
