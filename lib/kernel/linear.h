/* linear.h: kernels for solving linear systems. A matrix is stored by columns, `stride` floats
 * apart. Only subtract_product may give different last bits on different instruction sets. */
#pragma once

#include "kernel/kernel.h"

/* The side of the triangles that the kernels solve, and the unit of subtract_product's rows. */
enum { LINEAR_UNIT = 8 };

/* z←z-a+.×b, where z is rows×columns and a is rows×depth. All three lie in one matrix. */
typedef struct {
    double *z;
    const double *a, *b;
    size_t rows, depth, columns, stride;
} Update;

typedef struct {
    void (*subtract_product)(const Update *update);

    /* Each replaces LINEAR_UNIT rows of z by z⌹triangle. The lower triangle is taken to have ones
     * on its diagonal, so the two can share a square. */
    void (*solve_lower)(double *z, size_t columns, const double *square, size_t stride);
    void (*solve_upper)(double *z, size_t columns, const double *square, size_t stride);

    /* For vectors: start++/a×b; z←z-b×scale; z←z×scale; and z←z÷divisor. */
    double (*dot)(double start, const double *a, const double *b, size_t n);
    void (*subtract_multiple)(double *z, const double *b, double scale, size_t n);
    void (*multiply)(double *z, double scale, size_t n);
    void (*divide)(double *z, double divisor, size_t n);
} LinearKernels;

KERNEL_FAMILY(LinearKernels, linear_kernels)
