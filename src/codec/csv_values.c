/* csv_values.c: decides which columns of a CSV file hold numbers, and what their marks mean. Where
 * the file does not settle that, it is an error and not a guess. One pass surveys the cells, and
 * another converts them. */
#include "codec/atoms.h"
#include "codec/csv_numeral.h"
#include "value/text.h"

/* The letters of the option 'types'. */
enum { AUTOMATIC = 'A', NUMBERS = 'N', TEXT = 'T' };

typedef struct {
    const char *text;
    size_t row, column;
} Place;

/* What a column's cells are, under each decimal mark. */
typedef struct {
    size_t words;
    size_t numbers[MARK_COUNT];
    bool proves[MARK_COUNT]; /* Some cell is a number only with this as its decimal mark. */
    Place ambiguous;         /* The first cell such as 1.234; its text is NULL if there is none. */
    char type;
    RavelBuilder values; /* For the option 'columns'. */
} Column;

typedef struct {
    Engine *engine;
    const CsvTable *table;
    const CsvOptions *options;
    Column *columns;
    size_t width;
    Place first; /* The first cell of data. */
    Mark mark;
    StringPool pool;
} Reader;

static void reader_release(Reader *reader)
{
    for (size_t i = 0; reader->columns && i < reader->width; i++)
        builder_release(&reader->columns[i].values);
    memory_free(reader->columns);
    pool_release(&reader->pool);
}

/* Without 'header', a matrix may still begin with the columns' names. */
static bool may_be_name(const Reader *reader, const Place *place)
{
    return place->row == 0 && !reader->options->columns &&
           reader->columns[place->column].type == AUTOMATIC;
}

/* Moves from just after the last cell in use, past the empty ones that are only a null each. */
static void next_row(const Reader *reader, Place *place)
{
    place->text += reader->table->width - reader->width;
    place->row++;
}

/* What one cell is. */
typedef struct {
    bool reads[MARK_COUNT]; /* As a number, with this decimal mark. */
    bool has_mark;          /* Under the first mark that it reads with. */
    bool is_ambiguous;      /* The two marks give different numbers. */
    bool is_code;
} Finding;

static Finding examine_plain(const char *cell, const PlainNumber *number)
{
    bool leading_zero = cell[number->negative] == '0';
    bool may_group = number->fraction == 3 && number->whole <= 3 && !leading_zero;

    return (Finding){{true, number->fraction == 0 || may_group},
                     .has_mark = number->fraction > 0,
                     .is_ambiguous = may_group,
                     .is_code = leading_zero && number->whole > 1};
}

static Finding examine_in_full(const char *cell)
{
    Numeral with_point, with_comma;
    Finding z = {
        {read_numeral(&with_point, cell, MARK_POINT), read_numeral(&with_comma, cell, MARK_COMMA)}};
    const Numeral *numeral = z.reads[MARK_POINT] ? &with_point : &with_comma;

    if (z.reads[MARK_POINT] || z.reads[MARK_COMMA]) {
        z.has_mark = numeral->has_mark;
        z.is_code = numeral->is_code;
        z.is_ambiguous = z.reads[MARK_POINT] && z.reads[MARK_COMMA] && strpbrk(cell, ".,");
    }
    return z;
}

/* Whether a byte may come next, where a plain number has stopped or never began. This rules out
 * most words, dates and times at once. */
static bool may_continue_numeral(char byte)
{
    return byte == '\0' || byte == '.' || byte == ',' || byte == ' ' || byte == '\'' ||
           byte == '+' || byte == 'e' || byte == 'E' || (uint8_t)byte >= 0x80;
}

static void count_number(Column *column, const Finding *finding, const Place *place)
{
    for (int mark = 0; mark < MARK_COUNT; mark++)
        column->numbers[mark] += finding->reads[mark];
    if (finding->has_mark && finding->reads[MARK_POINT] != finding->reads[MARK_COMMA])
        column->proves[finding->reads[MARK_POINT] ? MARK_POINT : MARK_COMMA] = true;
    if (finding->is_ambiguous && !column->ambiguous.text)
        column->ambiguous = *place;
    if (finding->is_code && column->type == AUTOMATIC)
        column->type = TEXT;
}

