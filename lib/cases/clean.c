#include "cases/clean.h"

#include <math.h>
#include <stdlib.h>

void clean_count_changes(const struct series *series, struct changes *changes) {
    double previous = NAN;
    for (size_t row = 0; row < series->length; row++) {
        const double value = series->values[row];
        changes->falls += value < previous;
        changes->rises += value > previous;
        previous = isnan(value) ? previous : value;
    }
}

bool clean_starts_under_way(const struct series *totals) {
    size_t last = totals->length > 14 ? 14 : totals->length - (totals->length > 0);
    while (last > 0 && isnan(totals->values[last]))
        last--;
    if (last == 0)
        return false;
    const double pace = (totals->values[last] - *totals->values) / ((double)last * totals->step);
    return *totals->values > 100 && *totals->values > 28 * pace;
}

enum status clean_difference(struct series *series, double first_date, size_t *carried) {
    if (series->length == 0)
        return STATUS_OK;
    const size_t lead = (size_t)((series->start - first_date) / series->step);
    const size_t length = lead + series->length - 1;
    double *cases = calloc(length + 1, sizeof *cases);
    if (!cases)
        return STATUS_NO_MEMORY;
    double total = 0;
    for (size_t row = 0; row < series->length; row++) {
        if (isnan(series->values[row])) {
            ++*carried;
            continue;
        }
        if (lead + row > 0)
            cases[lead + row - 1] = series->values[row] - total;
        total = series->values[row];
    }
    free(series->values);
    series->values = cases;
    series->start += (1 - (double)lead) * series->step;
    series->length = length;
    return STATUS_OK;
}

size_t clean_fill_zeros(struct series *series) {
    size_t filled = 0;
    for (size_t row = 0; row < series->length; row++)
        if (isnan(series->values[row])) {
            series->values[row] = 0;
            filled++;
        }
    return filled;
}

enum status clean_sum(const struct series *items, size_t count, bool parts, struct series *sum) {
    double first = INFINITY;
    double last = -INFINITY;
    *sum = (struct series){.step = count ? items[0].step : 1, .width = 1};
    for (size_t i = 0; i < count; i++)
        if (items[i].length > 0) {
            first = fmin(first, items[i].start);
            last = fmax(last, series_time(&items[i], items[i].length - 1));
        }
    if (first > last)
        return STATUS_OK;
    sum->start = first;
    sum->length = (size_t)((last - first) / sum->step) + 1;
    sum->values = calloc(sum->length, sizeof *sum->values);
    size_t *known = calloc(sum->length, sizeof *known);
    if (!sum->values || !known) {
        free(known);
        return STATUS_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        ptrdiff_t offset;
        if (!series_row_at(sum, items[i].start, &offset))
            continue;
        for (size_t row = 0; row < items[i].length; row++)
            if (!isnan(items[i].values[row])) {
                sum->values[(size_t)offset + row] += items[i].values[row];
                known[(size_t)offset + row]++;
            }
    }
    for (size_t row = 0; row < sum->length; row++)
        if (known[row] < (parts ? 1 : count))
            sum->values[row] = NAN;
    free(known);
    series_trim(sum);
    return STATUS_OK;
}

/* Scales counts that sum to `total` so that they sum to `target`. Rounding the running sum, not
 * each count, keeps the target exact. */
static void shrink(double *counts, size_t length, double total, double target) {
    bool whole = target == floor(target);
    for (size_t row = 0; row < length; row++)
        whole = whole && !(counts[row] > floor(counts[row]));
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

size_t clean_negatives(struct series *series, enum negative_rule rule) {
    size_t negatives = 0;
    double total = 0; /* below 0 while there is a debt */
    for (size_t row = 0; row < series->length; row++) {
        double *count = &series->values[row];
        if (isnan(*count))
            continue;
        negatives += *count < 0;
        const double next_total = total + *count;
        if (rule == NEGATIVE_SPREAD && *count < 0 && total > 0)
            shrink(series->values, row, total, fmax(next_total, 0));
        if (rule == NEGATIVE_SPREAD && total < 0)
            *count = next_total;
        if (rule != NEGATIVE_KEEP && *count < 0)
            *count = 0;
        total = next_total;
    }
    return negatives;
}
