/* csv.c: ⎕CSV, which gets its bytes to and from a file or a string. */
#include "codec/csv.h"

#include "codec/file_bytes.h"
#include "config.h"

#ifdef HAVE_LIBCSV
static Cell bytes_to_read(Interpreter *apl, const CsvOptions *options, const Cell *b)
{
    if (options->text) {
        BUILDER text = bytes_new(&apl->engine);
        TRY(bytes_add_text(&text, b));
        return builder_finish(&text, NULL);
    }
    OWNED Cell bytes = load_bytes_of(apl, b);
    TRY(bytes);
    if (options->encoding)
        TRY(recode(&apl->engine, &bytes, "UTF-8", options->encoding));
    return cell_move(&bytes);
}

static Cell read_table(Interpreter *apl, const CsvOptions *options, const Cell *b)
{
    __attribute__((cleanup(csv_table_release))) CsvTable table = {&apl->engine};
    OWNED Cell bytes = bytes_to_read(apl, options, b);
    TRY(bytes);
    View view = cell_view(&bytes);

    TRY(csv_read_table(&table, options, view.ravel, view.count));
    cell_release(&bytes); /* The result can have its memory. */
    return csv_values(&table, options);
}

/* The file is opened last, so a bad cell leaves it as it was. */
static Cell write_table(Interpreter *apl, const CsvOptions *options, const Cell *a, const Cell *b)
{
    BUILDER z = bytes_new(&apl->engine);

    TRY(csv_join(&z, options, a));
    if (options->text)
        return bytes_to_text(&z);
    OWNED Cell bytes = builder_finish(&z, NULL);
    TRY(bytes);
    if (options->encoding)
        TRY(recode(&apl->engine, &bytes, options->encoding, "UTF-8"));
    return store_bytes_in(apl, b, &bytes);
}
#endif

static Cell dyadic_csv(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    __attribute__((cleanup(csv_options_release)))
    CsvOptions options = {.skip = -1, .fill = cell_none()};

    if (axis)
        TRY(csv_read_options(&apl->engine, axis, &options));
#ifdef HAVE_LIBCSV
    return cell_is_none(&a) ? read_table(apl, &options, &b) : write_table(apl, &options, &a, &b);
#else
    (void)a;
    (void)b;
    return fail_without(&apl->engine, "⎕CSV", "libcsv", "libcsv-dev");
#endif
}

static Cell monadic_csv(Interpreter *apl, const Cell *axis, Cell b)
{
    return dyadic_csv(apl, axis, cell_none(), b);
}

static const SystemName names[] = {
    {"⎕CSV", .monadic = monadic_csv, .dyadic = dyadic_csv, .takes_axis = true},
};
const SystemNames csv_names = {names, COUNT_OF(names)};
