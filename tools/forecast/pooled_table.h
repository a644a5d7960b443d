/* Pooled forecasts of a table of counts. */
#pragma once

#include "forecast/pooled.h"
#include "schema/series_table.h"

struct pooled_request {
    struct pooled_settings settings;
    const char *origins;
    size_t horizon; /* rows to write, or UNSET */
    bool weekly;    /* a row per week, also of a daily series */
};

/* Writes the forecasts. Series whose rows fall on the same days form a pool. */
void put_pooled_forecasts(const struct series_table *counts, const struct pooled_request *request);
