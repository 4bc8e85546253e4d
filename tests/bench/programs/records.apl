⍝ Nested records: a search tree, a table of accounts updated by key, and a queue of events.
∇Z←TREE Insert KEY;SIDE
 Z←KEY ⍬ ⍬
 →(0=≢TREE)/0
 Z←TREE ⋄ SIDE←2+KEY>↑TREE
 Z[SIDE]←⊂(SIDE⊃TREE)Insert KEY
∇

∇Z←Height TREE
 Z←0
 →(0=≢TREE)/0
 Z←1+⌈/Height¨1↓TREE
∇

∇Z←Build KEYS;I
 Z←⍬ ⋄ I←0
Next:→((≢KEYS)<I←I+1)/0
 Z←Z Insert KEYS[I] ⋄ →Next
∇

∇Post EVENTS;NAME;AMOUNT;AT;I
 I←0
Next:→((≢EVENTS)<I←I+1)/0
 (NAME AMOUNT)←I⊃EVENTS
 AT←Names⍳⊂NAME
 →(AT≤≢Names)/Known
 Names←Names,⊂NAME ⋄ Accounts←Accounts,⊂NAME 0 ⍬
Known:((AT,2)⊃Accounts)←AMOUNT+(AT,2)⊃Accounts
 ((AT,3)⊃Accounts)←¯3↑((AT,3)⊃Accounts),AMOUNT
 →Next
∇

Keys←10007|(⍳2500)×(⍳2500)×7919
'height' (Height Build Keys)
Names←Accounts←⍬
Post{('client',⍕53|⍵×⍵)(¯40+101|⍵×37)}¨⍳12000
Balances←2⊃¨Accounts
⊃Accounts[3↑⍒Balances]
'accounts' (≢Accounts) 'sum' (+/Balances)
