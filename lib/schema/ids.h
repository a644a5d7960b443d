/* Names of columns that only tell rows apart. */
#pragma once

#include <stdbool.h>

/* Whether a column only numbers the rows, as pandas and R make one. */
bool roles_is_row_index(const char *name);

/* That, or id, sample_id, Sample ID, sampleID and ID number, but not lipid. */
bool roles_is_id(const char *name);
