/* sample.c: a library for the tests of ⎕NA to call. */
#include <stddef.h>
#include <stdint.h>

#define ECHO(name, type)         \
    type echo_##name(type value) \
    {                            \
        return value;            \
    }

ECHO(i1, int8_t)
ECHO(i2, int16_t)
ECHO(i4, int32_t)
ECHO(i8, int64_t)
ECHO(u1, uint8_t)
ECHO(u2, uint16_t)
ECHO(u4, uint32_t)
ECHO(u8, uint64_t)
ECHO(f4, float)
ECHO(f8, double)
ECHO(pointer, void *)

typedef struct {
    double x, y;
} Point;

/* It has padding after `tag` and after `name`. */
typedef struct {
    int8_t tag;
    Point place;
    int16_t counts[3];
    char name[5];
} Record;

int answer(void)
{
    return 42;
}

double sum(const double *items, size_t n)
{
    double total = 0;
    for (size_t i = 0; i < n; i++)
        total += items[i];
    return total;
}

void squares(int32_t *items, int32_t n)
{
    for (int32_t i = 0; i < n; i++)
        items[i] = i * i;
}

void invert(uint8_t *bytes, size_t n)
{
    for (size_t i = 0; i < n; i++)
        bytes[i] = (uint8_t)~bytes[i];
}

/* Whether two arguments were passed at one address, which shows that neither was copied. */
int same_address(const void *a, const void *b)
{
    return a == b;
}

/* More arguments than there are registers for. */
double weigh(int8_t a, float b, int16_t c, double d, int32_t e, int64_t f, uint8_t g, uint16_t h,
             uint32_t i, uint64_t j)
{
    return a + 2.0 * b + 3 * c + 4 * d + 5 * e + 6 * (double)f + 7 * g + 8 * h + 9 * i +
           10 * (double)j;
}

Point midpoint(Point a, Point b)
{
    return (Point){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

void mirror(Point *points, size_t n)
{
    for (size_t i = 0; i < n; i++)
        points[i] = (Point){points[i].y, points[i].x};
}

Record promoted(Record record)
{
    record.tag++;
    record.place.y *= 2;
    record.counts[2] += 100;
    record.name[0] = 'X';
    return record;
}

void promote(Record *record)
{
    *record = promoted(*record);
}