/* Gives the next cell. */
static const char *survey_cell(const Reader *reader, const Place *place)
{
    Column *column = &reader->columns[place->column];
    const char *cell = place->text;

    if (column->type == TEXT || !*cell)
        return csv_next_cell(cell);

    PlainNumber number = scan_plain_number(cell);
    bool is_plain = is_plain_number(&number) && !*number.end;
    if ((!is_plain || reader->options->missing_word_count) &&
        is_missing_word(reader->options, cell))
        return csv_next_cell(cell);

    Finding finding = {0};
    if (is_plain)
        finding = examine_plain(cell, &number);
    else if (may_continue_numeral(*number.end))
        finding = examine_in_full(cell);

    if (finding.reads[MARK_POINT] || finding.reads[MARK_COMMA])
        count_number(column, &finding, place);
    else if (!is_ascii_digit(*cell) && !may_be_name(reader, place))
        column->words++;
    return is_plain ? number.end + 1 : csv_next_cell(cell);
}

static Cell survey(Reader *reader)
{
    const char *types = reader->options->types;
    size_t n = types ? strlen(types) : 1;

    if (n != 1 && n != reader->width)
        return fail(reader->engine, DOMAIN_ERROR,
                    "'types' needs one of A, N and T, or one for each of %zu columns",
                    reader->width);
    for (size_t i = 0; i < reader->width; i++)
        reader->columns[i].type = (char)(types ? types[i % n] : AUTOMATIC);

    for (Place place = reader->first; place.row < reader->table->rows; next_row(reader, &place)) {
        for (place.column = 0; place.column < reader->width; place.column++)
            place.text = survey_cell(reader, &place);
        TRY(check_interrupt(reader->engine));
    }
    for (Column *column = reader->columns; column < reader->columns + reader->width; column++) {
        size_t numbers = max_size(column->numbers[MARK_POINT], column->numbers[MARK_COMMA]);
        if (column->type == AUTOMATIC && (numbers == 0 || column->words > numbers))
            column->type = TEXT;
    }
    return cell_none();
}

static Cell text_at(Reader *reader, const Place *place, size_t length)
{
    const char *cell = place->text;
    bool guarded = *cell == '\'' && is_formula(cell) && !reader->options->verbatim;
    Cell z = pool_string(&reader->pool, cell + guarded, length - guarded);

    if (cell_is_none(&z))
        return fail(reader->engine, DOMAIN_ERROR,
                    "line %zu is not UTF-8 text; give an 'encoding' such as 'WINDOWS-1252'",
                    reader->table->lines[place->row]);
    return z;
}

static Cell refuse(Reader *reader, const Place *place, const char *complaint)
{
    /* A wrong encoding would be the real cause. */
    OWNED Cell text = text_at(reader, place, strlen(place->text));
    TRY(text);
    return fail(reader->engine, DOMAIN_ERROR, "line %zu, column %zu: '%.60s' %s",
                reader->table->lines[place->row], place->column + 1, place->text, complaint);
}

static Mark other_mark(Mark mark)
{
    return mark == MARK_POINT ? MARK_COMMA : MARK_POINT;
}

static bool is_proven(const Reader *reader, Mark mark)
{
    for (Column *column = reader->columns; column < reader->columns + reader->width; column++)
        if (column->type != TEXT && column->proves[mark] &&
            column->numbers[mark] > column->numbers[other_mark(mark)])
            return true;
    return false;
}

/* The mark that the columns of numbers prove. Commas between cells speak for a point. */
static Cell choose_mark(Reader *reader)
{
    char separator = reader->table->separator;

    if (reader->options->decimal) {
        reader->mark = reader->options->decimal == ',' ? MARK_COMMA : MARK_POINT;
        return cell_none();
    }
    if (is_proven(reader, MARK_POINT) != is_proven(reader, MARK_COMMA)) {
        reader->mark = is_proven(reader, MARK_POINT) ? MARK_POINT : MARK_COMMA;
        return cell_none();
    }
    reader->mark = separator == ';' ? MARK_COMMA : MARK_POINT;
    for (size_t i = 0; i < reader->width && separator != ','; i++)
        if (reader->columns[i].type != TEXT && reader->columns[i].ambiguous.text)
            return refuse(reader, &reader->columns[i].ambiguous,
                          "could have a decimal mark or a thousands mark; give 'decimal'");
    return cell_none();
}

/* The value of a cell among numbers that is empty, or counts as empty. */
static Cell gap_at(Reader *reader, const Place *place)
{
    if (!cell_is_none(&reader->options->fill))
        return reader->options->fill;
    if (reader->options->columns)
        return refuse(reader, place,
                      *place->text ? "marks a missing number; give 'fill'"
                                   : "is an empty cell among numbers; give 'fill'");
    return text_from_string(reader->engine, "");
}

/* For a cell among numbers that does not read as one. */
static Cell misfit_at(Reader *reader, const Place *place)
{
    if (is_numeral(place->text))
        return refuse(reader, place, "has another decimal mark; give 'decimal' or 'types'");
    if (may_be_name(reader, place))
        return text_at(reader, place, strlen(place->text));
    if (place->row == 0)
        return refuse(reader, place, "is not a number; if it is a name, give 'header'");
    return refuse(reader, place,
                  "is not a number, in a column of numbers; 'missing' can make it a gap, or "
                  "'types' text");
}

