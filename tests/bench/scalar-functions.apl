⍝ Times every scalar function on every ravel type, in nanoseconds for each item, so that a missing
⍝ kernel stands out:
⍝
⍝     apl --script --OFF -f tests/bench/scalar-functions.apl [-- TEXT]
⍝
⍝ With TEXT, only the expressions that contain it are timed. A blank is an error.
⍝ A and B are vectors of the column's type. They use its whole range, so sums and products widen.
⍝ S is one such item, K a vector of digits, U floats below 1, and W whole floats.

⎕IO←0 ⋄ ⎕PW←200 ⋄ ⎕RL←7
Count←16384
Types←'BOOL' 'INT8' 'INT16' 'INT32' 'INT64' 'FLOAT64' 'COMPLEX' 'UNICODE8' 'CELLS'

∇Z←Items TYPE
 ⍝ CELLS holds large integers beside fractions, which no packed type can.
 Z←TYPE ⎕RPT ⍎(Types⍳⊂TYPE)⊃Makers
∇
Random←{1+?Count⍴⍵}
Makers←'?Count⍴2' 'Random 127' 'Random 32767' 'Random 2147483647' '(Random 1E9)×Random 1E6'
Makers←Makers,'(Random 1E9)÷1E9+1' '((Random 1E9)+0J1×Random 1E9)÷1E9+1' '⎕UCS Random 255'
Makers←Makers,⊂'(Random 1E9)×Count⍴100 0.001'

∇Z←Nanoseconds EXPRESSION;START;RESULT;TURN
 Z←1E9 ⋄ TURN←0
Again:START←⎕FIO[50] 1000000
 RESULT←⍎EXPRESSION
 Z←Z⌊(⎕FIO[50] 1000000)-START
 →((Z<500)∧4>TURN←TURN+1)/Again
 Z←8 2⍕1000×Z÷Count
∇

∇Z←EXPRESSION Field DATA;A;B;S
 (A B)←DATA ⋄ S←↑(A≠0)/A
 Z←'8↑""' ⎕EA 'Nanoseconds EXPRESSION'
∇

∇Row EXPRESSION
 →(~∨/Wanted⍷EXPRESSION)/0
 (10↑EXPRESSION),∊(⊂EXPRESSION)Field¨Data
∇

Wanted←∊(1+⎕ARG⍳⊂'--')↓⎕ARG
Data←{(Items ⍵)(Items ⍵)}¨Types
K←?Count⍴10 ⋄ U←Items 'FLOAT64' ⋄ W←'FLOAT64' ⎕RPT Random 1E9

(10↑''),∊¯8↑¨7↑¨Types
Row¨'+-×÷⌈⌊|⍟○~',¨'B'
Row¨'*B' '*-B' '⍟-B' '!B' '!K' '!100|B' '⊤⍱B'
Row¨,⍉'AS'∘.,'+-×÷⌈⌊|⍟<≤=≠∧∨⍲',¨'B'
Row¨('A',¨'+-×÷⌈|<=∧∨'),¨'S'
Row¨('U',¨'+×÷⌈|⍟<='),¨'B'
Row¨('W',¨'+×÷|∧∨'),¨'B'
Row¨'A⊤∧B' 'A⊤≠B' '⌊A÷B' '⌊A÷S' '⌊A÷7' '7|B' '1|B' '2⍟B' '10⍟B' 'A=1' 'A<0.5'
Row¨'A*2' 'A*3' 'A*¯1' 'A*¯2' 'A*0.5' '(-A)*0.5' 'A*1.5' 'A*K' 'A*U' 'U*B' '2*B' '¯1*B' '2*100|B'
Row¨'K!B' '2!B' 'U!B' 'K!60|B' '(1+3|K)○B'
Row¨(⍕¨¯12+⍳25),¨⊂'○B'
