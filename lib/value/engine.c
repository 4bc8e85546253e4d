/* engine.c: the engine's life cycle, error particulars, and plain memory. */
#include "value/engine.h"

#include <stdarg.h>
#include <stdio.h>

#include "value/namespace.h"

const ErrorClass *error_class(Error error)
{
#define ERROR_ROW(name, text, major, minor) {text, major, minor},
    static const ErrorClass classes[] = {ERROR_CLASSES(ERROR_ROW)};
    return &classes[error];
}

const Engine clear_settings = {
    .io = 1,
    .ct = 1e-13,
    .pp = 10,
    .pw = 80,
    .fc = {'.', ',', U'⋆', '0', '_', U'¯'},
    .rl = 16807,
    .div = 0,
    .ml = 1,
};

void engine_reset_settings(Engine *engine)
{
    /* The settings are the fields that come before `interrupted`. */
    memcpy(engine, &clear_settings, offsetof(Engine, interrupted));
}

void engine_init(Engine *engine)
{
    *engine = (Engine){
        .stack_floor = (uintptr_t)__builtin_frame_address(0) - (4 << 20),
        .heap.limit = (size_t)1 << 46,
    };
    engine_reset_settings(engine);
}

void engine_destroy(Engine *engine)
{
    collect_cycles(engine);
    if (engine->decoder)
        iconv_close(engine->decoder);
    if (engine->encoder)
        iconv_close(engine->encoder);
    heap_trim(&engine->heap);
}

void record_particulars(Engine *engine, const char *format, ...)
{
    char text[PARTICULARS_BYTES]; /* Apart, because an argument may be the earlier particulars. */
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(engine->particulars, text, strlen(text) + 1);
}

/* Stands just before the memory it describes. */
typedef struct {
    Heap *heap;
    size_t block_bytes;
} Prefix;

/* A large block starts on a page, so its memory starts a cache line further on. */
static size_t prefix_bytes(size_t block_bytes)
{
    return block_bytes > (size_t)512 << 10 ? 64 : sizeof(Prefix);
}

void *memory_new(Engine *engine, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > engine->heap.limit)
        return NULL;

    Block block = heap_allocate(&engine->heap, bytes + prefix_bytes(bytes + 64));
    if (!block.start)
        return NULL;
    Prefix *memory = (Prefix *)((char *)block.start + prefix_bytes(block.bytes));
    memory[-1] = (Prefix){&engine->heap, block.bytes};
    return memory;
}

void *memory_zeroed(Engine *engine, size_t count, size_t size)
{
    void *memory = memory_new(engine, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void memory_free(void *memory)
{
    if (!memory)
        return;
    Prefix prefix = ((Prefix *)memory)[-1];
    char *start = (char *)memory - prefix_bytes(prefix.block_bytes);
    heap_free(prefix.heap, (Block){start, prefix.block_bytes});
}

bool memory_reserve(Engine *engine, void *place, size_t count, size_t size)
{
    Prefix *old;
    memcpy(&old, place, sizeof(void *));
    size_t bytes = old ? old[-1].block_bytes - prefix_bytes(old[-1].block_bytes) : 0;
    if (old && count <= bytes / size)
        return true;

    void *memory = memory_new(engine, max_size(count, bytes / size * 2), size);
    if (!memory)
        return false;
    if (old)
        memcpy(memory, old, bytes);
    memory_free(old);
    memcpy(place, &memory, sizeof memory);
    return true;
}
