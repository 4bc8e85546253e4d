⍝ The edit distance between two texts, by a recursion that remembers its answers.
⍝ Prints the distance, the number of keys, and the microseconds that it took.

∇Z←Distance Key;At;I;J
At←Keys⍳⊂Key
→(At>≢Keys)/new
Z←Values[At]
→0
new:(I J)←Key
Z←I+J
→(0=I×J)/keep
Z←(1+Distance (I-1) J)⌊(1+Distance I (J-1))⌊(Left[I]≠Right[J])+Distance Key-1
keep:Keys←Keys,⊂Key
Values←Values,Z
∇

Left←'acgt'[1+4|⌊((⍳300)*2)÷7]
Right←'acgt'[1+4|⌊((⍳300)*2)÷11]
Keys←Values←⍬
Start←⎕FIO[50] 1000000
Answer←Distance 300 300
Answer,(≢Keys),(⎕FIO[50] 1000000)-Start
