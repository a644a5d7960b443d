/* Private to lib/num/neighbors: very many neighbours, found by ranking the whole library. */
#pragma once

#include "num/neighborhood.h"

#include <stdbool.h>

/* A packet's sorted lists cost the square of their length, however few of its lanes are in use. */
static inline bool ranking_is_cheaper(const struct points *library, size_t wanted, size_t queries) {
    return wanted > 200 &&
           queries * library->count * (library->dimension + 6) < 8 * wanted * wanted;
}

/* Fills in the indices and distances of `found`. False if memory is short. */
bool ranking_search(const struct points *library, const struct points *queries, size_t wanted,
                    int64_t exclusion, const struct neighborhood *found);
