⍝ Every way to place N queens so that none attacks another, found breadth first.
⍝ A row of PLACED is one partial solution: the column of the queen on each rank so far.

∇Z←N EXTEND PLACED;NEW;SHIFT;RISE
  Z←N⌿PLACED
  NEW←(≢Z)⍴⍳N
  SHIFT←|Z-[1]NEW
  RISE←⌽⍳2⊃⍴Z
  Z←(∧/(SHIFT≠0)∧SHIFT≠[2]RISE)⌿Z,NEW
∇

∇Z←QUEENS N
  Z←⍪⍳N
MORE:→(N=2⊃⍴Z)/0
  Z←N EXTEND Z
  →MORE
∇

BOARD←{'·Q'[1+⍵∘.=⍳≢⍵]}

'Size' 'Solutions',(3+⍳6),[0.5]{≢QUEENS ⍵}¨3+⍳6
''
BOARD¨↓QUEENS 6
