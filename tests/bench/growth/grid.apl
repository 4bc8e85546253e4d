⍝ Breadth-first search of a 500 by 500 grid with walls.
⍝ Prints the greatest distance, the number of squares reached, and the microseconds that it took.

∇Steps←Open Search From;Queue;Here;Next;Moves;K
Moves←(0 1)(1 0)(0 ¯1)(¯1 0)
Steps←(⍴Open)⍴¯1
(From⌷Steps)←0
Queue←,⊂From
visit:→(0=≢Queue)/0
Here←↑Queue
Queue←1↓Queue
K←1
look:Next←Here+K⊃Moves
→((0≤Next⌷Steps)∨~Next⌷Open)/skip
(Next⌷Steps)←1+Here⌷Steps
Queue←Queue,⊂Next
skip:→(4≥K←K+1)/look
→visit
∇

Open←0⍪(0,(0≠7|(⍳500)∘.+(⍳500)*2),0)⍪0
Start←⎕FIO[50] 1000000
Steps←Open Search 2 2
Took←(⎕FIO[50] 1000000)-Start
(⌈/,Steps),(+/,Steps≥0),Took
