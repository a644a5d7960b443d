#include "cases/clean.h"

#include <stdlib.h>
#include <string.h>

void clean_count_changes(const struct series *series, struct changes *changes) {
    double previous = NAN;
    for (size_t row = 0; row < series->length; row++) {
        const double value = series->values[row];
        if (!isfinite(value))
            continue;
        changes->falls += value < previous;
        changes->rises += value > previous;
        previous = value;
    }
}

static bool is_same(double a, double b) {
    return a == b || (isnan(b) && isnan(a));
}

size_t clean_find(const struct series *series, double value) {
    size_t row = 0;
    while (row < series->length && !is_same(series->values[row], value))
        row++;
    return row;
}

size_t clean_replace(struct series *series, double from, double to) {
    size_t count = 0;
    for (size_t row = 0; row < series->length; row++)
        if (is_same(series->values[row], from)) {
            series->values[row] = to;
            count++;
        }
    return count;
}

bool clean_is_whole(const struct series *series) {
    size_t row = 0;
    while (row < series->length && !(series->values[row] > floor(series->values[row])))
        row++;
    return row == series->length;
}

double clean_find_code(const struct series *items, size_t count) {
    double code = NAN;
    size_t uses = 0;
    bool alone = true;
    for (const struct series *series = items; series < items + count; series++)
        for (size_t row = 0; row < series->length; row++) {
            const double value = series->values[row];
            if (!(value < 0) || value == COUNT_SUPPRESSED)
                continue;
            if (value <= -9999 && 1 - value == pow(10, round(log10(1 - value))))
                return value;
            alone = alone && (uses++ == 0 || value == code);
            code = value;
        }
    const bool recurs = uses > 1 && (code == -99 || code == -9 || code == -1);
    return alone && (code == -999 || recurs) ? code : NAN;
}

/* The whole steps that fit between `first` and the series, and between it and `last`. */
static size_t rows_before(const struct series *series, double first) {
    return (size_t)fmax(-steps_between(series->start, series->step, first), 0);
}

static size_t rows_after(const struct series *series, double last) {
    return (size_t)fmax(
        steps_between(series->start, series->step, last) + 1 - (double)series->length, 0);
}

enum status clean_widen(struct series *series, double first, double last, double fill) {
    const size_t before = rows_before(series, first);
    const size_t length = before + series->length + rows_after(series, last);
    if (length == series->length)
        return STATUS_OK;
    double *values = malloc(length * sizeof *values);
    if (!values)
        return STATUS_NO_MEMORY;
    for (size_t row = 0; row < length; row++)
        values[row] = fill;
    memcpy(values + before, series->values, series->length * sizeof *values);
    free(series->values);
    series->values = values;
    series->start = steps_after(series->start, series->step, -(double)before);
    series->length = length;
    return STATUS_OK;
}

bool clean_omits_zeros(const struct series *items, size_t count, double first, double last) {
    bool has_one = false;
    size_t small = 0;
    size_t beside_gaps = 0;
    for (const struct series *series = items; series < items + count; series++)
        for (size_t row = 0; row < series->length; row++) {
            const double *value = series->values + row;
            if (!isfinite(*value))
                continue;
            if (*value == 0 || *value != floor(*value))
                return false;
            const bool beside =
                (row > 0 ? value[-1] == COUNT_ABSENT : rows_before(series, first) > 0) ||
                (row + 1 < series->length ? value[1] == COUNT_ABSENT
                                          : rows_after(series, last) > 0);
            has_one |= *value == 1;
            beside_gaps += beside;
            small += beside && *value <= SMALL_COUNT;
        }
    return has_one && 2 * small > beside_gaps;
}

/* Scales counts that sum to `total` so that they sum to `target`. Rounding the running sum, not
 * each count, keeps the target exact. */
static void shrink(double *counts, size_t length, double total, double target) {
    const bool whole = target == floor(target) &&
                       clean_is_whole(&(struct series){.length = length, .values = counts});
    double before = 0;
    double after = 0;
    for (size_t row = 0; row < length; row++) {
        if (isnan(counts[row]))
            continue;
        before += counts[row];
        const double scaled = before * target / total;
        counts[row] = (whole ? round(scaled) : scaled) - after;
        after = whole ? round(scaled) : scaled;
    }
}

void clean_negatives(struct series *series, enum negative_rule rule) {
    double total = 0; /* below 0 while there is a debt */
    for (size_t row = 0; row < series->length; row++) {
        double *count = &series->values[row];
        if (isnan(*count))
            continue;
        const double next_total = total + *count;
        if (rule == NEGATIVE_SPREAD && *count < 0 && total > 0)
            shrink(series->values, row, total, fmax(next_total, 0));
        if (rule == NEGATIVE_SPREAD && total < 0)
            *count = next_total;
        if (rule != NEGATIVE_KEEP && *count < 0)
            *count = 0;
        total = next_total;
    }
}
