#include "forecast/pool.h"

#include "forecast/level.h"
#include "num/simd.h"
#include "num/stats.h"

#include <stdlib.h>

/* The levels go on for the rest of a week past a region's last row, just as they do in a gap. Were
 * the two treated differently, a later report would change earlier forecasts. */
static enum status track(const struct pool *pool, size_t region, bool whole) {
    const struct series *series = &pool->regions[region];
    const size_t length = pool->starts[region + 1] - pool->starts[region];
    double *levels = pool->levels[whole] + pool->starts[region];
    double *reported = calloc(2 * length + 1, sizeof *reported);
    if (!reported)
        return STATUS_NO_MEMORY;
    for (size_t row = 0; row < length; row++)
        reported[row] = row < series->length ? series->values[row] : NAN;
    const enum status status =
        level_track(reported, length, pool->week, whole, reported + length, levels);
    for (size_t row = 0, gap = 0; row < length; row++) {
        gap = isnan(reported[row]) ? gap + 1 : 0;
        if (gap >= pool->week || row + 1 < pool->week)
            levels[row] = NAN;
    }
    free(reported);
    return status;
}

enum status pool_prepare(struct pool *pool) {
    pool->starts = calloc(pool->count + 1, sizeof *pool->starts);
    if (!pool->starts)
        return STATUS_NO_MEMORY;
    double first = INFINITY;
    pool->first_fraction = INFINITY;
    for (size_t i = 0; i < pool->count; i++) {
        const struct series *series = &pool->regions[i];
        pool->starts[i + 1] = pool->starts[i] + series->length + pool->week - 1;
        pool->first_fraction = fmin(pool->first_fraction, level_first_fraction(series));
        first = series->length > 0 ? fmin(first, series->start) : first;
    }
    bool done = true;
    for (size_t whole = 0; whole < 2 && done; whole++) {
        if (whole ? pool->first_fraction == first : isinf(pool->first_fraction))
            continue;
        pool->levels[whole] = malloc((pool->starts[pool->count] + 1) * sizeof(double));
        if (!pool->levels[whole])
            return STATUS_NO_MEMORY;
#pragma omp parallel for schedule(guided) reduction(&& : done) if (pool->starts[pool->count] > 100000)
        for (size_t i = 0; i < pool->count; i++)
            done = track(pool, i, whole) == STATUS_OK && done;
    }
    return done ? STATUS_OK : STATUS_NO_MEMORY;
}

void pool_free(struct pool *pool) {
    free(pool->starts);
    free(pool->levels[0]);
    free(pool->levels[1]);
}

static double level_at(const struct pool *pool, bool whole, size_t region, ptrdiff_t row) {
    const bool inside = row >= 0 && (size_t)row < pool->starts[region + 1] - pool->starts[region];
    return inside ? pool->levels[whole][pool->starts[region] + (size_t)row] : NAN;
}

/* How many weeks up to the origin a region's reports reach back, and the origin's row. */
static size_t weeks_behind(const struct pool *pool, const struct weeks *weeks, size_t region,
                           ptrdiff_t *row) {
    const struct series *series = &pool->regions[region];
    if (series->length == 0 || !series_row_at(series, weeks->origin, row) || *row < 0)
        return 0;
    size_t count = (size_t)*row / pool->week + 1;
    count = count < LONGEST_MEMORY ? count : LONGEST_MEMORY;
    while (count > 0 && isnan(level_at(pool, weeks->whole, region,
                                       *row - (ptrdiff_t)((count - 1) * pool->week))))
        count--;
    return count;
}

/* Copies a region's weeks, and sets its size. Returns its smallest positive value. */
static double take_region(const struct pool *pool, struct weeks *weeks, size_t place,
                          double *scratch) {
    const size_t region = weeks->members[place];
    ptrdiff_t row = 0;
    const size_t count = weeks_behind(pool, weeks, region, &row);
    size_t known = 0;
    double least = INFINITY;
    double most = 0;
    for (size_t age = 0; age < count; age++, row -= (ptrdiff_t)pool->week) {
        const size_t cell = (weeks->count - 1 - age) * weeks->stride + place;
        double value = level_at(pool, weeks->whole, region, row);
        if (pool->week == 1 && age >= WEEKS_REPAIRED && !isnan(value))
            value = fmax(pool->regions[region].values[row], 0);
        weeks->values[cell] = value;
        if (weeks->before)
            weeks->before[cell] = level_at(pool, weeks->whole, region, row - FRESH_DAYS);
        scratch[known] = value;
        known += isnan(value) ? 0 : 1;
        least = value > 0 && value < least ? value : least;
        most = value > most ? value : most;
    }
    weeks->scales[place].size = fmax(stats_quantile(scratch, known, 0.95), most / 10);
    return least;
}

