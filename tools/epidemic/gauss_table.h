/* Tables of points, x and y, and of the normal densities that are fitted to them. */
#pragma once

#include "epidemic/gauss_fit.h"
#include "schema/roles.h"
#include "table/groups.h"

struct point_table {
    const struct column *x, *y;
    struct groups groups;
};

/* Where `x` or `y` is NULL, it takes the column of that name, or else the next one of numbers. */
struct point_table point_table_read(const char *path, const char *x, const char *y, const char *by);

/* Points `data` at a group's complete rows, in a new array that it returns. */
double *point_table_group(const struct point_table *points, size_t group, struct gauss_data *data);

enum gauss_emit { GAUSS_EMIT_PARAMETERS, GAUSS_EMIT_CURVE, GAUSS_EMIT_TRACE };

void put_gauss_header(const struct groups *groups, enum gauss_emit emit);
void put_gauss_parameters(struct output *output, const char *keys, const struct gauss_fit *fit);
void put_gauss_curve(struct output *output, const char *keys, const struct gauss_data *data,
                     const struct gauss_fit *fit);
void put_gauss_trace(struct output *output, const char *keys, const struct trace *trace);
