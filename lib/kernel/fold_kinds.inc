/* fold_kinds.inc: includes TEMPLATE once for each kind of item. */
#define KIND INT8
#include TEMPLATE
#undef KIND
#define KIND INT16
#include TEMPLATE
#undef KIND
#define KIND INT32
#include TEMPLATE
#undef KIND
#define KIND INT64
#include TEMPLATE
#undef KIND
#define KIND FLOAT64
#include TEMPLATE
#undef KIND
