/* The name of a column of growth rates carries its settings: growth_average7_shift1. */
#pragma once

#include "cases/transform.h"
#include "table/table.h"

enum { LONGEST_WINDOW = 10000 };

extern const char *const transform_method_names[];

/* A new string. */
char *transform_name(const struct transform *transform);

/* False if it is no such name. */
bool transform_name_parse(const char *name, struct transform *transform);

/* The name of the table's first such column, or NULL. */
const char *transform_name_find(const struct table *table);
