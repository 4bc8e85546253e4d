/* hook_apply.c: feeds a hook's kernel. Items that are of another type than it works in, and bits
 * that do not start on a word, pass through buffers a cache-sized block at a time. */
#include "scalar/hook.h"

enum { STAGE_BYTES = 4096 };

typedef struct {
    _Alignas(64) char bytes[STAGE_BYTES];
} Stage;

/* One argument of the kernel. */
typedef struct {
    Run run;
    RavelType stored, wanted;
    Complex item; /* A repeated item, in the wanted type. */
} Feed;

static ALWAYS_INLINE bool is_addressable(RavelType type, size_t at)
{
    return type != RPT_BOOL || at % 64 == 0;
}

static ALWAYS_INLINE size_t offset_of(RavelType type, size_t at)
{
    return type == RPT_BOOL ? at / 8 : at * type_bytes(type);
}

/* The items, if the kernel can read all of them where they are; else NULL. */
static ALWAYS_INLINE const void *feed_start(Feed *feed, const Hook *hook, HookInput input,
                                            RavelType wanted, const Run *a, const Run *b)
{
    Run run = input.from == FROM_B   ? *b
              : input.from == FROM_A ? *a
                                     : (Run){&hook->constant, 0, true};
    feed->run = run;
    feed->stored = input.type;
    feed->wanted = wanted;
    if (input.type == wanted && (wanted != RPT_BOOL || (!run.repeated && run.at % 64 == 0)))
        return (const char *)run.ravel + offset_of(wanted, run.at);
    if (!run.repeated)
        return NULL;

    View view = {input.type, .ravel = run.ravel};
    if (wanted == RPT_FLOAT64 || wanted == RPT_COMPLEX) {
        feed->item = view_real(&view, run.at);
    } else {
        int64_t integer = view_integer(&view, run.at);
        memcpy(&feed->item, &(int64_t){wanted == RPT_BOOL ? -integer : integer}, sizeof integer);
    }
    return &feed->item;
}

static const void *feed_block(const Feed *feed, const char *start, Stage *stage, size_t at,
                              size_t n)
{
    if (start)
        return feed->run.repeated ? start : start + offset_of(feed->wanted, at);
    View view = {feed->stored, .ravel = feed->run.ravel};
    ravel_copy(NULL, stage, feed->wanted, 0, &view, feed->run.at + at, n);
    return stage;
}

static NOINLINE size_t apply_in_stages(const Hook *hook, void *z, size_t at, const Feed *feeds,
                                       const void *a, const void *b, size_t n)
{
    const Map *map = &hook->maps[hook->level];
    const size_t block = map->b == RPT_BOOL ? STAGE_BYTES * 8 : STAGE_BYTES / type_bytes(map->b);
    const bool direct = map->z == hook->result && is_addressable(hook->result, at);
    unsigned repeated = feeds[0].run.repeated * A_REPEATED | feeds[1].run.repeated * B_REPEATED;
    Stage stages[3];
    size_t done = 0;

    while (done < n) {
        size_t part = min_size(n - done, block);
        const void *y = feed_block(&feeds[1], b, &stages[1], done, part);
        const void *x = hook->left.from == hook->right.from
                            ? y
                            : feed_block(&feeds[0], a, &stages[0], done, part);
        void *out = direct ? (char *)z + offset_of(map->z, at + done) : stages[2].bytes;
        size_t made = map->loop(out, x, y, part, repeated, &hook->terms);
        if (!direct)
            ravel_copy(NULL, z, hook->result, at + done, &(View){map->z, .ravel = out}, 0, made);
        done += made;
        if (made < part)
            break;
    }
    return done;
}

size_t hook_apply(const Hook *hook, void *z, size_t at, Run a, Run b, size_t n)
{
    const Map *map = &hook->maps[hook->level];
    Feed feeds[2];
    const void *x = feed_start(&feeds[0], hook, hook->left, map->a, &a, &b);
    const void *y = feed_start(&feeds[1], hook, hook->right, map->b, &a, &b);

    if (!x || !y || map->z != hook->result || !is_addressable(map->z, at))
        return apply_in_stages(hook, z, at, feeds, x, y, n);
    unsigned repeated = feeds[0].run.repeated * A_REPEATED | feeds[1].run.repeated * B_REPEATED;
    return map->loop((char *)z + offset_of(map->z, at), x, y, n, repeated, &hook->terms);
}
