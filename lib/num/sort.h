/* Sorting by numbers. */
#pragma once

#include "num/status.h"

#include <stddef.h>
#include <stdint.h>

/* Orders `items` by values[item], in linear time. Equal ones keep their order, and none may be NaN.
 * Items that are in order already cost one pass. */
enum status sort_by_value(uint32_t *items, size_t count, const double *values);

/* Makes `count` values rise, of which the first `sorted` do already. It costs a search for each of
 * the others, and one move of those. */
enum status sort_in_newcomers(double *values, size_t sorted, size_t count);
