#!/usr/bin/env apl
⍝ The benchmark that Jürgen Sauermann posted for GNU APL's packed ravels, by the same method:
⍝ a million elements, the cycle counter, and the least of three warmed runs. Like the post it
⍝ uses one core, except in the last column.

N←1000000
CORES←⎕SYL[26;2]
⎕SYL[26;2]←1

⍝ The post's three lines, and a second argument of each kind.
AI_cell←⍳N
AI64←AI_cell+0
AF64←AI_cell×1.0
BI64←⌽AI64
BF64←⌽AF64
AC16←⎕UCS 945+24|AI_cell
BC16←⌽AC16

⍝ Cycles per element for A F B: the least of the last three runs. Those before them warm the
⍝ caches, for 50 ms or 100 runs, since a third-level cache takes dozens of runs to fill.
∇Z←A (F TIME) B;RESULT;START;TIMES
  TIMES←⍬
AGAIN:RESULT←0
  START←⎕FIO ¯1
  RESULT←A F B
  TIMES←TIMES,(⎕FIO ¯1)-START
  →((103>≢TIMES)∧(+/¯3↓TIMES)<0.05×⎕FIO ¯2)/AGAIN
  Z←(⌊/¯3↑TIMES)÷N
∇

⍝ One line of the table: F on A and B stored as cells, stored as TYPE, and as they are;
⍝ then stored as TYPE again, on all cores.
∇POST (F ROW) ARGUMENTS;GLYPH;BEFORE;AFTER;TYPE;A;B;A_CELLS;B_CELLS;A_PACKED;B_PACKED;EXPECTED;SLOW;FAST;SHARED;LINE
  (GLYPH BEFORE AFTER)←POST
  (TYPE A B)←ARGUMENTS
  A_CELLS←'CELLS' ⎕RPT A ⋄ B_CELLS←'CELLS' ⎕RPT B
  A_PACKED←TYPE ⎕RPT A ⋄ B_PACKED←TYPE ⎕RPT B
  EXPECTED←A_CELLS F B_CELLS
  EXPECTED CHECK (A_PACKED F B_PACKED) (A F B)
  SLOW←A_CELLS (F TIME) B_CELLS
  FAST←A_PACKED (F TIME) B_PACKED
  ⎕SYL[26;2]←CORES
  EXPECTED CHECK ,⊂A_PACKED F B_PACKED
  SHARED←A_PACKED (F TIME) B_PACKED
  ⎕SYL[26;2]←1
  LINE←(12↑TYPE,' ',GLYPH),'│',(9 1⍕BEFORE,AFTER),' │',(9 2⍕SLOW,FAST)
  LINE,(8 0⍕SLOW÷FAST),'× │',(9 2⍕A (F TIME) B),' │',7 2⍕SHARED
∇

∇EXPECTED CHECK RESULTS
  ⎕ES (~∧/RESULTS≡¨⊂EXPECTED)/'A packed result differs from the per-cell one'
∇

∇RULE
  (12⍴'─'),'┼',(19⍴'─'),'┼',(28⍴'─'),'┼',(10⍴'─'),'┼',7⍴'─'
∇

INTEGERS←'INT64' AI64 BI64
FLOATS←'FLOAT64' AF64 BF64
CHARACTERS←'UNICODE16' AC16 BC16

'Ravel types as built:'
'  AI_cell  ',⎕RPT AI_cell
'  AI64     ',⎕RPT AI64
'  AF64     ',⎕RPT AF64
'  AC16     ',⎕RPT AC16
'  AI64<BI64 gives ',⎕RPT AI64<BI64
''
'Cycles per element, on ',(⍕N),' elements:'
''
'            │     the post      │         measured here      │          │    all'
'Operation   │ baseline   packed │ per cell   packed speed-up │ as built │  cores'
RULE
'⌈' 20.4 1.1 (⌈ROW) INTEGERS
'⌊' 20.4 1.1 (⌊ROW) INTEGERS
'=' 21 0.5 (=ROW) INTEGERS
'≠' 21 0.5 (≠ROW) INTEGERS
'<' 21 0.5 (<ROW) INTEGERS
'≤' 21 0.5 (≤ROW) INTEGERS
'>' 21 0.5 (>ROW) INTEGERS
'≥' 21 0.5 (≥ROW) INTEGERS
RULE
'=' 21 0.5 (=ROW) FLOATS
'≠' 21 0.5 (≠ROW) FLOATS
'<' 21 0.5 (<ROW) FLOATS
'≤' 21 0.5 (≤ROW) FLOATS
'>' 21 0.5 (>ROW) FLOATS
'≥' 21.5 1 (≥ROW) FLOATS
RULE
'+' 21 21 (+ROW) INTEGERS
'-' 21 21 (-ROW) INTEGERS
'×' 21 21 (×ROW) INTEGERS
'+' 1.1 1.1 (+ROW) FLOATS
'-' 1.1 1.1 (-ROW) FLOATS
'×' 1.1 1.1 (×ROW) FLOATS
RULE
'=' 80 4 (=ROW) CHARACTERS
'≠' 80 4 (≠ROW) CHARACTERS
''
'The last column is for the packed arrays on all cores: here ',(⍕CORES),'.'
'The post only plans the character rows: their packed figure is its estimate.'
'Here every float comparison honours ⎕CT, and integer + - × detect overflow.'
⎕SYL[26;2]←CORES
