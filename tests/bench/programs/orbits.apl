⍝ Small matrices: five bodies under gravity, and a Kalman filter that tracks one of them.
∇Z←MASS Pull AT;D;R
 D←(5 5 3⍴AT)-2 1 3⍉5 5 3⍴AT
 R←(0.01++/D×D)*1.5
 Z←+/[2]D×[1 2](5 5⍴MASS)÷R
∇

∇TRACK←MASS Simulate STEPS;AT;SPEED
 AT←5 3⍴0 0 0 1 0 0 0 2 0 ¯3 0 0.1 0 ¯4 ¯0.1
 SPEED←5 3⍴0 0 0 0 1 0 ¯0.7 0 0 0 ¯0.57 0 0.5 0 0
 TRACK←0 2⍴0
Next:SPEED←SPEED+0.01×MASS Pull AT
 AT←AT+0.01×SPEED
 TRACK←TRACK⍪AT[2;1 2]
 →(0<STEPS←STEPS-1)/Next
∇

∇X←Filter TRACK;F;H;P;K;I;EYE
 EYE←(⍳4)∘.=⍳4
 F←EYE+0.01×4 4↑0 ¯2↓(2 2⍴0),2 4↑EYE
 H←2 4↑EYE ⋄ P←EYE ⋄ X←4⍴0 ⋄ I←0
Next:→((≢TRACK)<I←I+1)/0
 X←F+.×X ⋄ P←(0.001×EYE)+F+.×P+.×⍉F
 K←P+.×(⍉H)+.×⌹(H+.×P+.×⍉H)+0.01×2 2↑EYE
 X←X+K+.×TRACK[I;]-H+.×X ⋄ P←(EYE-K+.×H)+.×P
 →Next
∇

Track←1 0.001 0.002 0.001 0.003 Simulate 3000
'last position',8 3⍕Track[3000;]
'estimate     ',8 3⍕Filter Track
