#include "num/series.h"

#include "num/calendar.h"
#include "num/simd.h"

#include <string.h>

static bool in_calendar(double day) {
    return day >= FIRST_DAY && day <= LAST_DAY;
}

double months_after(double start, double step, double steps) {
    const double roughly = start + steps * step;
    if (!in_calendar(start) || !in_calendar(roughly))
        return round(roughly);
    const double month = calendar_month_of((int32_t)start) + round(steps * step / CALENDAR_MONTH);
    return calendar_move((int32_t)start, (uint32_t)month);
}

double months_between(double start, double step, double time) {
    if (!in_calendar(start) || !in_calendar(time))
        return (time - start) / step;
    return ((double)calendar_month_of((int32_t)time) - calendar_month_of((int32_t)start)) /
           round(step / CALENDAR_MONTH);
}

bool series_is_observed(const struct series *series, size_t row) {
    for (size_t k = 0; k < series->width; k++)
        if (isnan(series->values[row * series->width + k]))
            return false;
    return true;
}

VECTORIZED bool series_is_complete(const struct series *series) {
    const double *values = series->values;
    size_t missing = 0;
#pragma omp simd reduction(+ : missing)
    for (size_t i = 0; i < series->length * series->width; i++)
        missing += isnan(values[i]) ? 1 : 0;
    return missing == 0;
}

size_t series_first_negative(const struct series *series, size_t variable) {
    size_t row = 0;
    while (row < series->length && !(series->values[row * series->width + variable] < 0))
        row++;
    return row;
}

void series_trim(struct series *series) {
    while (series->length > 0 && !series_is_observed(series, series->length - 1))
        series->length--;
    size_t first = 0;
    while (first < series->length && !series_is_observed(series, first))
        first++;
    if (first == 0)
        return;
    series->start = series_time(series, first);
    series->length -= first;
    memmove(series->values, series->values + first * series->width,
            series->length * series->width * sizeof(double));
}

size_t series_bridge(const struct series *series, double *bridged) {
    const size_t width = series->width;
    size_t filled = 0;
    for (size_t k = 0; k < width; k++) {
        size_t known = 0;
        for (size_t row = 0; row < series->length; row++) {
            const double value = series->values[row * width + k];
            if (isnan(value))
                continue;
            bridged[row * width + k] = value;
            const double before = bridged[known * width + k];
            for (size_t gap = known + 1; gap < row; gap++, filled++)
                bridged[gap * width + k] =
                    before + (value - before) * (double)(gap - known) / (double)(row - known);
            known = row;
        }
    }
    return filled;
}

double series_passing_time(const struct series *cases, double limit) {
    double total = 0;
    for (size_t row = 0; row < cases->length; row++) {
        total += isnan(cases->values[row]) ? 0 : cases->values[row];
        if (total > limit)
            return series_time(cases, row);
    }
    return NAN;
}
