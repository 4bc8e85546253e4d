⍝ Primes, by their definition and by the sieve of Eratosthenes.

⍝ The numbers that have exactly two divisors. The table of remainders has N×N items.
DEFINED←{⍸2=+⌿0=∘.|⍨⍳⍵}

∇Z←SIEVE N;MAYBE;P
  MAYBE←0,(N-1)⍴1
  P←2
  :While N≥P×P
    MAYBE[P×(P-1)↓⍳⌊N÷P]←0
    P+←(P↓MAYBE)⍳1
  :EndWhile
  Z←⍸MAYBE
∇

DEFINED 50
'The two agree:',(DEFINED 500)≡SIEVE 500

PRIMES←SIEVE 100000
GAPS←¯2-/PRIMES
'Primes below 100000:',≢PRIMES
'Twin pairs:',+/GAPS=2
'Widest gap:',PRIMES[0 1+GAPS⍳⌈/GAPS]
