#include "forecast/calibration.h"

#include "forecast/interval.h"
#include "num/sort.h"

#include <math.h>
#include <stdlib.h>

/* A set of forecasts, taken in order of origin. */
struct queue {
    const struct issued_set *set;
    uint32_t *order;
    size_t taken;
    float *scales; /* per row */
};

static enum status queue_create(const struct issued_set *set, struct queue *queue) {
    *queue = (struct queue){set, calloc(set->count + 1, sizeof *queue->order), 0,
                            calloc(set->row_count + 1, sizeof *queue->scales)};
    double *origins = calloc(set->count + 1, sizeof *origins);
    enum status status = queue->order && queue->scales && origins ? STATUS_OK : STATUS_NO_MEMORY;
    for (size_t i = 0; i < set->count && status == STATUS_OK; i++) {
        queue->order[i] = (uint32_t)i;
        origins[i] = set->items[i].origin;
    }
    if (status == STATUS_OK)
        status = sort_by_value(queue->order, set->count, origins);
    free(origins);
    return status;
}

static double next_origin(const struct queue *queue) {
    const struct issued_set *set = queue->set;
    return queue->taken < set->count ? set->items[queue->order[queue->taken]].origin : INFINITY;
}

/* What is known at one horizon as time goes by. */
struct record {
    struct interval_pool pool;
    struct fading_mean *own; /* per region */
    size_t learnt;           /* forecasts of the backtest, in order of origin */
    double scale;
};

/* Learns from the forecasts that were taken from the backtest, as far as their truth is known. */
static void learn(struct record *record, const struct queue *backtest, size_t ahead, double now) {
    for (; record->learnt < backtest->taken; record->learnt++) {
        const struct issued *forecast = &backtest->set->items[backtest->order[record->learnt]];
        if (ahead >= forecast->length)
            continue;
        const struct issued_row *row = &forecast->rows[ahead];
        if (row->time > now)
            return;
        const struct interval_outcome outcome = {
            row->value / forecast->unit, row->truth / forecast->unit,
            backtest->scales[row - backtest->set->rows], row->time / forecast->week,
            fmin(forecast->spacing / forecast->week, 1)};
        if (isfinite(outcome.forecast + outcome.truth))
            interval_learn(&record->pool, &record->own[forecast->region], &outcome);
    }
}

/* Takes the forecasts of this origin, and gives them their scales. */
static void take(struct queue *queue, const struct record *records, double now) {
    for (; next_origin(queue) == now; queue->taken++) {
        const struct issued *forecast = &queue->set->items[queue->order[queue->taken]];
        float *scales = queue->scales + (forecast->rows - queue->set->rows);
        for (size_t ahead = 0; ahead < forecast->length; ahead++) {
            const struct record *record = &records[ahead];
            scales[ahead] =
                (float)(forecast->region == NO_REGION
                            ? record->scale
                            : interval_scale(&record->own[forecast->region], record->scale));
        }
    }
}

static enum status walk(struct calibration *calibration, struct queue *forecasts,
                        struct queue *backtest, struct record *records) {
    const size_t size = calibration->horizons * calibration->level_count;
    for (size_t date = 0, room = 0; forecasts->taken < forecasts->set->count; date++) {
        if (date == room) {
            room = 2 * room + 1;
            double *reaches = reallocarray(calibration->reaches, room, size * sizeof *reaches);
            if (!reaches)
                return STATUS_NO_MEMORY;
            calibration->reaches = reaches;
        }
        const double now = fmin(next_origin(forecasts), next_origin(backtest));
        double *reach = calibration->reaches + date * size;
        for (size_t ahead = 0; ahead < calibration->horizons; ahead++) {
            struct record *record = &records[ahead];
            learn(record, backtest, ahead, now);
            record->scale =
                interval_pooled_scale(&record->pool, ahead + 1, ahead ? record[-1].scale : NAN);
            const struct interval_shape shape = interval_shape(&record->pool);
            for (size_t i = 0; i < calibration->level_count; i++)
                *reach++ = interval_reach(shape, calibration->levels[i]);
        }
        if (records->pool.errors >= FEWEST_ERRORS)
            calibration->ready_from = fmin(calibration->ready_from, now);
        const size_t first = forecasts->taken;
        take(backtest, records, now);
        take(forecasts, records, now);
        for (size_t rank = first; rank < forecasts->taken; rank++)
            calibration->dates[forecasts->order[rank]] = (uint32_t)date;
    }
    return STATUS_OK;
}

enum status calibration_run(struct calibration *calibration) {
    const bool same = calibration->forecasts == calibration->backtest;
    struct queue forecasts;
    struct queue backtest = {0};
    enum status status = queue_create(calibration->forecasts, &forecasts);
    if (status == STATUS_OK && !same)
        status = queue_create(calibration->backtest, &backtest);
    calibration->ready_from = INFINITY;
    calibration->scales = forecasts.scales;
    calibration->dates = calloc(calibration->forecasts->count + 1, sizeof *calibration->dates);
    struct record *records = calloc(calibration->horizons + 1, sizeof *records);
    struct fading_mean *own = calloc(calibration->horizons * calibration->regions + 1, sizeof *own);
    if (!calibration->dates || !records || !own)
        status = STATUS_NO_MEMORY;
    for (size_t ahead = 0; ahead < calibration->horizons && status == STATUS_OK; ahead++)
        records[ahead].own = own + ahead * calibration->regions;
    if (status == STATUS_OK)
        status = walk(calibration, &forecasts, same ? &forecasts : &backtest, records);
    free(own);
    free(records);
    free(forecasts.order);
    free(backtest.order);
    free(backtest.scales);
    return status;
}

void calibration_free(struct calibration *calibration) {
    free(calibration->scales);
    free(calibration->dates);
    free(calibration->reaches);
}

void calibration_quantiles(const struct calibration *calibration, size_t forecast, size_t ahead,
                           double *values) {
    const struct issued_row *row = &calibration->forecasts->items[forecast].rows[ahead];
    const double unit = calibration->forecasts->items[forecast].unit;
    const double scale = calibration->scales[row - calibration->forecasts->rows];
    const double *reach =
        calibration->reaches +
        (calibration->dates[forecast] * calibration->horizons + ahead) * calibration->level_count;
    for (size_t i = 0; i < calibration->level_count; i++)
        values[i] =
            unit > 0 ? unit * interval_count(row->value / unit, scale * reach[i]) : row->value;
}

void own_errors_learn(struct own_errors *errors, size_t ahead, double now) {
    for (; errors->next < errors->end && errors->count < errors->room; errors->next++) {
        if (ahead >= errors->next->length)
            continue;
        const struct issued_row *row = &errors->next->rows[ahead];
        if (row->time > now)
            return;
        if (!isnan(row->truth - row->value))
            errors->sizes[errors->count++] = fabs(row->truth - row->value);
    }
}

enum status own_errors_quantiles(struct own_errors *errors, double forecast, const double *levels,
                                 size_t count, double *values) {
    const enum status status = sort_in_newcomers(errors->sizes, errors->sorted, errors->count);
    errors->sorted = errors->count;
    for (size_t i = 0; i < count; i++)
        values[i] = interval_symmetric_count(forecast, errors->sizes, errors->count, levels[i]);
    return status;
}
