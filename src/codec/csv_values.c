/* csv_values.c: decides which columns of a CSV file hold numbers, and what their marks mean. Where
 * the file does not settle that, it is an error and not a guess. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "codec/csv.h"
#include "value/text.h"

enum { POINT, COMMA, MARKS, NUMERAL_BYTES = 400, LONGEST_INTEGER = 19 };

static const char marks[] = ".,";

/* A cell that is a number, as C would write it. */
typedef struct {
    char text[NUMERAL_BYTES];
    size_t length;
    bool has_mark, has_exponent;
    bool is_code; /* 007, or more digits than an integer holds: a number would lose something. */
} Numeral;

/* What a column's cells are, under each decimal mark. */
typedef struct {
    size_t filled, words, codes;
    size_t numbers[MARKS];
    bool proves[MARKS]; /* Some cell is a number only with this as its decimal mark. */
    size_t ambiguous;   /* One more than the row of a cell such as 1.234; or 0. */
    char type;          /* A letter of the 'types' option. */
} Column;

typedef struct {
    Engine *engine;
    const CsvTable *table;
    const CsvOptions *options;
    Column *columns;
    size_t width, first_row;
    int mark;
} Reader;

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool skip(const char **at, const char *text)
{
    size_t n = strlen(text);
    bool found = **at == *text && strncmp(*at, text, n) == 0;

    *at += found ? n : 0;
    return found;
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
    for (; is_digit(**at); n++)
        z->text[z->length++] = *(*at)++;
    return n;
}

static bool skip_grouping(const char **at, int mark)
{
    return skip(at, mark == POINT ? "," : ".") || skip(at, " ") || skip(at, "\u00A0") ||
           skip(at, "\u202F") || skip(at, "'") || skip(at, "’");
}

/* False unless the whole cell is a number. Thousands may be grouped. */
static bool read_numeral(Numeral *z, const char *at, int mark)
{
    z->length = 0;
    if (strnlen(at, NUMERAL_BYTES) == NUMERAL_BYTES)
        return false;
    copy_sign(z, &at);
    bool leading_zero = *at == '0';
    size_t digits = copy_digits(z, &at);
    if (digits >= 1 && digits <= 3 && !leading_zero)
        for (; *at && skip_grouping(&at, mark); digits += 3)
            if (copy_digits(z, &at) != 3)
                return false;
    z->is_code = leading_zero && digits > 1;
    if ((z->has_mark = *at == marks[mark])) {
        z->text[z->length++] = '.';
        at++;
        digits += copy_digits(z, &at);
    }
    if ((z->has_exponent = skip(&at, "e") || skip(&at, "E"))) {
        z->text[z->length++] = 'e';
        copy_sign(z, &at);
        if (!copy_digits(z, &at))
            return false;
    }
    z->text[z->length] = '\0';
    if (digits >= LONGEST_INTEGER && !z->has_mark && !z->has_exponent) {
        errno = 0;
        z->is_code |= strtoll(z->text, NULL, 10) && errno;
    }
    return digits && !*at;
}

/* Without 'header', a matrix may still begin with the columns' names. */
static bool may_be_name(const Reader *reader, const Column *column, size_t row)
{
    return row == 0 && !reader->options->columns && column->type == 'A';
}

static void survey_cell(const Reader *reader, Column *column, size_t row, const char *cell)
{
    Numeral as[MARKS];
    bool reads[MARKS] = {read_numeral(&as[POINT], cell, POINT)};
    bool has_marks = strpbrk(cell, marks);

    reads[COMMA] = has_marks ? read_numeral(&as[COMMA], cell, COMMA) : reads[POINT];
    if (!reads[POINT] && !reads[COMMA]) {
        column->filled += !may_be_name(reader, column, row);
        column->words += !may_be_name(reader, column, row) && !is_digit(*cell);
        return;
    }
    column->filled++;
    column->codes += as[reads[POINT] ? POINT : COMMA].is_code;
    for (int mark = POINT; mark < MARKS; mark++) {
        column->numbers[mark] += reads[mark];
        column->proves[mark] |= reads[mark] && !reads[!mark] && as[mark].has_mark;
    }
    if (has_marks && reads[POINT] && reads[COMMA] && !column->ambiguous)
        column->ambiguous = row + 1;
}

static Cell survey(Reader *reader)
{
    const char *types = reader->options->types;
    size_t n = types ? strlen(types) : 1;

    if ((n != 1 && n != reader->width) || (types && strspn(types, "ANT") != n))
        return fail(reader->engine, DOMAIN_ERROR,
                    "'types' needs one of A, N and T, or one for each of %zu columns",
                    reader->width);
    for (size_t i = 0; i < reader->width; i++)
        reader->columns[i].type = (char)(types ? types[i % n] : 'A');
    for (size_t row = reader->first_row; row < reader->table->rows; row++) {
        for (size_t i = 0; i < reader->width; i++)
            if (reader->columns[i].type != 'T' && *csv_cell(reader->table, row, i))
                survey_cell(reader, &reader->columns[i], row, csv_cell(reader->table, row, i));
        TRY(check_interrupt(reader->engine));
    }
    for (Column *column = reader->columns; column < reader->columns + reader->width; column++) {
        size_t numbers = max_size(column->numbers[POINT], column->numbers[COMMA]);
        if (column->type == 'A' && (column->codes || numbers == 0 || column->words > numbers))
            column->type = 'T';
    }
    return cell_none();
}

