/* keyboard.c: the standard APL layout on a US keyboard, and )KEYS, which draws it. */
#include "session/keyboard.h"

#include "session/tools.h"

const Glyph glyphs[] = {
    {"⋄", '`', "diamond separator"},
    {"⌺", '~', "stencil"},
    {"¨", '1', "each diaeresis"},
    {"¯", '2', "negative macron highminus"},
    {"<", '3', "less"},
    {"≤", '4', "lessequal atmost"},
    {"=", '5', "equal"},
    {"≥", '6', "greaterequal atleast"},
    {">", '7', "greater"},
    {"≠", '8', "notequal unequal"},
    {"∨", '9', "or gcd"},
    {"∧", '0', "and lcm"},
    {"×", '-', "times multiply direction signum"},
    {"÷", '=', "divide reciprocal"},
    {"≡", ':', "match depth"},
    {"≢", '"', "tally notmatch"},
    {"⍫", '@', "lock deltilde"},
    {"⍒", '#', "gradedown"},
    {"⍋", '$', "gradeup"},
    {"⌽", '%', "reverse rotate"},
    {"⍉", '^', "transpose"},
    {"⊖", '&', "reversefirst rotatefirst"},
    {"⍟", '*', "logarithm"},
    {"⍱", '(', "nor"},
    {"⍲", ')', "nand"},
    {"!", '_', "factorial binomial"},
    {"⌹", '+', "domino matrixinverse matrixdivide"},
    {"?", 'q', "roll deal"},
    {"⍵", 'w', "omega"},
    {"∊", 'e', "epsilon member enlist"},
    {"⍴", 'r', "rho shape reshape"},
    {"~", 't', "not without tilde"},
    {"↑", 'y', "take first uparrow"},
    {"↓", 'u', "drop split downarrow"},
    {"⍳", 'i', "iota interval indexof"},
    {"○", 'o', "circle pi"},
    {"*", 'p', "power exponential star"},
    {"←", '[', "assign gets leftarrow"},
    {"→", ']', "branch goto rightarrow"},
    {"⊢", '\\', "right same"},
    {"⍹", 'W', "rightoperand"},
    {"⍷", 'E', "find"},
    {"⍨", 'T', "commute selfie swap"},
    {"⍸", 'I', "where intervalindex"},
    {"⍥", 'O', "over"},
    {"⍣", 'P', "poweroperator repeat"},
    {"⍞", '{', "quotequad"},
    {"⍬", '}', "zilde empty"},
    {"⊣", '|', "left"},
    {"⍺", 'a', "alpha"},
    {"⌈", 's', "ceiling maximum"},
    {"⌊", 'd', "floor minimum"},
    {"_", 'f', "underscore"},
    {"∇", 'g', "del nabla define"},
    {"∆", 'h', "delta"},
    {"∘", 'j', "jot outerproduct compose beside bind"},
    {"'", 'k', "quote"},
    {"⎕", 'l', "quad"},
    {"⍎", ';', "execute"},
    {"⍕", '\'', "format"},
    {"⍶", 'A', "leftoperand"},
    {"⍛", 'F', "behind"},
    {"⍙", 'H', "deltaunderbar"},
    {"⍤", 'J', "rank atop"},
    {"⌸", 'K', "key group"},
    {"⌷", 'L', "squad index"},
    {"⊂", 'z', "enclose partitionedenclose"},
    {"⊃", 'x', "disclose pick mix"},
    {"∩", 'c', "intersection cap"},
    {"∪", 'v', "union unique cup"},
    {"⊥", 'b', "decode base"},
    {"⊤", 'n', "encode represent"},
    {"|", 'm', "magnitude residue absolute modulo"},
    {"⍝", ',', "comment lamp"},
    {"⍀", '.', "scanfirst expandfirst"},
    {"⌿", '/', "reducefirst replicatefirst"},
    {"⊆", 'Z', "nest partition"},
    {"χ", 'X', "chi axis"},
    {"⍪", '<', "table catenatefirst"},
    {"⍠", '?', "variant"},
    {"@", 0, "at"},
    {"λ", 0, "lambda"},
    {"+", 0, "plus add conjugate"},
    {"-", 0, "minus subtract negate"},
    {",", 0, "ravel catenate laminate"},
    {"/", 0, "reduce replicate compress"},
    {"\\", 0, "scan expand"},
    {NULL},
};

const char *glyph_of_key(int key)
{
    for (const Glyph *row = glyphs; key && row->glyph; row++)
        if (row->key == key)
            return row->glyph;
    return NULL;
}

static void draw_keys(Interpreter *apl, int indent, const char *keys)
{
    print(apl, "%*s│", indent, "");
    for (; *keys; keys++)
        print(apl, "%c %s │", *keys, glyph_of_key(*keys) ? glyph_of_key(*keys) : " ");
    print(apl, "\n");
}

static void draw_edge(Interpreter *apl, int indent, size_t keys, const char *const joints[3])
{
    print(apl, "%*s%s", indent, "", joints[0]);
    for (size_t i = 1; i <= keys; i++)
        print(apl, "────%s", joints[i < keys ? 1 : 2]);
    print(apl, "\n");
}

Cell draw_keyboard(Interpreter *apl, const Arguments *arguments)
{
    static const struct {
        int indent;
        const char *shifted, *plain;
    } rows[] = {
        {0, "~!@#$%^&*()_+", "`1234567890-="},
        {7, "QWERTYUIOP{}|", "qwertyuiop[]\\"},
        {9, "ASDFGHJKL:\"", "asdfghjkl;'"},
        {12, "ZXCVBNM<>?", "zxcvbnm,./"},
    };

    (void)arguments;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        draw_edge(apl, rows[i].indent, strlen(rows[i].plain), (const char *[]){"┌", "┬", "┐"});
        draw_keys(apl, rows[i].indent, rows[i].shifted);
        draw_keys(apl, rows[i].indent, rows[i].plain);
        draw_edge(apl, rows[i].indent, strlen(rows[i].plain), (const char *[]){"└", "┴", "┘"});
    }
    print(apl, "Type ` and then a key: `i is ⍳. ` and Space is a backtick; `` and Space is ⋄.\n"
               "Or type ``, a name and Tab: ``rho and ``reshape are both ⍴.\n");
    return cell_none();
}
