/* stream.c: reading, writing and seeking on ⎕FIO's handles. Everything goes through stdio, so
 * handles 0 and 1 stay in step with ⍞ and ⎕. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"
#include "fio/fio.h"
#include "io/output.h"
#include "value/argument.h"

#ifdef HAVE___FREADAHEAD
#include <stdio_ext.h>
#endif

enum { DEFAULT_LIMIT = 5000, BLOCK_BYTES = 1 << 20 };
enum { AS_UTF8 = 1, AT_ONCE = 2 }; /* The variants of put. */

/* How many bytes can be had without waiting. */
static size_t buffered_input(FILE *stream)
{
#ifdef __GLIBC__
    return stream->_IO_read_end - stream->_IO_read_ptr;
#elif defined(HAVE___FREADAHEAD)
    return __freadahead(stream);
#else
    (void)stream;
    return 0;
#endif
}

FILE *stream_to_read(FioCall *call)
{
    if (!call->handle->regular && buffered_input(call->handle->stream) == 0)
        output_flush(call->apl);
    if (call->handle->regular && feof(call->handle->stream)) /* The file may have grown since. */
        clearerr(call->handle->stream);
    errno = EBADF; /* musl sets none if the stream is open only for writing. */
    return call->handle->stream;
}

Cell write_to_handle(FioCall *call, const void *bytes, size_t n)
{
    FILE *stream = call->handle->stream;

    if (n && stream == input_of(call->apl)->screen) {
        write_screen(call->apl, bytes, n);
        TRY(output_status(call->apl));
    } else if (n) {
        if (stream == stderr || !call->handle->regular)
            output_flush(call->apl);
        errno = EBADF; /* musl sets none if the stream is open only for reading. */
        size_t taken = fwrite_unlocked(bytes, 1, n, stream);
        if (taken < n)
            return fio_refused_as(call, (int64_t)taken);
    }
    return cell_integer((int64_t)n);
}

static Cell read_limit(FioCall *call, size_t *limit)
{
    int64_t given = DEFAULT_LIMIT;

    if (call->a)
        TRY(read_integer(call->engine, call->a, &given));
    if (given < 0)
        return fail(call->engine, DOMAIN_ERROR, "the number of bytes to read is negative");
    *limit = (size_t)given;
    return cell_none();
}

/* Room for one block of a read, which the caller trims; NULL if the read must stop. */
static char *claim_block(RavelBuilder *z, size_t n)
{
    Cell interrupt = check_interrupt(z->engine);

    if (cell_failed(&interrupt))
        builder_add(z, interrupt);
    return builder_claim(z, n);
}

/* What a read gives: its bytes, or ¯errno if it failed before the first. */
static Cell bytes_read(FioCall *call, const RavelBuilder *z, bool failed)
{
    Cell refused = failed ? fio_refused(call) : cell_none();

    TRY(builder_status(z));
    TRY(check_interrupt(call->engine));
    return failed && z->count == 0 ? refused : bytes_to_integers(call->engine, z->ravel, z->count);
}

static Cell read_up_to(FioCall *call, size_t limit)
{
    BUILDER z = bytes_new(call->engine);
    FILE *stream = stream_to_read(call);
    size_t missing = 0;

    while (z.count < limit && !missing) {
        size_t n = min_size(limit - z.count, BLOCK_BYTES);
        char *room = claim_block(&z, n);
        if (!room)
            break;
        missing = n - fread(room, 1, n, stream);
        builder_unclaim(&z, missing);
    }
    return bytes_read(call, &z, missing && !feof(stream));
}

static Cell read_block(FioCall *call)
{
    size_t limit;

    TRY(read_limit(call, &limit));
    Cell z = read_up_to(call, limit);
    TRY(z);
    if (cell_view(&z).count == 0)
        cell_replace(&z, cell_integer(0));
    return z;
}

/* Like read(2), this waits only for the first byte. */
static Cell read_available(FioCall *call)
{
    BUILDER z = bytes_new(call->engine);
    FILE *stream = stream_to_read(call);
    size_t limit;

    TRY(read_limit(call, &limit));
    if (call->handle->regular)
        return read_up_to(call, limit);
    if (buffered_input(stream))
        return read_up_to(call, min_size(limit, buffered_input(stream)));

    limit = min_size(limit, BLOCK_BYTES);
    char *room = builder_claim(&z, limit);
    TRY(builder_status(&z));
    ssize_t n = read(fileno(stream), room, limit);
    builder_unclaim(&z, n < 0 ? limit : limit - n);
    return bytes_read(call, &z, n < 0);
}

/* As for fgets, the limit counts a terminator that is not there. */
static Cell read_line(FioCall *call)
{
    BUILDER z = bytes_new(call->engine);
    FILE *stream = stream_to_read(call);
    size_t limit;

    TRY(read_limit(call, &limit));
    for (int byte = 0; z.count + 1 < limit && byte != '\n';) {
        byte = getc_unlocked(stream);
        if (byte == EOF) {
            call->error = feof(stream) ? 0 : errno;
            break;
        }
        char *room = claim_block(&z, 1);
        if (!room)
            break;
        *room = (char)byte;
    }
    return bytes_read(call, &z, false);
}

static Cell read_byte(FioCall *call)
{
    FILE *stream = stream_to_read(call);
    int byte = getc_unlocked(stream);

    return byte == EOF && !feof(stream) ? fio_refused_as(call, EOF) : cell_integer(byte);
}