static Cell refuse(const Reader *reader, size_t row, size_t column, const char *complaint)
{
    return fail(reader->engine, DOMAIN_ERROR, "line %zu, column %zu: '%.60s' %s",
                reader->table->lines[row], column + 1, csv_cell(reader->table, row, column),
                complaint);
}

/* The mark that the columns of numbers prove. Commas between cells speak for a point. */
static Cell choose_mark(Reader *reader)
{
    bool proven[MARKS] = {false, false};
    char separator = reader->table->separator;

    reader->mark = reader->options->decimal == ',';
    if (reader->options->decimal)
        return cell_none();
    for (Column *column = reader->columns; column < reader->columns + reader->width; column++)
        for (int mark = POINT; mark < MARKS; mark++)
            proven[mark] |= column->type != 'T' && column->proves[mark] &&
                            column->numbers[mark] > column->numbers[!mark];
    reader->mark = proven[POINT] == proven[COMMA] ? separator == ';' : proven[COMMA];
    if (proven[POINT] != proven[COMMA] || separator == ',')
        return cell_none();
    for (size_t i = 0; i < reader->width; i++)
        if (reader->columns[i].type != 'T' && reader->columns[i].ambiguous)
            return refuse(reader, reader->columns[i].ambiguous - 1, i,
                          "could have a decimal mark or a thousands mark; give 'decimal'");
    return cell_none();
}

static Cell text_at(const Reader *reader, size_t row, size_t column)
{
    const char *cell = csv_cell(reader->table, row, column);
    bool guarded = *cell == '\'' && is_formula(cell) && !reader->options->verbatim;

    return text_from_string(reader->engine, cell + guarded);
}

static Cell value_at(const Reader *reader, size_t row, size_t column)
{
    const CsvOptions *options = reader->options;
    const char *cell = csv_cell(reader->table, row, column);
    Numeral numeral;

    if (reader->columns[column].type == 'T')
        return text_at(reader, row, column);
    if (!*cell && !cell_is_none(&options->fill))
        return options->fill;
    if (!*cell && options->columns)
        return refuse(reader, row, column, "is an empty cell among numbers; give 'fill'");
    if (!read_numeral(&numeral, cell, reader->mark)) {
        Numeral other;
        if (read_numeral(&other, cell, !reader->mark))
            return refuse(reader, row, column,
                          "has another decimal mark; give 'decimal' or 'types'");
        if (!*cell || may_be_name(reader, &reader->columns[column], row))
            return text_at(reader, row, column);
        return refuse(reader, row, column,
                      row ? "is not a number, in a column of numbers; 'types' can make it text"
                          : "is not a number; if it is a name, give 'header'");
    }
    errno = 0;
    int64_t integer =
        numeral.has_mark || numeral.has_exponent ? 0 : strtoll(numeral.text, NULL, 10);
    if (!numeral.has_mark && !numeral.has_exponent && !errno)
        return cell_integer(integer);
    double real = strtod(numeral.text, NULL);
    return isfinite(real) ? cell_float(real) : refuse(reader, row, column, "is too large a number");
}

/* The values of n columns from `first`, row by row. */
static Cell read_block(const Reader *reader, size_t first, size_t n, bool as_matrix)
{
    size_t rows = reader->table->rows - reader->first_row;
    BUILDER z = builder_exact(reader->engine, RPT_BOOL, rows * n);

    for (size_t row = reader->first_row; row < reader->table->rows; row++) {
        for (size_t i = first; i < first + n; i++) {
            builder_add(&z, value_at(reader, row, i));
            TRY(builder_status(&z));
        }
        TRY(check_interrupt(reader->engine));
    }
    return builder_finish(&z, as_matrix ? &(Shape){2, {rows, n}} : NULL);
}

static Cell read_data(const Reader *reader)
{
    BUILDER z = builder_exact(reader->engine, RPT_CELLS, reader->width);

    if (!reader->options->columns)
        return read_block(reader, 0, reader->width, true);
    for (size_t i = 0; i < reader->width; i++) {
        builder_add(&z, read_block(reader, i, 1, false));
        TRY(builder_status(&z));
    }
    return builder_finish(&z, NULL);
}

Cell csv_values(const CsvTable *table, const CsvOptions *options)
{
    Engine *engine = table->text.engine;
    size_t typed = options->types ? min_size(strlen(options->types), table->width) : 0;
    size_t width = max_size(table->used_width, typed);
    SCRATCH Column *columns = memory_zeroed(engine, width + 1, sizeof *columns);
    Reader reader = {engine, table, options, columns, width, options->header};
    BUILDER names = builder_exact(engine, RPT_CELLS, width);

    if (!columns)
        return out_of_memory(engine);
    if (options->header && table->rows == 0)
        return fail(engine, DOMAIN_ERROR, "there is no header line");
    TRY(survey(&reader));
    TRY(choose_mark(&reader));
    Cell data = read_data(&reader);
    if (!options->header || cell_failed(&data))
        return data;
    for (size_t i = 0; i < width; i++)
        builder_add(&names, text_at(&reader, 0, i));
    return VECTOR_OF(engine, data, builder_finish(&names, NULL));
}
