/* file_bytes.c: ⎕FIO's whole files, and iconv. */
#include "codec/file_bytes.h"

#include "fio/fio.h"
#include "value/text.h"

/* What a call gave, unless the system refused it. */
static Cell unless_refused(const FioCall *call, const char *verb, Cell outcome)
{
    SCRATCH char *path = NULL;

    if (!call->error || cell_failed(&outcome))
        return outcome;
    cell_drop(outcome);
    if (!cell_is_real(call->b))
        TRY(read_string(call->engine, call->b, &path));
    return fail(call->engine, DOMAIN_ERROR, "cannot %s %s: %s", verb, path ? path : "the handle",
                strerror(call->error));
}

Cell load_bytes_of(Interpreter *apl, const Cell *file)
{
    FioCall call = {apl, &apl->engine, NULL, file};
    return unless_refused(&call, "read", read_whole_file(&call));
}

Cell store_bytes_in(Interpreter *apl, const Cell *file, const Cell *bytes)
{
    FioCall call = {apl, &apl->engine, bytes, file};
    View b = cell_view(bytes);
    return unless_refused(&call, "write", write_whole_file(&call, b.ravel, b.count));
}

/* musl's iconv does not stop at a character that the encoding lacks, but writes * and counts it.
 * This converts again a character at a time, to find how many bytes are left from the first. */
static size_t left_at_substitute(iconv_t converter, const View *bytes)
{
    char *in = (char *)bytes->ravel;
    size_t pending = 0;

    for (size_t unread = bytes->count; unread > 0; unread--) {
        char discarded[32];
        char *out = discarded;
        size_t room = sizeof discarded;
        size_t left = pending + unread;
        pending++;
        if ((ssize_t)iconv(converter, &in, &pending, &out, &room) > 0)
            return left;
    }
    return 0;
}

Cell recode(Engine *engine, Cell *bytes, const char *to, const char *from)
{
    View b = cell_view(bytes);
    size_t room = 4 * b.count + 8; /* UTF-32 with its mark is the longest. */
    OWNED Cell z = vector_new(engine, RPT_UNICODE8, room);
    TRY(z);
    iconv_t converter = iconv_open(to, from);
    char *in = (char *)b.ravel;
    char *out = ravel_to_fill(&z);
    size_t left = b.count;

    if ((intptr_t)converter == -1)
        return fail(engine, DOMAIN_ERROR, "there is no conversion from %s to %s", from, to);
    bool has_substitutes = (ssize_t)iconv(converter, &in, &left, &out, &room) > 0;
    iconv(converter, NULL, NULL, &out, &room); /* Some encodings hold their last character back. */
    if (has_substitutes && !strstr(to, "//"))  /* A name like ASCII//TRANSLIT asks for them. */
        left = left_at_substitute(converter, &b);
    iconv_close(converter);
    if (left)
        return fail(engine, DOMAIN_ERROR, "byte %zu cannot be converted from %s to %s",
                    b.count - left + 1, from, to);
    vector_truncate(&z, out - (char *)ravel_to_fill(&z));
    cell_replace(bytes, cell_move(&z));
    return cell_none();
}
