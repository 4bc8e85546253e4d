⍝ What a call costs: the same small job as a lambda, a ∇ function, a dfn and a dop, in nanoseconds.

∇Z←A FUNCTION B
Z←A+B
∇

∇F TIMED NAME;I;N;START;X
N←3000000 ⋄ X←0
START←⎕FIO[50] 1000000
⍎':For I :In ⍳N ⋄ X←I ',F,' X ⋄ :EndFor'
(20↑NAME),6 1⍕1000×((⎕FIO[50] 1000000)-START)÷N
∇

lambda←{⍺+⍵}
)DIALECT DYALOG
dfn←{⍺+⍵}
guarded←{⍵<0:0 ⋄ ⍺+⍵}
inner←{add←{⍺+⍵} ⋄ 0+⍺ add ⍵}
dop←+{⍺ ⍺⍺ ⍵}
trapped←{0::0 ⋄ ⍺+⍵}
)DIALECT GNU

'+' TIMED 'no call'
'lambda' TIMED 'lambda'
'FUNCTION' TIMED '∇ function'
'dfn' TIMED 'dfn'
'guarded' TIMED 'with a guard'
'inner' TIMED 'with an inner dfn'
'dop' TIMED 'dop'
'trapped' TIMED 'error guard'

START←⎕FIO[50] 1000000
X←0 {⍵=0:⍺ ⋄ (⍺+⍵) ∇ ⍵-1} 3000000
(20↑'tail call'),6 1⍕1000×((⎕FIO[50] 1000000)-START)÷3000000
