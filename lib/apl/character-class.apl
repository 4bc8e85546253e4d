{ ⍝ ⎕CC B gives sets of characters by GNU APL's numbers, and A ⎕CC B marks the items of A that are
  ⍝ in any of them. ⎕CC ⍬ lists them.
  Refuse←{⎕SIGNAL⊂('EN' ⍺)('Message' ⍵)}

  Class←{
    ⍵∊1 10:⎕D
    ⍵∊2 26:⎕A
    ⍵∊3 ¯26:'abcdefghijklmnopqrstuvwxyz'
    ⍵∊4 128:⎕UCS (⍳128)-⎕IO
    ⍵≡5:'²³¹ʲᵏᵐᵗ⁰ⁱ⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ'
    ⍵≡6:'ᵢ₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₖₘₙⱼ'
    ⍵≡7:6 10⍴'┌─┬─┐╒═╤═╕├─┼─┤╞═╪═╡└─┴─┘╘═╧═╛╓─╥─╖╔═╦═╗╟─╫─╢╠═╬═╣╙─╨─╜╚═╩═╝'
    ⍵≡8:8↑⎕D
    ⍵≡9:4 7⍴'⎲⎛⎞⎡⎤⎧⎫⎳⎜⎟⎢⎥⎨⎬↔⎝⎠⎣⎦⎮⎮ℕℤℚℝℂ⎩⎭'
    ⍵≡16:⎕D,'ABCDEF'
    ⍵≡¯16:⎕D,'abcdef'
    ⍵≡17:⎕D,'ABCDEFabcdef'
    ⍵≡33:⎕A,'234567='
    ⍵≡48:'ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρστυφχψω'
    ⍵≡52:⎕A,∇ 3
    ⍵≡65:(∇ 52),⎕D,'+/='
    ⍵≡95:32↓¯1↓∇ 4
    11 Refuse 'there is no such class; ⎕CC ⍬ lists them'
  }

  List←{
    ⎕←'1 10    digits'
    ⎕←'2 26    capitals'
    ⎕←'3 ¯26   small letters'
    ⎕←'4 128   ASCII'
    ⎕←'5       superscripts'
    ⎕←'6       subscripts'
    ⎕←'7       pieces of frames'
    ⎕←'8       octal digits'
    ⎕←'9       pieces of formulas'
    ⎕←'16      hexadecimal digits with capitals'
    ⎕←'¯16     hexadecimal digits with small letters'
    ⎕←'17      hexadecimal digits with both'
    ⎕←'33      base32'
    ⎕←'48      Greek letters'
    ⎕←'52      letters'
    ⎕←'65      base64'
    ⎕←'95      printable ASCII'
    0 0⍴⍵
  }

  1<≢⍴⍵:4 Refuse 'the numbers of the classes must be a vector'
  1<≡⍵:11 Refuse 'a class is a number'
  isMonadic←0=⎕NC '⍺'
  isMonadic∧0∊⍴⍵:List ⍬
  isMonadic∧⍬≡⍴⍵:Class ⍵
  isMonadic:Class¨⍵
  (0<≢,⍺)∧0∊' '=↑0⍴⊂,⍺:11 Refuse 'the left argument must be characters'
  ⍺∊∊Class¨⍵
}
