/* What every forecaster shares: --origins and --horizon. */
#pragma once

#include "schema/series_table.h"

#define OPTION_ORIGINS(target)                                                                     \
    OPTION_TEXT("origins", target, "WHEN",                                                         \
                "Last observed times to forecast from: last, all, one time, FROM:TO, or "          \
                "FROM:TO:N for every Nth row; either end may be left out")

#define OPTION_HORIZON(target)                                                                     \
    OPTION_COUNT("horizon", target, 1, 1e7, "Rows to forecast (default 7, or 4 of weekly series)")

static inline bool is_weekly(const struct clock *clock, double step) {
    return clock->is_date && step == 7;
}

/* The value of --horizon, or its default if that is UNSET. */
static inline size_t horizon_or_default(size_t horizon, const struct clock *clock, double step) {
    return horizon != UNSET ? horizon : is_weekly(clock, step) ? 4 : 7;
}

/* The value of --origins. With `last`, every time lies in the span. */
struct origin_span {
    double from, to;
    size_t every;
    bool last;
};

struct origin_span origin_span_parse(const char *when, bool is_date);
bool origin_span_has(const struct origin_span *span, double time, double step);

struct origin {
    uint32_t group, row;
};

struct origins {
    size_t count;
    struct origin *items; /* by group, then time */
};

/* The observed rows that `when` names and that have `rows_needed` rows up to themselves. A note
 * says what was left out. */
struct origins origins_choose(const struct series_table *series, const char *when,
                              size_t rows_needed);
