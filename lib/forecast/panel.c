#include "forecast/panel.h"

#include "num/calendar.h"
#include "num/simd.h"

#include <stdlib.h>

enum { LANES = BLOCK_REGIONS, LAGS = 4, HOLIDAY_WEEKS = 3 };

/* The places of the features. */
enum { LEVEL, CHANGES, NOISE = CHANGES + LAGS, ODD_NOW, ODD_BEFORE, BEND, FRESH };
enum { MEAN_LEVEL, MEAN_CHANGES, MEAN_BEND = MEAN_CHANGES + LAGS, LIBRARY, MEAN_FRESH, SEASON };

/* What a block of regions carries from one week to the next. */
struct trail {
    double level[LANES], changes[LAGS][LANES], noise[LANES];
};

/* The same for all regions. */
struct trend {
    double changes[LAGS];
    double drift, drift_before; /* v */
};

static void describe_season(double day, double level, double trend, double *features) {
    const double week =
        (day - calendar_month_start(12 * calendar_season((int32_t)day) + 11) - 24) / 7;
    const double sine = sin(2 * M_PI * week / 52.18);
    const double cosine = cos(2 * M_PI * week / 52.18);
    *features++ = sine;
    *features++ = cosine;
    *features++ = 2 * sine * cosine;
    *features++ = cosine * cosine - sine * sine;
    *features++ = trend * sine;
    *features++ = trend * cosine;
    for (int k = -HOLIDAY_WEEKS; k <= HOLIDAY_WEEKS; k++)
        *features++ = fabs(week - k) < 1 ? (1 - fabs(week - k)) * (level - 0.3) : 0;
}

/* The mean of values - others, or of the values if that is NULL, where known; else 0. */
KERNEL double known_mean(const double *values, const double *others, size_t count) {
    double sum = 0;
    double known = 0;
#pragma omp simd reduction(+ : sum, known)
    for (size_t i = 0; i < count; i++) {
        const double value = others ? values[i] - others[i] : values[i];
        sum += isnan(value) ? 0 : value;
        known += isnan(value) ? 0 : 1;
    }
    return known > 0 ? sum / known : 0;
}

/* `now` is u of these regions in this week, between other weeks `stride` away. */
KERNEL void describe_block(const double *now, const double *fresh, size_t stride, bool alone,
                           const struct trend *trend, struct trail *restrict trail,
                           struct design_block *restrict block) {
    memmove(trail->changes[1], trail->changes[0], (LAGS - 1) * sizeof trail->changes[0]);
    const double common = trend->changes[0];
    const double common_before = trend->changes[1];
    const double share = alone ? 0.5 : 0;
#pragma omp simd
    for (size_t lane = 0; lane < LANES; lane++) {
        const double seen = now[lane] - (now - stride)[lane];
        const double change = isnan(seen) ? common : seen;
        const double before = trail->changes[1][lane];
        const double bridged = trail->level[lane] + common;
        const double level = trail->level[lane] = isnan(now[lane]) ? bridged : now[lane];
        trail->changes[0][lane] = change;
        trail->noise[lane] =
            0.9 * trail->noise[lane] + 0.1 * fabs(change - common + share * (change - before));
        const double noise = log(trail->noise[lane] + 0.005) + 3;
        const double recent = now[lane] - fresh[lane];
        block->features[LEVEL][lane] = (float)level;
        for (size_t lag = 0; lag < LAGS; lag++)
            block->features[CHANGES + lag][lane] = (float)trail->changes[lag][lane];
        block->features[NOISE][lane] = (float)noise;
        block->features[ODD_NOW][lane] = (float)((change - common) * noise);
        block->features[ODD_BEFORE][lane] = (float)((before - common_before) * noise);
        block->features[BEND][lane] = (float)((change + before) * (level - 0.7));
        block->features[FRESH][lane] = (float)(isnan(recent) ? 0 : recent);
    }
}

/* Writes the block's u + guess(h) and its targets, and counts those that are known. */
KERNEL void guess_block(const double *now, size_t stride, const struct trend *trend,
                        const struct trail *trail, double *restrict guesses,
                        struct design_block *restrict block, size_t *known) {
    double carried = 0;
    for (size_t ahead = 0; ahead < WEEKS_AHEAD; ahead++) {
        carried = 0.7 * (carried + trend->drift);
        const double common = carried + 0.3 * (trend->drift + 0.5 * trend->drift_before);
        size_t count = 0;
#pragma omp simd reduction(+ : count)
        for (size_t lane = 0; lane < LANES; lane++) {
            const double guess = trail->level[lane] + common -
                                 0.3 * (trail->changes[0][lane] + 0.5 * trail->changes[1][lane]);
            const double around = (now - stride)[lane] + now[lane] + (now + stride)[lane];
            const double missed = now[(ahead + 1) * stride + lane] - guess;
            const double target = isnan(around) ? around : missed;
            guesses[ahead * stride + lane] = guess;
            block->targets[ahead][lane] = (float)target;
            count += isnan(target) ? 0 : 1;
        }
        known[ahead] += count;
    }
}

