/* hook_apply.c: feeds a hook's kernel. Items that are of another type than it works in, and bits
 * that do not start on a word, pass through buffers a cache-sized block at a time. */
#include "scalar/hook.h"

enum { STAGE_BYTES = 4096 };

typedef struct {
    _Alignas(64) char bytes[STAGE_BYTES];
} Stage;

static ALWAYS_INLINE bool is_addressable(RavelType type, size_t at)
{
    return type != RPT_BOOL || at % 64 == 0;
}

static ALWAYS_INLINE size_t offset_of(RavelType type, size_t at)
{
    return type == RPT_BOOL ? at / 8 : at * type_bytes(type);
}

/* Where the items start, if the kernel can read all of them as `wanted`; else NULL. A repeated item
 * of another type is converted into *item. */
static ALWAYS_INLINE const void *readable(const Items *items, RavelType stored, RavelType wanted,
                                          Complex *item)
{
    if (stored == wanted && (wanted != RPT_BOOL || (!items->repeated && items->at % 64 == 0)))
        return (const char *)items->ravel + offset_of(wanted, items->at);
    if (!items->repeated)
        return NULL;

    View view = {stored, .ravel = items->ravel};
    if (wanted == RPT_FLOAT64 || wanted == RPT_COMPLEX) {
        *item = view_real(&view, items->at);
    } else {
        /* Its low bytes are the item in any narrower type. A repeated bit fills a word. */
        int64_t integer = view_integer(&view, items->at);
        memcpy(item, &(int64_t){wanted == RPT_BOOL ? -integer : integer}, sizeof integer);
    }
    return item;
}

/* n items of a run from `at`. `start` is what readable() gave. */
static ALWAYS_INLINE const void *staged(const Hook *hook, const Items *items, RavelType stored,
                                        RavelType wanted, const char *start, Stage *stage,
                                        size_t at, size_t n)
{
    if (start)
        return items->repeated ? start : start + offset_of(wanted, at);
    /* Before AVX-512, only one INT64 at a time can become a float. */
    if (stored != RPT_BOOL)
        convert_kernels_for(stored == RPT_INT64 ? hook->count : 0)
            ->convert[wanted][stored](
                stage, (const char *)items->ravel + offset_of(stored, items->at + at), n);
    else
        ravel_copy(NULL, stage, wanted, 0, &(View){stored, .ravel = items->ravel}, items->at + at,
                   n);
    return stage;
}

/* One argument of the kernel. */
typedef struct {
    const Items *items;
    const void *start; /* What readable() gave. */
} Input;

static NOINLINE size_t apply_in_stages(const Hook *hook, void *z, size_t at, Input left,
                                       Input right, size_t n)
{
    const Map *map = hook->map;
    const unsigned repeated =
        left.items->repeated * A_REPEATED | right.items->repeated * B_REPEATED;
    const bool stores_directly = map->z == hook->result && is_addressable(map->z, at);
    const size_t block =
        map->b == RPT_BOOL ? STAGE_BYTES * 8 : STAGE_BYTES >> __builtin_ctzll(type_bytes(map->b));
    Stage stages[3];

    for (size_t done = 0; done < n; done += block) {
        size_t part = min_size(n - done, block);
        const void *y = staged(hook, right.items, hook->right.type, map->b, right.start, &stages[1],
                               done, part);
        const void *x = left.items == right.items
                            ? y
                            : staged(hook, left.items, hook->left.type, map->a, left.start,
                                     &stages[0], done, part);
        void *out = stores_directly ? (char *)z + offset_of(map->z, at + done) : stages[2].bytes;
        size_t made = map->loop(out, x, y, part, repeated, &hook->terms);
        if (!stores_directly)
            ravel_copy(NULL, z, hook->result, at + done, &(View){map->z, .ravel = out}, 0, made);
        if (made < part)
            return done + made;
    }
    return n;
}

size_t hook_apply_to(const Hook *hook, void *z, size_t at, const Items *a, const Items *b, size_t n)
{
    const Map *map = hook->map;
    const Items *sources[] = {
        [FROM_A] = a, [FROM_B] = b, [FROM_CONSTANT] = &(Items){&hook->constant, 0, true}};
    const Items *left = sources[hook->left.from];
    const Items *right = sources[hook->right.from];
    Complex items[2];
    const void *x = readable(left, hook->left.type, map->a, &items[0]);
    const void *y = readable(right, hook->right.type, map->b, &items[1]);

    if (!x || !y || map->z != hook->result || !is_addressable(map->z, at))
        return apply_in_stages(hook, z, at, (Input){left, x}, (Input){right, y}, n);
    unsigned repeated = left->repeated * A_REPEATED | right->repeated * B_REPEATED;
    return map->loop((char *)z + offset_of(map->z, at), x, y, n, repeated, &hook->terms);
}
