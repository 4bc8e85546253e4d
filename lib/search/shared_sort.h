/* shared_sort.h: the kernels of sorting and grading, shared among threads where that pays. */
#pragma once

#include "kernel/order.h"
#include "value/view.h"

/* As the sort kernels, for keys of 4 or 8 bytes. The caller checks for an interrupt. */
void shared_sort(Engine *engine, void *z, void *spare, const void *b, size_t n, size_t bytes);

/* order_keys for all the items of b. */
const void *shared_order_keys(void *room, RavelType type, const View *b);

/* As the order kernels. The ramp goes up by ones. */
void shared_ramp(int32_t *z, int32_t start, size_t n);
bool shared_pack(int64_t *keys, const int32_t *positions, size_t n, Packing packing);
size_t shared_unpack(int32_t *positions, const int64_t *keys, size_t n, int index_bits);