KERNEL void scale_week(const struct weeks *weeks, const double *values, double *restrict scaled) {
#pragma omp simd
    for (size_t i = 0; i < weeks->stride; i++)
        scaled[i] = scale_apply(weeks->scales[i], values[i]);
}

/* `scaled` has room for a week before the first, and for WEEKS_AHEAD + 1 after the last. */
VECTORIZED static void describe(const struct weeks *weeks, bool dated, bool is_library,
                                double *scaled, struct trail *trails, struct panel *panel) {
    const size_t stride = weeks->stride;
    for (size_t t = 0; t < weeks->count; t++)
        scale_week(weeks, weeks->values + t * stride, scaled + (t + 1) * stride);
    for (size_t i = 0; i < stride; i++)
        scaled[i] = NAN;
    for (size_t i = 0; i < (WEEKS_AHEAD + 1) * stride; i++)
        scaled[(weeks->count + 1) * stride + i] = NAN;
    double *fresh = scaled + (weeks->count + 1 + WEEKS_AHEAD) * stride;
    const double fresh_share = weeks->before && weeks->regions > 1 ? 0.5 : 0;
    struct trend trend = {0};
    for (size_t t = 0; t < weeks->count; t++) {
        const double *now = scaled + (t + 1) * stride;
        const double age = (double)(weeks->count - 1 - t);
        struct design_week *week = &panel->design.weeks[t];
        if (weeks->before)
            scale_week(weeks, weeks->before + t * stride, fresh);
        memmove(trend.changes + 1, trend.changes, (LAGS - 1) * sizeof *trend.changes);
        trend.changes[0] = known_mean(now, now - stride, stride);
        trend.drift_before = trend.drift;
        const double lately = known_mean(now, fresh, stride);
        const double drift =
            0.5 * trend.changes[0] + 0.3 * trend.changes[1] + 0.2 * trend.changes[2];
        trend.drift = (drift + fresh_share * (lately * 7 / FRESH_DAYS - drift)) *
                      (double)weeks->regions / (double)(weeks->regions + 1);
        const double level = known_mean(now, NULL, stride);
        const double fortnight = trend.changes[0] + trend.changes[1];
        week->weight = is_library ? 1 : exp2(-age / HALF_LIFE_WEEKS);
        week->features[MEAN_LEVEL] = level;
        memcpy(week->features + MEAN_CHANGES, trend.changes, sizeof trend.changes);
        week->features[MEAN_BEND] = fortnight * (level - 0.7);
        week->features[LIBRARY] = is_library;
        week->features[MEAN_FRESH] = lately;
        if (dated)
            describe_season(weeks->origin - 7 * age, level, fortnight, week->features + SEASON);
        for (size_t b = 0; b < panel->design.block_count; b++) {
            describe_block(now + b * LANES, fresh + b * LANES, stride, weeks->regions == 1, &trend,
                           &trails[b], &week->blocks[b]);
            guess_block(now + b * LANES, stride, &trend, &trails[b], panel->guesses + b * LANES,
                        &week->blocks[b], week->known);
        }
    }
}

enum status panel_describe(const struct weeks *weeks, bool dated, bool is_library,
                           struct panel *panel) {
    const size_t block_count = weeks->stride / LANES;
    *panel = (struct panel){
        {weeks->count, block_count, calloc(weeks->count, sizeof *panel->design.weeks)},
        calloc(WEEKS_AHEAD * weeks->stride, sizeof *panel->guesses)};
    if (!panel->design.weeks || !panel->guesses)
        return STATUS_NO_MEMORY;
    /* Not aligned_alloc: glibc does not reuse its blocks, and a backtest then takes ten times the
     * memory. */
    struct design_block *blocks = malloc(weeks->count * block_count * sizeof *blocks);
    double *scaled = malloc((weeks->count + WEEKS_AHEAD + 2) * weeks->stride * sizeof *scaled);
    struct trail *trails = calloc(block_count, sizeof *trails);
    const bool ready = blocks && scaled && trails;
    panel->design.weeks->blocks = blocks;
    for (size_t t = 1; t < weeks->count && ready; t++)
        panel->design.weeks[t].blocks = blocks + t * block_count;
    if (ready)
        describe(weeks, dated, is_library, scaled, trails, panel);
    free(trails);
    free(scaled);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

void panel_free(struct panel *panel) {
    if (panel->design.weeks)
        free(panel->design.weeks->blocks);
    free(panel->design.weeks);
    free(panel->guesses);
}
