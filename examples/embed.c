/* embed.c: APL inside a C program.
 *
 *     cc embed.c $(pkg-config --cflags --libs ravel-apl) && ./a.out
 */
#include <stdio.h>
#include <stdlib.h>

#include <ravel-apl.h>

static void write_to(void *stream, const char *bytes, size_t n)
{
    fwrite(bytes, 1, n, stream);
}

int main(void)
{
    static const double prices[] = {12.5, 14, 13.25, 15.5, 15};
    Apl *apl = apl_open();

    if (!apl)
        return EXIT_FAILURE;
    apl_on_output(apl, write_to, stdout);

    /* Lend an array, with no copy, and run a script that uses it. */
    AplValue *lent = apl_lend(apl, APL_FLOAT64, 1, (size_t[]){5}, prices, NULL, NULL);
    apl_set(apl, "PRICES", lent);
    apl_run(apl, "∇Z←N AVERAGE X\n"
                 "Z←(N+/X)÷N\n"
                 "∇\n"
                 "'highest:',⌈/PRICES");

    /* Call the function, and look at the result where it lies. */
    AplValue *two = apl_integer(apl, 2);
    AplValue *averages = apl_call2(apl, "AVERAGE", two, lent);
    AplView view = apl_view(averages);
    for (size_t i = 0; view.type == APL_FLOAT64 && i < view.count; i++)
        printf("average %zu: %g\n", i + 1, ((const double *)view.items)[i]);

    /* Copy a result out in the type that we want, whichever it is stored in. */
    AplValue *rises = apl_eval(apl, "+/2</PRICES");
    int32_t count = 0;
    if (apl_read(rises, APL_INT32, &count, 1))
        printf("rises: %d\n", count);

    /* An error leaves the workspace as it was. */
    if (!apl_run(apl, "PRICES+1 2"))
        printf("%s: %s\n", apl_error_name(apl), apl_error_message(apl));

    apl_release(rises);
    apl_release(averages);
    apl_release(two);
    apl_release(lent);
    apl_close(apl);
    return EXIT_SUCCESS;
}
