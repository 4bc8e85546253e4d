/* limits.c: ⎕SYL, a table of the system's limits. Programs index it, so the rows are in GNU APL's
 * order, with 0 where there is no such limit here. */
#include <float.h>
#include <limits.h>
#include <math.h>

#include "io/system.h"
#include "value/builder.h"
#include "value/machine.h"
#include "value/text.h"
#include "value/threads.h"

enum { CORES_USED_ROW = 25 };

static Cell get_limits(Interpreter *apl)
{
    const struct {
        const char *meaning;
        int64_t value;
    } rows[] = {
        {"chosen limit on calls"},
        {"chosen limit on arrays"},
        {"chosen limit on bytes"},
        {"calls in progress", (int64_t)apl->call_depth},
        {"arrays in use"},
        {"bytes in use", (int64_t)apl->engine.heap.used},
        {"greatest rank", MAX_RANK},
        {"least ⎕PW", MIN_WIDTH},
        {"greatest ⎕PW", MAX_WIDTH},
        {"least ⎕PP", 1},
        {"greatest ⎕PP", MAX_PRECISION},
        {"10⍟ of the greatest ⎕CT", -9},
        {"longest line"},
        {"room in the table of names", (int64_t)apl->symbols.bucket_count},
        {"longest shared name"},
        {"longest path", PATH_MAX},
        {"most shared variables"},
        {"most auxiliary processors"},
        {"most operators in a statement"},
        {"greatest integer", INT64_MAX},
        {"least integer", INT64_MIN},
        {"greatest exponent", DBL_MAX_10_EXP},
        {"largest shared variable"},
        {"cores asked for"},
        {"cores present", (int64_t)available_cpus()},
        [CORES_USED_ROW] = {"cores used", thread_count()},
        {"chosen limit on items shown"},
        {"longest phrase"},
        {"10⍟ of the tolerance for integers", -10},
        {"10⍟ of the tolerance for reals", -10},
        {"bytes that ⎕WA holds back"},
        {"percentage of memory in ⎕WA", 100},
    };
    BUILDER z = builder_exact(&apl->engine, RPT_CELLS, 2 * COUNT_OF(rows));

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        builder_add(&z, text_from_string(&apl->engine, rows[i].meaning));
        builder_add(&z, cell_integer(rows[i].value));
    }
    return builder_finish(&z, &(Shape){2, {COUNT_OF(rows), 2}});
}

/* Only the number of cores used can be set, and 0 or less means all. Programs also set limits to
 * guard against endless recursion, which is an error here anyway, so the other rows are passed
 * over. */
static Cell set_limits(Interpreter *apl, Cell value)
{
    OWNED Cell table = value;
    View items = cell_view(&table);
    size_t at = 2 * CORES_USED_ROW + 1;

    if (items.type != RPT_CELLS || at >= items.count)
        return cell_none();
    const Cell *cores = &view_cells(&items)[at];
    if (!cell_is_real(cores) || cell_real_of(cores) != floor(cell_real_of(cores)))
        return fail(&apl->engine, DOMAIN_ERROR, "the cores used must be a whole number");
    set_thread_count((int)fmax(0, fmin(cell_real_of(cores), MOST_THREADS)));
    return cell_none();
}

static const SystemName names[] = {{"⎕SYL", get_limits, set_limits}};
const SystemNames limit_names = {names, COUNT_OF(names)};
