/* key_name.c: between keys and the names that stand for them. */
#include "syntax/key_name.h"

#include <stdio.h>

#include "syntax/lexer.h"
#include "value/builder.h"
#include "value/namespace.h"

enum { ESCAPE = U'⍙', LAST_CODE = 0x10FFFF };

bool is_plain_name(const View *text)
{
    for (size_t i = 0; i < text->count; i++)
        if (!is_name_part(view_character(text, i)))
            return false;
    return text->count && is_name_start(view_character(text, 0));
}

static void add_escaped(RavelBuilder *z, uint32_t code)
{
    char digits[16];

    snprintf(digits, sizeof digits, "%u", code);
    builder_add(z, cell_character(ESCAPE));
    for (const char *digit = digits; *digit; digit++)
        builder_add(z, cell_character((uint8_t)*digit));
    builder_add(z, cell_character(ESCAPE));
}

Cell name_of_key(Engine *engine, const Cell *key)
{
    View text = cell_view(key);
    BUILDER z = builder_growing(engine, RPT_UNICODE16);

    if (is_plain_name(&text) && view_character(&text, 0) != ESCAPE)
        return cell_share(key);
    builder_add(&z, cell_character(ESCAPE));
    for (size_t i = 0; i < text.count; i++) {
        uint32_t code = view_character(&text, i);
        if (is_name_part(code) && code != ESCAPE && code != U'¯')
            builder_add(&z, cell_character(code));
        else
            add_escaped(&z, code);
    }
    return builder_finish(&z, NULL);
}

/* Reads the digits after the ⍙ at *at, and leaves *at just after them. */
static uint32_t read_escaped(const View *name, size_t *at)
{
    uint32_t code = 0;

    for (++*at; *at < name->count && is_digit(view_character(name, *at)); ++*at)
        code = (code * 10 + view_character(name, *at) - '0') % (LAST_CODE + 1);
    return code;
}

Cell key_of_name(Engine *engine, const Cell *name)
{
    OWNED Cell spelling = namespace_key(engine, cell_share(name));
    TRY(spelling);
    View text = cell_view(&spelling);
    BUILDER z = builder_growing(engine, RPT_UNICODE8);

    if (text.count == 0 || view_character(&text, 0) != ESCAPE)
        return cell_move(&spelling);
    for (size_t i = 1; i < text.count; i++) {
        uint32_t code = view_character(&text, i);
        builder_add(&z, cell_character(code == ESCAPE ? read_escaped(&text, &i) : code));
    }

    /* Whatever was malformed shows when the key is given its name again. */
    OWNED Cell key = namespace_key(engine, builder_finish(&z, NULL));
    TRY(key);
    OWNED Cell again = namespace_key(engine, name_of_key(engine, &key));
    TRY(again);
    return cell_share(same_key(&again, &spelling) ? &key : &spelling);
}
