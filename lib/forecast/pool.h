/* Regions whose series share a grid of days or weeks, and their weeks as known at an origin. */
#pragma once

#include "num/series.h"
#include "num/status.h"

#include <stdint.h>

/* Older weeks would weigh under a thousandth, and are not looked at. */
enum { LONGEST_MEMORY = 1040 };

/* Of a weekly series only the weeks that a forecast starts from are repaired. The fit itself is
 * robust, and should learn how large the faults are. */
enum { WEEKS_REPAIRED = 5 };

/* A daily series also tells how its level has moved in the last days. */
enum { FRESH_DAYS = 2 };

struct pool {
    size_t count;
    const struct series *regions; /* of one variable, trimmed; they may be empty */
    size_t week;                  /* the rows in a week, 7 or 1 */
    bool dated;                   /* times are days since 1970, so that seasons are known */

    double first_fraction; /* when a value is first not a whole number, or infinity */
    size_t *starts;        /* per region, in `levels` */
    double *levels[2];     /* from level_track, of rates and of counts; NULL if never needed */
};

/* Set the first block and call this. pool_free releases the rest, also after a failure. */
enum status pool_prepare(struct pool *pool);
void pool_free(struct pool *pool);

/* The scale on which changes are alike in all regions: f(y) = 2 ((y + offset) / size)^(1/8) - 1. */
struct scale {
    double size, offset;
};

static inline double eighth_root(double value) {
    return sqrt(sqrt(sqrt(value)));
}

static inline double scale_apply(struct scale scale, double value) {
    return 2 * eighth_root((value + scale.offset) / scale.size) - 1;
}

/* The inverse, which is never negative. */
static inline double scale_invert(struct scale scale, double scaled) {
    double power = scaled > -1 ? (scaled + 1) / 2 : 0;
    for (size_t i = 0; i < 3; i++)
        power *= power;
    const double value = scale.size * power - scale.offset;
    return value > 1e-12 * scale.offset ? value : 0;
}

/* The weekly levels of the regions that had reported a week by an origin, which ends the last. */
struct weeks {
    double origin;
    size_t count, regions;
    size_t stride;     /* from week to week; a multiple of SIMD_PADDING */
    uint32_t *members; /* each region's place in the pool */
    double *values;    /* NaN where not reported, and in the padding */
    double *before;    /* the same FRESH_DAYS earlier; NULL if the series are weekly */
    bool whole;        /* they are counts */
    /* A size is the largest of the region's 95th percentile, a tenth of its maximum, and the
     * smallest positive value of any region. The offset is 1% of it, and at least 1 for counts. */
    struct scale *scales;
};

/* The origin must lie on the pool's grid. weeks_free releases them, also after a failure. */
enum status pool_weeks(const struct pool *pool, double origin, struct weeks *weeks);
void weeks_free(struct weeks *weeks);

/* The pool's regions as they were published earlier, when their last date was `last`. */
struct earlier_report {
    double last;
    const struct series *regions;
};

enum { REVISIONS_USED = 30 };

/* Corrects the last two weeks by how much such weeks have since been revised in earlier reports,
 * which come oldest first. With a as first reported, b as known now, and c 0.5% of the mean size,
 * a revision is e = ln((b + c) / (a + c)), held within 0.4, and has the weight
 * 0.85^age b / (b + 50 c). A region's mean e leans on that of all regions, with the weight 1. */
enum status weeks_correct(struct weeks *weeks, const struct pool *pool,
                          const struct earlier_report *reports, size_t count);
