/* transpose_weave.inc: transposing a matrix with only a few rows or columns, which is to interleave
 * a few long lines or to split them apart. It needs byte shuffles, and bit extract and deposit. */

/* A matrix with n ≤ 16 long lines, whose other side is those lines interleaved with no gap. */
typedef struct {
    bool splitting; /* The lines are the columns of b, and so the rows of z. */
    size_t n, length, step;
} Weave;

static bool is_weave(const Rows *rows, size_t most, Weave *weave)
{
    bool splitting = rows->width < rows->count;

    *weave = splitting ? (Weave){true, rows->width, rows->count, rows->z_step}
                       : (Weave){false, rows->count, rows->width, rows->b_step};
    return weave->n <= most && weave->length >= 256 &&
           (size_t)(splitting ? rows->b_step : rows->z_step) == weave->n;
}

/* What is left of the matrix after `done` items of each line, and where it starts. */
static Rows unwoven(Rows rows, Weave weave, size_t done, size_t *z_at, size_t *b_at)
{
    if (weave.splitting) {
        rows.count -= done;
        *z_at += done;
        *b_at += done * weave.n;
    } else {
        rows.width -= done;
        *z_at += done * weave.n;
        *b_at += done;
    }
    return rows;
}

/* Makes n windows from n at a time: each takes its share of every one. */
static INLINE void weave_windows(char *z, const char *b, size_t size, Weave weave, size_t n,
                                 const Window *order, const Window *wanted)
{
    size_t z_apart = weave.splitting ? weave.step * size : WINDOW;
    size_t b_apart = weave.splitting ? WINDOW : weave.step * size;

    for (size_t left = weave.length * size / WINDOW; left > 0; left--) {
        Window in[16];
        for (size_t i = 0; i < n; i++)
            in[i] = *(const Window *)(b + i * b_apart);
        for (size_t j = 0; j < n; j++) {
            Window out = {0};
            for (size_t i = 0; i < n; i++)
                out |= shuffled(in[i], order[j]) & wanted[j * n + i];
            *(Window *)(z + j * z_apart) = out;
        }
        z += weave.splitting ? WINDOW : n * WINDOW;
        b += weave.splitting ? n * WINDOW : WINDOW;
    }
}

/* Each of these returns how many items of each line it did. */
static size_t weave_items(char *z, const char *b, size_t size, Weave weave)
{
    Window order[16], wanted[16 * 16];
    size_t n = weave.n;

    memset(wanted, 0, n * n * WINDOW);
    for (size_t line = 0; line < n; line++) {
        for (size_t byte = 0; byte < WINDOW; byte++) {
            size_t within = byte & (size - 1);
            size_t apart = line * WINDOW + byte, woven = (byte - within) * n + line * size + within;
            size_t to = weave.splitting ? apart : woven, from = weave.splitting ? woven : apart;
            order[to / WINDOW][to % WINDOW] = from % WINDOW;
            wanted[to / WINDOW * n + from / WINDOW][to % WINDOW] = UINT8_MAX;
        }
    }
    if (n == 2)
        weave_windows(z, b, size, weave, 2, order, wanted);
    else if (n == 3)
        weave_windows(z, b, size, weave, 3, order, wanted);
    else if (n == 4)
        weave_windows(z, b, size, weave, 4, order, wanted);
    else
        weave_windows(z, b, size, weave, n, order, wanted);
    return weave.length - weave.length % (WINDOW / size);
}

/* A word from each line makes n woven words, and the other way round. */
static size_t weave_bits(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, Weave weave)
{
    uint64_t mask[16][16] = {{0}}, in[16]; /* [out][in]: the line's bits in the woven word. */
    uint8_t start[16][16];                 /* Where they start in the line's word. */
    size_t n = weave.n, done = 0;

    for (size_t bit = 64 * n; bit-- > 0;) {
        size_t j = weave.splitting ? bit % n : bit / 64, i = weave.splitting ? bit / 64 : bit % n;
        mask[j][i] |= (uint64_t)1 << bit % 64;
        start[j][i] = bit / n;
    }
    for (; done + 64 <= weave.length; done += 64) {
        for (size_t i = 0; i < n; i++)
            in[i] = bits_load(
                b, b_at + (weave.splitting ? done * n + 64 * i : done + i * weave.step), 64);
        for (size_t j = 0; j < n; j++) {
            uint64_t out = 0;
#pragma GCC unroll 16
            for (size_t i = 0; i < 16 && i < n; i++)
                out |= weave.splitting ? _pext_u64(in[i], mask[j][i]) << start[j][i]
                                       : _pdep_u64(in[i] >> start[j][i], mask[j][i]);
            bits_store(z, z_at + (weave.splitting ? done + j * weave.step : done * n + 64 * j), out,
                       64);
        }
    }
    return done;
}
