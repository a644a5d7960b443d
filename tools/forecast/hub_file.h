/* Submissions to a forecast hub: CSV in the hubverse's layout for model output. */
#pragma once

#include "schema/forecast_table.h"

struct hub_request {
    const char *target;
    const char *reference_date; /* NULL for the latest that the forecasts allow */
    bool fractions;             /* in place of whole counts */
};

/* Writes the quantiles of one origin, which is the Saturday before the reference date. It fails
 * before writing anything unless all of them are known and cover weeks that end on Saturdays. */
void put_hub_file(const struct forecast_table *forecasts, const struct hub_request *request);
