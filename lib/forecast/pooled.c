#include "forecast/pooled.h"

#include "forecast/level.h"
#include "num/sort.h"

#include <stdlib.h>

enum { LANES = BLOCK_REGIONS };

static struct outlook with_counting_noise(struct outlook outlook, bool whole) {
    const double count = outlook_quantile(&outlook, 0);
    if (whole)
        outlook.spread =
            fmax(outlook.spread, scale_apply(outlook.scale, count + 0.8 * sqrt(count + 0.1)) -
                                     scale_apply(outlook.scale, count));
    return outlook;
}

static struct outlook plain_week(const struct region_forecast *forecast, size_t ahead) {
    if (ahead < WEEKS_AHEAD)
        return (struct outlook){forecast->scale, forecast->centre[ahead], forecast->spread[ahead]};
    return (struct outlook){forecast->scale, forecast->centre[WEEKS_AHEAD - 1],
                            forecast->spread[WEEKS_AHEAD - 1] *
                                pow((double)(ahead + 1) / WEEKS_AHEAD, SPREAD_POWER)};
}

struct outlook pooled_week(const struct region_forecast *forecast, size_t ahead) {
    return with_counting_noise(plain_week(forecast, ahead), forecast->whole);
}

double pooled_growth(const struct region_forecast *forecast, size_t ahead) {
    const double before = ahead > 0 ? pooled_median(forecast, ahead - 1) : forecast->last;
    const double offset = forecast->scale.offset;
    return isnan(before) ? 0 : log((pooled_median(forecast, ahead) + offset) / (before + offset));
}

struct outlook pooled_day(const struct region_forecast *forecast, size_t ahead, double share,
                          double noise) {
    const size_t weeks = ahead / 7;
    struct outlook week = plain_week(forecast, weeks);
    /* A level belongs to the middle of its week, so this day lies so far from the last one. */
    week.spread *= pow((double)(ahead + 4) / (double)(7 * weeks + 7), SPREAD_POWER);
    const double total = pooled_median(forecast, weeks);
    const double median = share * total;
    /* The larger offset lets a day on which little is expected have nothing, or a batch. */
    const struct scale scale = {share * week.scale.size,
                                share * week.scale.offset + DAY_OFFSET * noise * total};
    const double centre = scale_apply(scale, median);
    const double by_week = share * outlook_quantile(&week, 1 / 0.72);
    const double spread = hypot(scale_apply(scale, by_week) - centre,
                                scale_apply(scale, median + noise * total) - centre);
    return with_counting_noise((struct outlook){scale, centre, spread}, forecast->whole);
}

enum status library_create(const struct pool *pool, double last, struct library *library) {
    *library = (struct library){0};
    struct weeks weeks;
    enum status status = pool_weeks(pool, last, &weeks);
    if (status == STATUS_OK && weeks.regions > 0)
        status = panel_describe(&weeks, pool->dated, true, &library->panel);
    library->regions = weeks.regions;
    weeks_free(&weeks);
    const struct design *design = &library->panel.design;
    return status != STATUS_OK
               ? status
               : regression_fit(design, &(double){1}, 1, (double)design_training_weeks(design),
                                &library->fit);
}

/* From the slope of the own targets on what the library alone predicts for them. */
static double weigh_library(const struct library *library, const struct design *own) {
    double products = 0;
    double squares = 0;
    for (const struct design_week *week = own->weeks; week < own->weeks + own->week_count; week++)
        for (size_t b = 0; b < own->block_count && week->known[0] > 0; b++) {
            struct prediction prediction;
            regression_predict(&library->fit, week, b, &prediction);
            for (size_t ahead = 0; ahead < WEEKS_AHEAD; ahead++)
#pragma omp simd reduction(+ : products, squares)
                for (size_t lane = 0; lane < LANES; lane++) {
                    const float target = week->blocks[b].targets[ahead][lane];
                    const float change = prediction.change[ahead][lane];
                    products += week->weight * (isnan(target) ? 0 : change * target);
                    squares += week->weight * (isnan(target) ? 0 : change * change);
                }
        }
    return squares > 0 ? 2 * fmin(fmax((products / squares - 0.2) / 0.4, 0), 1) : 0;
}

/* Moves a week's centre by `shift`, and keeps the old one inside its intervals. */
static void move_centre(struct region_forecast *forecast, size_t ahead, double shift,
                        double doubt) {
    forecast->centre[ahead] += shift;
    forecast->spread[ahead] = hypot(forecast->spread[ahead], doubt * shift);
}

