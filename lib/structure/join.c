/* join.c: one pass adds up the lengths of the texts, and a second copies them. */
#include "structure/join.h"

#include "kernel/move.h"
#include "value/short_text.h"

/* The items of one argument. A scalar has a step of 0. */
typedef struct {
    const Cell *items;
    size_t step;
} Side;

/* What the texts come to when they are joined. */
typedef struct {
    size_t count;
    RavelType type;
} Total;

/* False if b is not a nested vector or a scalar. */
static bool read_side(const Cell *b, Side *side)
{
    View items = cell_view(b);

    *side = (Side){items.type == RPT_CELLS ? view_cells(&items) : b, items.rank};
    return items.type == RPT_CELLS ? items.rank <= 1 : items.rank == 0;
}

/* Adds the side's share of n pairs. False if it has an item that is not text. */
static bool add_lengths(Total *total, Side side, size_t n)
{
    size_t distinct = side.step ? n : 1;
    size_t count = 0;

    for (const Cell *item = side.items; item < side.items + distinct; item++) {
        if (cell_is_short_text(item)) {
            count += short_text_length(item);
            continue;
        }
        View text = cell_view(item);
        if (text.rank > 1 || !type_is_character(text.type))
            return false;
        count += text.count;
        total->type = type_wider(total->type, text.type);
    }
    return !__builtin_mul_overflow(count, n / distinct, &count) &&
           !__builtin_add_overflow(total->count, count, &total->count);
}

/* Returns the position after the text. A short one is stored whole, padding and all, while there is
 * room: the next covers what it spilt. */
static ALWAYS_INLINE size_t put_text(char *z, Total total, size_t at, const Cell *item)
{
    bool is_roomy = total.type == RPT_UNICODE8 && at + sizeof(ShortBytes) <= total.count;

    if (is_roomy && cell_is_short_text(item)) {
        size_t length = short_text_length(item);
        ShortBytes bytes = short_text_bytes(item);
        memcpy(z + at, &bytes, sizeof bytes);
        return at + length;
    }
    if (is_roomy && cell_is_character(item)) {
        z[at] = (char)cell_character_of(item);
        return at + 1;
    }
    View text = cell_view(item);
    size_t size = type_bytes(total.type);
    if (text.type == total.type)
        move_bytes(z + at * size, text.ravel, text.count * size);
    else
        convert_kernels()->convert[total.type][text.type](z + at * size, text.ravel, text.count);
    return at + text.count;
}

Cell join_pairs(Engine *engine, const Cell *a, const Cell *b)
{
    Side left, right;
    Total total = {0, RPT_UNICODE8};

    if (!read_side(a, &left) || !read_side(b, &right))
        return cell_none();
    size_t n = cell_view(left.step ? a : b).count;
    if (n < 2 || (right.step && cell_view(b).count != n))
        return cell_none();
    if (!add_lengths(&total, left, n) || !add_lengths(&total, right, n) || total.count == 0)
        return cell_none();

    OWNED Cell z = vector_new(engine, total.type, total.count);
    TRY(z);
    char *ravel = ravel_to_fill(&z);
    for (size_t i = 0, at = 0; i < n; i++, left.items += left.step, right.items += right.step) {
        TRY(check_interrupt(engine));
        at = put_text(ravel, total, at, left.items);
        at = put_text(ravel, total, at, right.items);
    }
    return cell_move(&z);
}
