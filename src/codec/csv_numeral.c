/* csv_numeral.c: copies a cell's sign, digits, mark and exponent, and leaves out its grouping. */
#include "codec/csv_numeral.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "codec/atoms.h"

/* Moves *at past the text, if that comes next. */
static bool skip(const char **at, const char *text)
{
    if (**at != *text || strncmp(*at, text, strlen(text)) != 0)
        return false;
    *at += strlen(text);
    return true;
}

static void copy_sign(Numeral *z, const char **at)
{
    if (skip(at, "-") || skip(at, "¯") || skip(at, "−"))
        z->text[z->length++] = '-';
    else
        skip(at, "+");
}

static size_t copy_digits(Numeral *z, const char **at)
{
    size_t n = 0;
    for (; is_ascii_digit(**at); n++)
        z->text[z->length++] = *(*at)++;
    return n;
}

static bool skip_grouping(const char **at, Mark mark)
{
    return skip(at, mark == MARK_POINT ? "," : ".") || skip(at, " ") || skip(at, "\u00A0") ||
           skip(at, "\u202F") || skip(at, "'") || skip(at, "’");
}

static bool overflows_integer(const char *text)
{
    errno = 0;
    return strtoll(text, NULL, 10) != 0 && errno == ERANGE;
}

bool read_numeral(Numeral *z, const char *at, Mark mark)
{
    z->length = 0;
    if (strnlen(at, LONGEST_NUMERAL) == LONGEST_NUMERAL)
        return false;
    copy_sign(z, &at);

    bool leading_zero = *at == '0';
    size_t digits = copy_digits(z, &at);
    if (digits >= 1 && digits <= 3 && !leading_zero)
        for (; skip_grouping(&at, mark); digits += 3)
            if (copy_digits(z, &at) != 3)
                return false;
    z->is_code = leading_zero && digits > 1;

    z->has_mark = skip(&at, mark == MARK_POINT ? "." : ",");
    if (z->has_mark) {
        z->text[z->length++] = '.';
        digits += copy_digits(z, &at);
    }
    z->has_exponent = skip(&at, "e") || skip(&at, "E");
    if (z->has_exponent) {
        z->text[z->length++] = 'e';
        copy_sign(z, &at);
        if (!copy_digits(z, &at))
            return false;
    }
    z->text[z->length] = '\0';
    if (digits > PLAIN_DIGITS && !z->has_mark && !z->has_exponent)
        z->is_code |= overflows_integer(z->text);
    return digits && !*at;
}

bool is_numeral(const char *cell)
{
    Numeral numeral;
    return read_numeral(&numeral, cell, MARK_POINT) || read_numeral(&numeral, cell, MARK_COMMA);
}

/* In every language they look like #DIV/0! or #NAME?. */
static bool is_spreadsheet_error(const char *cell)
{
    return cell[0] == '#' && cell[1] >= 'A' && cell[1] <= 'Z' &&
           strchr("!?", cell[strlen(cell) - 1]);
}

bool is_missing_word(const CsvOptions *options, const char *cell)
{
    static const char *const words[] = {"NA",  "N/A", "n.a.", "NaN", "-NaN", "null", "None",
                                        "nil", "\\N", "<NA>", "#NA", "#N/A", "#NV"};

    for (size_t i = 0; i < options->missing_word_count; i++)
        if (strcmp(cell, options->missing_words[i]) == 0)
            return true;

    /* Most cells are ruled out by their first byte. */
    if ((*cell | 0x20) != 'n' && *cell != '#' && *cell != '-' && *cell != '<' && *cell != '\\')
        return false;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(cell, words[i]) == 0)
            return true;
    return is_spreadsheet_error(cell);
}
