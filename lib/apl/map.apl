{ ⍝ A ⎕MAP B replaces the items of B that are in the first column of A by their neighbours in the
  ⍝ second. If A is enclosed, the items of nested items are replaced too.
  Refuse←{⎕SIGNAL⊂('EN' ⍺)('Message' ⍵)}
  descends←(⍬≡⍴⍺)∧1<≡⍺
  pairs←(↑⍣descends)⍺
  shape←⍴pairs
  count←×/shape
  ~(≢shape)∊1 2:4 Refuse 'the map must be a matrix or a vector'
  (count=0)∨(2|count)∨∨/2≠1↓shape:5 Refuse 'the map must be pairs of an old item and a new one'

  isOld←count⍴1 0
  old←isOld/,pairs
  new←(~isOld)/,pairs
  (≢old)>≢∪old:11 Refuse 'an item is mapped twice'

  Replace←{
    0∊⍴⍵:⍵
    items←,⍵
    rows←old⍳items
    isFound←rows<⎕IO+≢old
    items[⍸isFound]←new[isFound/rows]
    ~descends:(⍴⍵)⍴items
    isNested←(~isFound)∧0<≡¨items
    items[⍸isNested]←∇¨isNested/items
    (⍴⍵)⍴items
  }
  Replace ⍵
}