/* Like write(2), AT_ONCE holds nothing back. */
static Cell put(FioCall *call)
{
    bool utf8 = call->variant & AS_UTF8;
    BUILDER text = bytes_new(call->engine);
    OWNED Cell a = utf8 ? bytes_add_text(&text, call->a) : as_bytes(call->engine, call->a);
    TRY(a);
    View bytes = utf8 ? (View){.count = text.count, .ravel = text.ravel} : cell_view(&a);

    if (bytes.rank > 1)
        return fail(call->engine, RANK_ERROR, "the bytes to write must be a vector");
    Cell count = write_to_handle(call, bytes.ravel, bytes.count);
    if (cell_failed(&count) || !(call->variant & AT_ONCE))
        return count;
    return call->error || fflush(call->handle->stream) ? fio_refused(call) : count;
}

static Cell handle_error(FioCall *call)
{
    return cell_integer(call->handle->error);
}

static Cell is_at_end(FioCall *call)
{
    return cell_integer(feof(call->handle->stream) != 0);
}

static Cell has_failed(FioCall *call)
{
    return cell_integer(ferror(call->handle->stream) != 0);
}

static Cell position(FioCall *call)
{
    off_t at = ftello(call->handle->stream);
    return at < 0 ? fio_refused_as(call, -1) : cell_integer(at);
}

static Cell seek(FioCall *call)
{
    int64_t offset;

    TRY(read_integer(call->engine, call->a, &offset));
    return fio_status(call, fseeko(call->handle->stream, offset, call->variant));
}

static Cell flush(FioCall *call)
{
    return fio_status(call, fflush(call->handle->stream));
}

static Cell synchronise(FioCall *call)
{
    FILE *stream = call->handle->stream;
    return fio_status(call, fflush(stream) ? -1 : fsync(fileno(stream)));
}

static Cell file_status(FioCall *call)
{
    struct stat file;

    if (fstat(fileno(call->handle->stream), &file) < 0)
        return fio_refused(call);
    int64_t fields[] = {(int64_t)file.st_dev,   (int64_t)file.st_ino, file.st_mode,
                        (int64_t)file.st_nlink, file.st_uid,          file.st_gid,
                        (int64_t)file.st_rdev,  file.st_size,         file.st_blksize,
                        file.st_blocks,         file.st_atime,        file.st_mtime,
                        file.st_ctime};
    return vector_of_integers(call->engine, fields, COUNT_OF(fields));
}

/* Other commands take an address, or make a descriptor that is no handle. */
static bool is_plain_control(int64_t command)
{
#ifdef F_GETPIPE_SZ
    if (command == F_GETPIPE_SZ || command == F_SETPIPE_SZ)
        return true;
#endif
    return command == F_GETFD || command == F_SETFD || command == F_GETFL || command == F_SETFL;
}

static Cell control(FioCall *call)
{
    int64_t given[2] = {-1, 0};
    int count;

    TRY(read_integers(call->engine, call->a, given, COUNT_OF(given), &count));
    errno = EINVAL;
    if (!is_plain_control(given[0]) || given[1] != (int)given[1])
        return fio_refused(call);
    return fio_status(call, fcntl(fileno(call->handle->stream), (int)given[0], (int)given[1]));
}

const FioFunction stream_functions[] = {
    {5, "errno_B", handle_error, MONADIC | ON_HANDLE | KEEPS_ERRNO,
     "the error number of the last call on handle B"},
    {6, "fread", read_block, AMBIVALENT | ON_HANDLE, "A (5000) bytes from B; 0 at the end"},
    {7, "fwrite", put, DYADIC | ON_HANDLE, "write bytes A to B"},
    {8, "fgets", read_line, AMBIVALENT | ON_HANDLE,
     "a line of under A (5000) bytes from B; ⍬ at the end"},
    {9, "fgetc", read_byte, MONADIC | ON_HANDLE, "one byte from B; ¯1 at the end"},
    {10, "feof", is_at_end, MONADIC | ON_HANDLE, "1 if a read has met the end of B"},
    {11, "ferror", has_failed, MONADIC | ON_HANDLE, "1 if a read or write on B has failed"},
    {12, "ftell", position, MONADIC | ON_HANDLE, "the position in B"},
    {13, "fseek_set", seek, DYADIC | ON_HANDLE, "go to byte A of B", SEEK_SET},
    {14, "fseek_cur", seek, DYADIC | ON_HANDLE, "go A bytes on in B", SEEK_CUR},
    {15, "fseek_end", seek, DYADIC | ON_HANDLE, "go to A bytes from the end of B", SEEK_END},
    {16, "fflush", flush, MONADIC | ON_HANDLE, "send what B holds back"},
    {17, "fsync", synchronise, MONADIC | ON_HANDLE, "wait until B is on the disk"},
    {18, "fstat", file_status, MONADIC | ON_HANDLE,
     "dev ino mode nlink uid gid rdev size blksize blocks atime mtime ctime of B"},
    {23, "fwrite_UNI", put, DYADIC | ON_HANDLE, "write text A to B as UTF-8", AS_UTF8},
    {41, "read", read_available, AMBIVALENT | ON_HANDLE,
     "what B has ready, up to A (5000) bytes; ⍬ at the end"},
    {42, "write", put, DYADIC | ON_HANDLE, "write bytes A to B at once", AT_ONCE},
    {43, "write_UNI", put, DYADIC | ON_HANDLE, "write text A to B at once", AS_UTF8 | AT_ONCE},
    {59, "fcntl", control, DYADIC | ON_HANDLE, "get or set B's flags: A is a command and a value"},
    {0},
};
