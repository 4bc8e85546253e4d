⍝ Text processing a character and a line at a time: a tokeniser, run-length coding and wrapping.
Letters←'abcdefghijklmnopqrstuvwxyz' ⋄ Digits←'0123456789'

∇Z←Tokens TEXT;I;START;C
 Z←⍬ ⋄ I←1
Next:→(I>⍴TEXT)/0
 C←TEXT[I] ⋄ START←I ⋄ I←I+1
 →(C=' ')/Next
 →(~C∊Letters,Digits)/Keep
More:→(I>⍴TEXT)/Keep
 →(~TEXT[I]∊Letters,Digits)/Keep
 I←I+1 ⋄ →More
Keep:Z←Z,⊂TEXT[(START-1)+⍳I-START]
 →Next
∇

∇Z←Encode LINE;STARTS
 STARTS←1,(1↓LINE)≠¯1↓LINE
 Z←∊(⍕¨≢¨(+\STARTS)⊂LINE),¨STARTS/LINE
∇

∇Z←WIDTH Wrap TEXT;CUT
 Z←0⍴⊂''
Next:→(WIDTH≥⍴TEXT)/Last
 CUT←WIDTH+1-(⌽WIDTH↑TEXT)⍳' '
 Z←Z,⊂(CUT-1)↑TEXT ⋄ TEXT←CUT↓TEXT
 →Next
Last:Z←Z,⊂TEXT
∇

Source←60000⍴'total1 = (alpha + 42) * beeta22 - sqrt(1000 / gamma) ; zz '
T←Tokens Source
'tokens' (≢T) 'distinct' (≢∪T) 'numbers' (+/{∧/⍵∊Digits}¨T)
Lines←37 Wrap Source
'lines' (≢Lines) 'coded' (+/≢¨Encode¨Lines)
Encode↑Lines
