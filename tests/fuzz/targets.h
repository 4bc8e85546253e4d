/* targets.h: what the fuzzers run, and what the tests replay their corpus on. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    void (*run)(const uint8_t *bytes, size_t n); /* Aborts if anything is left allocated. */
} FuzzTarget;

/* A row with no name ends them. */
extern const FuzzTarget fuzz_targets[];
