/* fuzzer.c: libFuzzer's entry. $APL_FUZZ_TARGET names the target. */
#include <stdlib.h>
#include <string.h>

#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t n)
{
    const char *name = getenv("APL_FUZZ_TARGET");

    for (const FuzzTarget *target = fuzz_targets; name && target->name; target++)
        if (strcmp(target->name, name) == 0) {
            target->run(bytes, n);
            return 0;
        }
    abort();
}