/* A few weeks teach the regression nothing, so a young region leans on its own trend. */
static void follow_young(const struct pool *pool, const struct weeks *weeks, size_t place,
                         size_t row, struct region_forecast *forecast) {
    size_t age = weeks->count;
    while (age > 0 && !(weeks->values[(weeks->count - age) * weeks->stride + place] > 0))
        age--;
    if (age >= YOUNG_WEEKS || !(forecast->last > 0))
        return;
    const size_t region = weeks->members[place];
    const double *counts = pool->week == 1 ? pool->levels[weeks->whole] + pool->starts[region]
                                           : pool->regions[region].values;
    const struct own_trend trend = level_own_trend(counts, row + 1, pool->week, weeks->whole);
    const double trust = trend.trust * fmin(2 - 2 * (double)age / YOUNG_WEEKS, 1);
    double value = forecast->last;
    double growth = YOUNG_SHARE * trend.rate;
    for (size_t ahead = 0; ahead < WEEKS_AHEAD; ahead++) {
        value *= exp(growth);
        growth = YOUNG_DAMPING * fmin(growth, M_LN2);
        move_centre(forecast, ahead,
                    trust * (scale_apply(forecast->scale, value) - forecast->centre[ahead]), 0.7);
    }
}

/* The regression cannot know growth that the past never showed. So a region that has grown steadily
 * to a new height is expected to go on. Among many regions some are steady by chance, and a long
 * past has seen waves turn, so both ask for more. */
static void follow_outbreak(const struct pool *pool, const struct weeks *weeks, size_t place,
                            size_t row, double evidence, struct region_forecast *forecast) {
    double value = forecast->last;
    if (!(value >= forecast->scale.size))
        return;
    const struct steady_growth steady = level_steady_growth(
        pool->levels[weeks->whole] + pool->starts[weeks->members[place]], row + 1, pool->week);
    const double chance = (pool->week == 1 ? 1.5 : 2.5) *
                          fmax(sqrt((double)weeks->regions), fmin(evidence / STEADY_WEEKS, 5));
    const double trust = fmin(steady.steadiness / chance - 1, 1);
    double growth = steady.rate;
    for (size_t ahead = 0; ahead < WEEKS_AHEAD && trust > 0; ahead++) {
        value *= exp(growth);
        growth = OUTBREAK_DAMPING * fmin(growth, M_LN2);
        const double shift =
            trust * (scale_apply(forecast->scale, value) - forecast->centre[ahead]);
        if (shift > 0)
            move_centre(forecast, ahead, shift, 0.5);
    }
}

static void forecast_regions(const struct pooled_task *task, const struct weeks *weeks,
                             const struct panel *panel, const struct regression *fit,
                             double evidence) {
    const double few =
        1 + ALONE_WIDENING * fmax(1 / sqrt((double)weeks->regions) - 1 / sqrt(FEW_REGIONS), 0);
    const double unsure = few * (1 + 1 / sqrt(fmax(evidence, 1)));
    struct prediction prediction;
    for (size_t place = 0; place < weeks->regions; place++) {
        if (place % LANES == 0)
            regression_predict(fit, &panel->design.weeks[weeks->count - 1], place / LANES,
                               &prediction);
        size_t late = 0;
        while (late < LATEST_COUNTED &&
               isnan(weeks->values[(weeks->count - 1 - late) * weeks->stride + place]))
            late++;
        struct region_forecast *forecast = &task->forecasts[weeks->members[place]];
        *forecast = (struct region_forecast){true, weeks->whole, .scale = weeks->scales[place]};
        for (size_t ahead = 0; ahead < WEEKS_AHEAD; ahead++) {
            const double horizon = (double)ahead + 1;
            const double learnt = fmax(evidence + 1 - horizon, 0);
            const double size = prediction.size[ahead][place % LANES];
            forecast->centre[ahead] = panel->guesses[ahead * weeks->stride + place] +
                                      prediction.change[ahead][place % LANES];
            forecast->spread[ahead] = (learnt * size * unsure + 0.1 * pow(horizon, 0.6)) /
                                      (learnt + 2) * pow(1 + (double)late / horizon, 0.6);
        }
        forecast->last = weeks->values[(weeks->count - 1) * weeks->stride + place];
        const struct series *series = &task->pool->regions[weeks->members[place]];
        ptrdiff_t row;
        if (series_row_at(series, weeks->origin, &row) && row < (ptrdiff_t)series->length) {
            follow_young(task->pool, weeks, place, (size_t)row, forecast);
            follow_outbreak(task->pool, weeks, place, (size_t)row, evidence, forecast);
        }
    }
}

static bool has_all_targets(const struct design_week *week, size_t place) {
    float sum = 0;
    for (size_t ahead = 0; ahead < WEEKS_AHEAD; ahead++)
        sum += week->blocks[place / LANES].targets[ahead][place % LANES];
    return !isnan(sum);
}