enum status pool_weeks(const struct pool *pool, double origin, struct weeks *weeks) {
    *weeks = (struct weeks){.origin = origin,
                            .whole = origin < pool->first_fraction,
                            .members = calloc(pool->count + 1, sizeof *weeks->members)};
    if (!weeks->members)
        return STATUS_NO_MEMORY;
    for (size_t region = 0; region < pool->count; region++) {
        ptrdiff_t row;
        const size_t count = weeks_behind(pool, weeks, region, &row);
        if (count > 0)
            weeks->members[weeks->regions++] = (uint32_t)region;
        weeks->count = count > weeks->count ? count : weeks->count;
    }
    weeks->stride = simd_padded(weeks->regions);
    const size_t cells = weeks->count * weeks->stride;
    const size_t all = pool->week > 1 ? 2 * cells : cells;
    weeks->values = malloc((all + 1) * sizeof *weeks->values);
    weeks->scales = calloc(weeks->stride + 1, sizeof *weeks->scales);
    if (!weeks->values || !weeks->scales)
        return STATUS_NO_MEMORY;
    weeks->before = pool->week > 1 ? weeks->values + cells : NULL;
    for (size_t i = 0; i < all; i++)
        weeks->values[i] = NAN;
    double scratch[LONGEST_MEMORY];
    double least = INFINITY;
    for (size_t place = 0; place < weeks->regions; place++)
        least = fmin(least, take_region(pool, weeks, place, scratch));
    for (size_t place = 0; place < weeks->stride; place++) {
        const double size = fmax(weeks->scales[place].size, isinf(least) ? 1 : least);
        weeks->scales[place] = (struct scale){size, fmax(size / 100, weeks->whole)};
    }
    return STATUS_OK;
}

void weeks_free(struct weeks *weeks) {
    free(weeks->members);
    free(weeks->values);
    free(weeks->scales);
}

/* The total of the week that ends `age` weeks before `last`, or NaN. */
static double week_total(const struct series *series, size_t week, double last, size_t age) {
    ptrdiff_t end;
    if (series->length == 0 || !series_row_at(series, last, &end))
        return NAN;
    end += 1 - (ptrdiff_t)(age * week);
    if (end < (ptrdiff_t)week || end > (ptrdiff_t)series->length)
        return NAN;
    double sum = 0;
    for (ptrdiff_t row = end - (ptrdiff_t)week; row < end; row++)
        sum += series->values[row] < 0 ? 0 : series->values[row];
    return sum;
}

static bool has_two_weeks(const struct pool *pool, const struct earlier_report *report) {
    for (size_t region = 0; region < pool->count; region++)
        if (!isnan(week_total(&report->regions[region], pool->week, report->last, 1)))
            return true;
    return false;
}

enum status weeks_correct(struct weeks *weeks, const struct pool *pool,
                          const struct earlier_report *reports, size_t count) {
    struct revision {
        double sum, weight;
    } *revisions = calloc(2 * weeks->regions + 1, sizeof *revisions);
    if (!revisions)
        return STATUS_NO_MEMORY;
    double offset = 0;
    for (size_t place = 0; place < weeks->regions; place++)
        offset += 0.005 * weeks->scales[place].size / (double)weeks->regions;
    for (size_t age = 0; age < 2 && age < weeks->count; age++) {
        struct revision *own = revisions + age * weeks->regions;
        struct revision all = {0};
        for (size_t j = 0; j < count && j < REVISIONS_USED; j++) {
            const struct earlier_report *report = &reports[count - 1 - j];
            const double fading = has_two_weeks(pool, report) ? pow(0.85, (double)j) : 0;
            for (size_t place = 0; place < weeks->regions; place++) {
                const size_t region = weeks->members[place];
                const double then =
                    week_total(&report->regions[region], pool->week, report->last, age);
                const double now =
                    week_total(&pool->regions[region], pool->week, report->last, age);
                if (isnan(then + now))
                    continue;
                const double weight = fading * now / (now + 50 * offset);
                const double change = fmin(fmax(log((now + offset) / (then + offset)), -0.4), 0.4);
                own[place].sum += weight * change;
                own[place].weight += weight;
                all.sum += weight * change;
                all.weight += weight;
            }
        }
        for (size_t place = 0; place < weeks->regions && all.weight > 0; place++) {
            const double factor =
                exp((own[place].sum + all.sum / all.weight) / (own[place].weight + 1));
            const size_t cell = (weeks->count - 1 - age) * weeks->stride + place;
            const double value = (weeks->values[cell] + offset) * factor - offset;
            weeks->values[cell] = value < 0 ? 0 : value;
            if (weeks->before)
                weeks->before[cell] *= factor;
        }
    }
    free(revisions);
    return STATUS_OK;
}
