/* Memory for large arrays that are visited in random order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Asks for huge pages, which spare most address translations and page faults. Returns `memory`. */
void *large_advise(void *memory, size_t bytes);

/* calloc with that advice. A count of 0 gives a valid pointer too. */
void *large_calloc(size_t count, size_t size);

/* Whether that many more bytes could be mapped now, under ulimit -v and -d. */
bool large_fits(size_t bytes);