/* Lists the regions of a week that have all four targets. */
static size_t list_complete(const struct design_week *week, size_t regions, uint32_t *places) {
    size_t count = 0;
    for (size_t place = 0; place < regions; place++)
        if (has_all_targets(week, place))
            places[count++] = (uint32_t)place;
    return count;
}

/* Picks a past week for each sample, at equal steps of weight, and writes each region's four errors
 * of that week, or else another region's. False if no week has any. */
static bool pick_errors(struct pooled_task *task, const struct design *design, size_t regions,
                        const struct regression *fit, uint32_t *places, double *errors) {
    double total = 0;
    for (size_t t = 0; t < design->week_count; t++)
        total +=
            design->weeks[t].weight * (double)list_complete(&design->weeks[t], regions, places);
    const double start = 0.999 * random_uniform(&task->random);
    const struct design_week *week = design->weeks;
    double passed = 0;
    for (size_t sample = 0, t = 0, count = 0; sample < task->samples && total > 0; sample++) {
        while (t < design->week_count &&
               passed <= total * (start + (double)sample) / (double)task->samples) {
            week = &design->weeks[t++];
            count = list_complete(week, regions, places);
            passed += week->weight * (double)count;
        }
        struct prediction prediction;
        for (size_t place = 0, block = SIZE_MAX; place < regions; place++) {
            const size_t from =
                has_all_targets(week, place) ? place : places[random_below(&task->random, count)];
            if (block != from / LANES)
                regression_predict(fit, week, block = from / LANES, &prediction);
            for (size_t ahead = 0; ahead < WEEKS_AHEAD; ahead++)
                errors[(place * WEEKS_AHEAD + ahead) * task->samples + sample] =
                    (week->blocks[block].targets[ahead][from % LANES] -
                     prediction.change[ahead][from % LANES]) /
                    prediction.size[ahead][from % LANES];
        }
    }
    return total > 0;
}

static enum status rank_samples(struct pooled_task *task, const struct weeks *weeks,
                                const struct design *design, const struct regression *fit) {
    const size_t samples = task->samples;
    double *errors = calloc(weeks->regions * WEEKS_AHEAD, samples * sizeof *errors);
    uint32_t *order = calloc(weeks->regions + samples, sizeof *order);
    enum status status = errors && order ? STATUS_OK : STATUS_NO_MEMORY;
    const bool picked =
        status == STATUS_OK && pick_errors(task, design, weeks->regions, fit, order, errors);
    for (size_t place = 0; place < weeks->regions; place++) {
        const size_t region = weeks->members[place];
        task->forecasts[region].made = picked;
        for (size_t ahead = 0; ahead < WEEKS_AHEAD && picked && status == STATUS_OK; ahead++) {
            for (size_t i = 0; i < samples; i++)
                order[i] = (uint32_t)i;
            status =
                sort_by_value(order, samples, errors + (place * WEEKS_AHEAD + ahead) * samples);
            for (size_t i = 0; i < samples; i++)
                task->ranks[(region * WEEKS_AHEAD + ahead) * samples + order[i]] = (uint16_t)i;
        }
    }
    free(order);
    free(errors);
    return status;
}

static enum status forecast_panel(struct pooled_task *task, const struct weeks *weeks,
                                  const struct panel *panel) {
    const struct library *library = task->library;
    const double share = library ? weigh_library(library, &panel->design) : 0;
    const struct design designs[] = {panel->design, library && share > 0 ? library->panel.design
                                                                         : (struct design){0}};
    task->library_share = share;
    const double evidence = (double)design_training_weeks(&designs[0]) +
                            share / 2 * (double)design_training_weeks(&designs[1]);
    struct regression fit;
    const enum status status = regression_fit(designs, (double[]){1, share}, 2, evidence, &fit);
    if (status != STATUS_OK)
        return status;
    forecast_regions(task, weeks, panel, &fit, evidence);
    return task->samples > 0 ? rank_samples(task, weeks, &panel->design, &fit) : STATUS_OK;
}

enum status pooled_forecast(struct pooled_task *task) {
    struct weeks weeks;
    struct panel panel = {0};
    enum status status = pool_weeks(task->pool, task->origin, &weeks);
    if (status == STATUS_OK)
        status = weeks_correct(&weeks, task->pool, task->reports, task->report_count);
    if (status == STATUS_OK && weeks.regions > 0)
        status = panel_describe(&weeks, task->pool->dated, false, &panel);
    if (status == STATUS_OK && weeks.regions > 0)
        status = forecast_panel(task, &weeks, &panel);
    panel_free(&panel);
    weeks_free(&weeks);
    return status;
}
