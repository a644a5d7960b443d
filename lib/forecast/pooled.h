/* Forecasts of counts, rates or proportions from one model that all regions share.
 *
 * It is fitted afresh at each origin: pool.h gives the weeks, panel.h describes them, and
 * regression.h learns what a first guess misses. On the region's scale, week h is then logistic:
 *
 *   centre = u + guess(h) + change(h)
 *   spread = (k size(h) (1 + 1 / sqrt(N)) + 0.1 h^0.6) / (k + 2),   k = max(N + 1 - h, 0)
 *
 * where N is the weeks that were learnt from. The spread grows by (1 + late / h)^0.6 in a region
 * whose last report is `late` weeks old, and is larger in a pool of few regions. */
#pragma once

#include "forecast/panel.h"
#include "num/random.h"

enum { LATEST_COUNTED = 4 }; /* the most that `late` counts for */

/* Few regions tell little about errors, so R of them, under FEW_REGIONS, get a spread that is
 * larger by ALONE_WIDENING (1 / sqrt(R) - 1 / sqrt(FEW_REGIONS)). One alone then has 95% intervals
 * that hold 93% to 97% of real weeks, in place of 82% to 89%. */
enum { FEW_REGIONS = 16 };
#define ALONE_WIDENING 0.75

/* A region whose first case is under YOUNG_WEEKS old moves towards its own trend (level.h), fully
 * up to half that age. YOUNG_SHARE of that growth goes on for a week, and then fades by
 * YOUNG_DAMPING a week, from at most a doubling. */
enum { YOUNG_WEEKS = 8 };
#define YOUNG_SHARE 0.8
#define YOUNG_DAMPING 0.7

/* A steady outbreak is trusted from a steadiness (level.h) of 1.5, or 2.5 in daily counts, times
 * the larger of sqrt(R) and N / STEADY_WEEKS, up to 5; and fully from twice that. Its growth goes
 * on for a week, and then fades by OUTBREAK_DAMPING a week, from at most a doubling. */
enum { STEADY_WEEKS = 12 };
#define OUTBREAK_DAMPING 0.8

/* Within a week and after the fourth, the spread grows with this power of the time ahead. */
#define SPREAD_POWER 0.8

/* A day's scale is offset by so many times its noise. */
#define DAY_OFFSET 8

/* The distribution of one value. */
struct outlook {
    struct scale scale;
    double centre, spread; /* on that scale; the spread is the mean size of an error */
};

/* The quantile whose level q has the log odds ln(q / (1 - q)). */
static inline double outlook_quantile(const struct outlook *outlook, double log_odds) {
    return scale_invert(outlook->scale, outlook->centre + 0.72 * outlook->spread * log_odds);
}

struct region_forecast {
    bool made, whole;
    struct scale scale;
    double last; /* the total of the week up to the origin, or NaN */
    double centre[WEEKS_AHEAD], spread[WEEKS_AHEAD];
};

/* Of the total of a week, from 0. Weeks after the fourth keep its median. */
static inline double pooled_median(const struct region_forecast *forecast, size_t ahead) {
    return scale_invert(forecast->scale,
                        forecast->centre[ahead < WEEKS_AHEAD ? ahead : WEEKS_AHEAD - 1]);
}

/* Those later weeks grow less sure. Counts get at least the spread of counting noise. */
struct outlook pooled_week(const struct region_forecast *forecast, size_t ahead);

/* The logarithm of the growth of that week's median over the week before. */
double pooled_growth(const struct region_forecast *forecast, size_t ahead);

/* A day, from 0, with the `share` and `noise` of level.h. */
struct outlook pooled_day(const struct region_forecast *forecast, size_t ahead, double share,
                          double noise);

/* A second pool to learn from, on its own dates and in any unit. It counts for as much as its own
 * fit would have foretold of the first pool's changes, from nothing to twice that pool. */
struct library {
    size_t regions; /* those that it uses */
    struct panel panel;
    struct regression fit;
};

/* Takes a prepared pool up to its last date. Release it with panel_free(&library->panel). */
enum status library_create(const struct pool *pool, double last, struct library *library);

/* Samples need a week whose four errors are known, and that takes so many weeks of data. */
enum { SAMPLES_NEED_WEEKS = WEEKS_AHEAD + 2 };

struct pooled_task {
    const struct pool *pool;
    double origin;
    const struct earlier_report *reports; /* oldest first */
    size_t report_count;
    const struct library *library; /* or NULL */
    size_t samples;                /* or 0 */
    struct random random;          /* for samples */

    /* Results, per region of the pool. A region that has not reported a week is not `made`. */
    struct region_forecast *forecasts;
    /* Per region, week ahead and sample, a rank i from 0: the sample's value is the quantile at
     * (i + 0.5) / samples. Ranks follow the errors of past weeks, one week for each sample, so
     * that samples are linked across weeks and regions. Without such weeks, none is `made`. */
    uint16_t *ranks;
    double library_share;
};

enum status pooled_forecast(struct pooled_task *task);
