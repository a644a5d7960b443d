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

/* The same for origins of this table. A single time outside its span is an error. */
struct origin_span origin_span_within(const char *when, const struct series_table *series);

bool origin_span_has(const struct origin_span *span, double time, double step);

struct origin {
    uint32_t group, row;
};

struct origins {
    size_t count;
    struct origin *items; /* by group, then time */
};

/* A forecaster calls this right after reading. A table with vintages then has a group for each
 * former group and each vintage that `when` names: the same keys, with the series as it was known
 * then. Its one origin is that vintage's last time. Any other table stays as it is. */
void origins_unfold(struct series_table *series, const char *when);

/* The group that now stands for a former one at this origin, or NO_LABEL. */
uint32_t origins_group_at(const struct series_table *series, uint32_t former, double origin);

/* The observed rows that `when` names and that have `rows_needed` rows up to themselves. A note
 * says what was left out. */
struct origins origins_choose(const struct series_table *series, const char *when,
                              size_t rows_needed);

/* For a forecaster that chooses by itself: the notes on series that got no forecast, and on a
 * latest vintage that is not used. */
void origins_note_empty(const struct series_table *series, size_t count, size_t first_group,
                        size_t rows_needed);
void origins_note_ignored(const struct vintages *vintages, bool is_date);
