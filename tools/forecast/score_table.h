/* Scores a table of forecasts against the truth, and writes the scores. */
#pragma once

#include "forecast/score.h"
#include "schema/forecast_table.h"

struct score_request {
    size_t horizon;  /* score only so many rows of each forecast, or UNSET */
    bool by_horizon; /* score each row on its own */
};

/* What a score belongs to. `horizon` is 0 for a whole forecast. */
struct score_place {
    uint32_t group, horizon;
    double origin, until; /* `until` is the time of its last row */
    size_t rows;
};

struct score_table {
    const struct forecast_table *forecasts;
    bool by_horizon, is_date;
    size_t count;
    struct score_place *places; /* by group, origin and horizon */
    struct score *scores;
    struct score *baseline; /* the baseline's at the same places, NaN if it has none; or NULL */
};

/* Forecasts that reach beyond the truth are left out, with a note. */
struct score_table score_table_make(const struct forecast_table *forecasts,
                                    const struct series_table *truth,
                                    const struct score_request *request);

/* Fills in `baseline`. A place is common if both forecasts cover the same times from one origin. */
void score_table_compare(struct score_table *scores, const struct score_table *baseline);

/* A row per score. */
void put_scores(const struct score_table *scores);

/* Medians and means per group and over all groups. */
void put_score_summary(const struct score_table *scores);
