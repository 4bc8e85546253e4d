/* whole_file.c: reading and writing whole files. A file's bytes go straight into the result, and
 * its lines pass through one small buffer. */
#include <errno.h>
#include <sys/stat.h>

#include "fio/fio.h"
#include "value/text.h"

enum { LINE_BLOCK = 64 << 10, BYTE_BLOCK = 16 << 20 };

/* Finds the handle that B names, or else opens the file. *stream is NULL if the system refuses,
 * or for a handle to write to. */
static Cell open_whole(FioCall *call, bool writing, FILE **stream)
{
    SCRATCH char *path = NULL;

    if (cell_is_real(call->b)) {
        TRY(find_handle(call->apl, call->b, &call->handle));
    } else {
        TRY(read_string(call->engine, call->b, &path));
        /* Opened again, these would pass over what their buffers hold. */
        Cell standard = cell_integer(writing);
        if (strcmp(path, writing ? "/dev/stdout" : "/dev/stdin") == 0)
            TRY(find_handle(call->apl, &standard, &call->handle));
    }
    if (call->handle) {
        *stream = writing ? NULL : stream_to_read(call);
        return cell_none();
    }
    if (writing && call->apl->safe)
        return fail_unsafe(call->apl, "writing a file");
    *stream = fopen(path, writing ? "we" : "re");
    if (!*stream)
        call->error = errno;
    return cell_none();
}

/* Runs a reader on the stream that B names, telling it the size to expect. */
static Cell read_with(FioCall *call, Cell (*reader)(Engine *engine, FILE *stream, size_t size))
{
    FILE *stream = NULL;
    struct stat status = {0};

    TRY(open_whole(call, false, &stream));
    if (!stream)
        return cell_integer(-call->error);
    fstat(fileno(stream), &status);
    Cell z = S_ISDIR(status.st_mode)
                 ? fail(call->engine, DOMAIN_ERROR, "this is a directory, not a file")
                 : reader(call->engine, stream, (size_t)status.st_size);
    if (!cell_failed(&z) && !feof(stream))
        cell_replace(&z, fio_refused(call));
    if (!call->handle)
        fclose(stream);
    return z;
}

/* Adds up to n bytes, and sets *more unless the stream has ended or failed. */
static Cell read_more(RavelBuilder *z, FILE *stream, size_t n, bool *more)
{
    char *room = builder_claim(z, n);

    TRY(builder_status(z));
    size_t missing = n - fread(room, 1, n, stream);
    builder_unclaim(z, missing);
    *more = missing == 0;
    return check_interrupt(z->engine);
}

static Cell read_bytes(Engine *engine, FILE *stream, size_t size)
{
    /* The extra byte lets the last read find the end without growing the ravel. */
    BUILDER z = builder_exact(engine, RPT_UNICODE8, size + 1);

    for (bool more = true; more;) {
        size_t n = z.count <= size ? min_size(size + 1 - z.count, BYTE_BLOCK) : LINE_BLOCK;
        TRY(read_more(&z, stream, n, &more));
    }
    return builder_finish(&z, NULL);
}

static void add_line(RavelBuilder *z, const char *line, const char *end)
{
    if (z->count == 0)
        line += byte_order_mark(line, end - line);
    if (end > line && end[-1] == '\r')
        end--;
    builder_add(z, text_from_utf8(z->engine, line, end - line));
}

/* `block` holds the unfinished line from earlier reads, which is not searched again, then the new
 * bytes. */
static Cell read_lines(Engine *engine, FILE *stream, size_t size __attribute__((unused)))
{
    BUILDER z = builder_growing(engine, RPT_CELLS);
    BUILDER block = bytes_new(engine);

    for (bool more = true; more;) {
        size_t searched = block.count;
        TRY(read_more(&block, stream, LINE_BLOCK, &more));
        char *line = block.ravel;
        char *end = line + block.count;
        char *newline = memchr(line + searched, '\n', block.count - searched);
        while (newline) {
            add_line(&z, line, newline);
            line = newline + 1;
            newline = memchr(line, '\n', end - line);
        }
        if (!more && line < end)
            add_line(&z, line, end);
        TRY(builder_status(&z));
        if (line != block.ravel)
            memmove(block.ravel, line, end - line);
        builder_unclaim(&block, line - (char *)block.ravel);
    }
    if (z.count)
        return builder_finish(&z, NULL);
    OWNED Cell line = text_from_string(engine, "");
    return empty_of_item(engine, &(Shape){1, {0}}, &line);
}

Cell read_whole_file(FioCall *call)
{
    return read_with(call, read_bytes);
}

static Cell read_text(FioCall *call)
{
    return read_with(call, read_lines);
}

Cell write_whole_file(FioCall *call, const void *bytes, size_t n)
{
    FILE *stream = NULL;

    TRY(open_whole(call, true, &stream));
    if (call->handle)
        TRY(write_to_handle(call, bytes, n));
    if (stream && n && fwrite(bytes, 1, n, stream) < n)
        call->error = errno;
    if (stream && fclose(stream))
        call->error = errno;
    return cell_integer(call->error ? -call->error : (int64_t)n);
}

/* The file is opened last, so a bad line leaves it as it was. */
static Cell write_text(FioCall *call)
{
    BUILDER bytes = bytes_new(call->engine);
    View lines = cell_view(call->a);

    if (lines.count && lines.type != RPT_CELLS)
        return fail(call->engine, DOMAIN_ERROR, "the lines must be a nested array of strings");
    for (size_t i = 0; i < lines.count; i++) {
        if (cell_view(&view_cells(&lines)[i]).rank > 1)
            return fail(call->engine, DOMAIN_ERROR, "line %zu is not a vector", i + 1);
        TRY(bytes_add_text(&bytes, &view_cells(&lines)[i]));
        bytes_add(&bytes, "\n", 1);
    }
    TRY(builder_status(&bytes));
    return write_whole_file(call, bytes.ravel, bytes.count);
}

const FioFunction whole_file_functions[] = {
    {26, "read_file", read_whole_file, MONADIC, "the bytes of file or handle B, as characters"},
    {49, "read_text", read_text, MONADIC, "the lines of the UTF-8 file or handle B"},
    {56, "write_text", write_text, DYADIC, "write lines A to file or handle B as UTF-8"},
    {0},
};
