⍝ Calls into libm and libc: scalars, an output argument, a structure, strings and an array.

NAME←⎕NA 'F8 libm.so.6|erf F8'
'Within 1, 2 and 3 standard deviations:',erf¨1 2 3÷2*0.5

⍝ double frexp(double x, int *exponent): outputs follow the result.
NAME←⎕NA 'F8 libm.so.6|frexp F8 >I4'
(FRACTION EXPONENT)←frexp 48 0
'48 is',FRACTION,'times 2 to the power',EXPONENT

⍝ ldiv returns a structure.
NAME←'DIVIDE' ⎕NA '{I8 I8} libc.so.6|ldiv I8 I8'
'Quotient and remainder:',DIVIDE 1000 7

⍝ strftime fills a buffer of 64 bytes from a struct tm.
TM←'{I4[9] I8 P}'
NAME←⎕NA 'libc.so.6|gmtime_r <I8 >',TM
NAME←⎕NA 'U8 libc.so.6|strftime >0C U8 <0C <',TM
2⊃strftime 64 64 '%A, %d %B %Y' (gmtime_r 1000000000 0)

⍝ swab exchanges neighbouring bytes. The argument for an output array is its length.
NAME←⎕NA 'libc.so.6|swab <C[] >C[] I8'
swab 'PA Lna d C' 10 10
