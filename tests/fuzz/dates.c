/* Dates and numbers: what is read must read the same when it is written again. */
#include "harness.h"
#include "table/date.h"
#include "table/number.h"

#include <stdlib.h>
#include <string.h>

void fuzz(const char *path, const char *text, size_t size) {
    (void)path;
    char again[NUMBER_ROOM + 1];
    int32_t days[2];
    if (date_parse(text, (enum date_order)(size % 3), days)) {
        *date_format(again, days[0]) = '\0';
        if (!date_parse(again, DATE_DAY_FIRST, days + 1) || days[0] != days[1])
            abort();
    }
    double value;
    if (number_parse(text, strlen(text), false, &value) > NUMBER_MISSING) {
        *number_format(again, value, MODEL_DIGITS) = '\0';
        if (value != strtod(text, NULL) || value != strtod(again, NULL))
            abort();
    }
}
