/* The subsets of `size` of the numbers 0 .. count - 1, in lexical order. */
#pragma once

#include <stddef.h>

/* How many there are. A double, because it may pass any integer type. */
double subset_count(size_t count, size_t size);

/* Writes the members of subset `rank`, rising. */
void subset_at(size_t count, size_t size, size_t rank, size_t *members);