static NOINLINE Cell number_in_full(Reader *reader, const Place *place)
{
    const CsvOptions *options = reader->options;
    Numeral numeral;

    if (!*place->text || is_missing_word(options, place->text))
        return gap_at(reader, place);
    if (!read_numeral(&numeral, place->text, reader->mark))
        return misfit_at(reader, place);

    Cell z = number_from_ascii(reader->engine, numeral.text, numeral.length);
    if (cell_failed(&z))
        return cell_error_of(&z) == BAD_NUMBER ? refuse(reader, place, "is too large a number") : z;
    for (size_t i = 0; i < options->missing_number_count; i++)
        if (cell_real_of(&z) == options->missing_numbers[i])
            return gap_at(reader, place);
    return z;
}

/* Gives the value at a place, and moves its text on to the next cell. */
static Cell take_value(Reader *reader, Place *place)
{
    const CsvOptions *options = reader->options;
    bool is_text = reader->columns[place->column].type == TEXT;

    if (!is_text && !options->missing_word_count && !options->missing_number_count) {
        PlainNumber number = scan_plain_number(place->text);
        if (is_plain_number(&number) && !*number.end &&
            (number.fraction == 0 || reader->mark == MARK_POINT)) {
            place->text = number.end + 1;
            return plain_number_value(&number);
        }
    }
    size_t length = strlen(place->text);
    Cell z = is_text ? text_at(reader, place, length) : number_in_full(reader, place);
    place->text += length + 1;
    return z;
}

/* Adds every value to the matrix or, if that is NULL, to its column. */
static Cell convert(Reader *reader, RavelBuilder *matrix)
{
    for (Place place = reader->first; place.row < reader->table->rows; next_row(reader, &place)) {
        for (place.column = 0; place.column < reader->width; place.column++) {
            RavelBuilder *z = matrix ? matrix : &reader->columns[place.column].values;
            builder_add(z, take_value(reader, &place));
            TRY(builder_status(z));
        }
        TRY(check_interrupt(reader->engine));
    }
    return cell_none();
}

static Cell read_matrix(Reader *reader, size_t rows)
{
    BUILDER z = builder_exact(reader->engine, RPT_BOOL, rows * reader->width);

    TRY(convert(reader, &z));
    return builder_finish(&z, &(Shape){2, {rows, reader->width}});
}

static Cell read_columns(Reader *reader, size_t rows)
{
    BUILDER z = builder_exact(reader->engine, RPT_CELLS, reader->width);

    for (size_t i = 0; i < reader->width; i++)
        reader->columns[i].values = builder_exact(reader->engine, RPT_BOOL, rows);
    TRY(convert(reader, NULL));
    for (size_t i = 0; i < reader->width; i++)
        builder_add(&z, builder_finish(&reader->columns[i].values, NULL));
    return builder_finish(&z, NULL);
}

/* Takes the first row as names, so that the data begins with the next. */
static Cell take_names(Reader *reader)
{
    BUILDER z = builder_exact(reader->engine, RPT_CELLS, reader->width);
    Place *place = &reader->first;

    if (reader->table->rows == 0)
        return fail(reader->engine, DOMAIN_ERROR, "there is no header line");
    for (size_t i = 0; i < reader->width; i++) {
        builder_add(&z, text_at(reader, place, strlen(place->text)));
        place->text = csv_next_cell(place->text);
    }
    next_row(reader, place);
    return builder_finish(&z, NULL);
}

Cell csv_values(const CsvTable *table, const CsvOptions *options)
{
    Engine *engine = table->engine;
    size_t typed = options->types ? min_size(strlen(options->types), table->width) : 0;
    __attribute__((cleanup(reader_release)))
    Reader reader = {engine,
                     table,
                     options,
                     .width = max_size(table->used_width, typed),
                     .first = {table->text},
                     .pool = {engine}};

    reader.columns = memory_zeroed(engine, reader.width + 1, sizeof(Column));
    if (!reader.columns)
        return out_of_memory(engine);
    OWNED Cell names = options->header ? take_names(&reader) : cell_none();
    TRY(names);
    TRY(survey(&reader));
    TRY(choose_mark(&reader));

    size_t rows = table->rows - reader.first.row;
    Cell data = options->columns ? read_columns(&reader, rows) : read_matrix(&reader, rows);
    return options->header ? VECTOR_OF(engine, data, cell_move(&names)) : data;
}
