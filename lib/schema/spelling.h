/* One name under several spellings, as typing and copying leave it. */
#pragma once

#include "table/table.h"

/* Gives the rows of such a region its most frequent spelling, with a note. Spellings are the same
 * if they differ only in letter case, a closing full stop, or how Unicode composes them. Two that
 * both have a row on one `date` are different regions, unless `date` is NULL. */
void spelling_unify_regions(const struct table *table, struct column *region,
                            const struct column *date);

/* Finds two labels that differ only in those ways. False if there are none. */
bool spelling_find_twins(const struct labels *labels, uint32_t twins[2]);
