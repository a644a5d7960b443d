#include "cases/strata.h"

#include "cases/totals.h"

#include <stdlib.h>

enum status strata_align(struct series *parts, size_t count) {
    double first = INFINITY;
    double last = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        first = fmin(first, parts[i].start);
        last = fmax(last, series_time(&parts[i], parts[i].length - 1));
    }
    enum status status = STATUS_OK;
    for (size_t i = 0; i < count && status == STATUS_OK; i++)
        status = clean_widen(&parts[i], first, last, COUNT_ABSENT);
    return status;
}

static double or_zero(double count) {
    return isfinite(count) ? count : 0;
}

double strata_cases(const struct series *part) {
    double sum = 0;
    for (size_t row = 0; row < part->length; row++)
        sum += or_zero(part->values[row]);
    return sum;
}

size_t strata_find_total(const struct series *parts, size_t count, double tolerance) {
    size_t total = count;
    size_t with_cases = 0;
    double largest = 0;
    double second = 0;
    for (size_t i = 0; i < count; i++) {
        const double sum = strata_cases(&parts[i]);
        with_cases += sum > 0;
        second = fmax(second, fmin(sum, largest));
        total = sum > largest ? i : total;
        largest = fmax(largest, sum);
    }
    if (with_cases < 3)
        return count;
    double compared = 0;
    double off = 0;
    size_t dates = 0;
    for (size_t row = 0; row < parts->length; row++) {
        double others = 0;
        bool blank = false;
        for (size_t i = 0; i < count; i++) {
            others += i == total ? 0 : or_zero(parts[i].values[row]);
            blank |= isnan(parts[i].values[row]) || parts[i].values[row] == COUNT_SUPPRESSED;
        }
        /* A suppressed part hides some of the total, but cannot take from it. */
        const double own = parts[total].values[row];
        const bool hidden = blank && others <= own && 2 * others >= own;
        compared += or_zero(own);
        dates += or_zero(own) > 0;
        off += isfinite(own) && !hidden ? fabs(own - others) : 0;
    }
    const double allowed =
        with_cases > 3 || dates >= FEWEST_DATES ? fmin(tolerance, 0.2 * (1 - second / largest)) : 0;
    return compared >= FEWEST_CASES && off <= fmax(allowed, 1e-9) * compared ? total : count;
}

/* The part without the rows at its ends that have no count. Its length may be 0. */
static struct series reported_span(struct series part) {
    while (part.length > 0 && !isfinite(part.values[part.length - 1]))
        part.length--;
    for (; part.length > 0 && !isfinite(*part.values); part.length--)
        part.values++;
    return part;
}

static void add_new_cases(const struct series *part, bool strict, double *sum) {
    const struct series span = reported_span(*part);
    const size_t first = (size_t)(span.values - part->values);
    const size_t end = first + span.length;
    const bool sparse = !strict && clean_omits_zeros(part, 1, part->start, part->start);
    for (size_t row = 0; row < part->length; row++) {
        const bool outside = (row < first && first > LONGEST_DELAY) ||
                             (row >= end && part->length - end > LONGEST_DELAY);
        if (part->values[row] != COUNT_ABSENT)
            sum[row] += part->values[row];
        else if (strict || !(sparse || outside))
            sum[row] = NAN;
    }
}

/* Whether the part's rows stop at `row`, for good or until they have a lower total. */
static bool stops_at(const struct series *part, size_t before, size_t row) {
    if (part->values[row] != COUNT_ABSENT || !isfinite(part->values[before]))
        return false;
    while (row < part->length && !isfinite(part->values[row]))
        row++;
    return row == part->length || part->values[row] < part->values[before];
}

/* Whether the part's first total is at `row`. */
static bool starts_at(const struct series *part, size_t row) {
    if (!isfinite(part->values[row]))
        return false;
    while (row > 0 && !isfinite(part->values[row - 1]))
        row--;
    return row == 0;
}

/* How the sum changes between two rows: as the file has it, and under STRATA_TOTALS. */
struct rise {
    double plain, carried;
    bool any, stops; /* a part has a total; a part stops */
};

static struct rise find_rise(const struct series *parts, size_t count, size_t before, size_t row) {
    struct rise rise = {0};
    for (const struct series *part = parts; part < parts + count; part++) {
        const double total = part->values[row];
        rise.any |= isfinite(total);
        if (isfinite(total - part->values[before])) {
            rise.plain += total - part->values[before];
            rise.carried += total - part->values[before];
        } else if (starts_at(part, row)) {
            const struct series span = reported_span(*part);
            rise.plain += total;
            rise.carried += totals_start_under_way(&span) ? 0 : total;
        } else if (stops_at(part, before, row)) {
            rise.plain -= part->values[before];
            rise.stops = true;
        }
    }
    return rise;
}

size_t strata_settle_moves(struct series *parts, size_t count, size_t *first_row) {
    size_t opening = parts->length;
    for (size_t i = 0; i < count; i++) {
        const size_t start = (size_t)(reported_span(parts[i]).values - parts[i].values);
        opening = start < opening && isfinite(parts[i].values[start]) ? start : opening;
    }
    size_t moves = 0;
    double usual = 0;
    for (size_t before = opening, row = opening + 1, seen = 0; row < parts->length; row++) {
        const struct rise rise = find_rise(parts, count, before, row);
        if (!rise.any)
            continue;
        const bool moved = (rise.stops || rise.carried < 0) && rise.plain >= 0 &&
                           fabs(rise.plain - usual) < fabs(rise.carried - usual);
        for (size_t i = 0; i < count && moved; i++)
            if (starts_at(&parts[i], row))
                parts[i].values[opening] = 0;
            else if (stops_at(&parts[i], before, row))
                parts[i].values[row] = 0;
        if (moved && moves++ == 0)
            *first_row = row;
        seen += seen < USUAL_ROWS;
        usual += (fmax(moved ? rise.plain : rise.carried, 0) - usual) / (double)seen;
        before = row;
    }
    return moves;
}

/* `opening` is the first row at which any part has a total. */
static void add_totals(const struct series *part, size_t opening, double *sum) {
    const struct series span = reported_span(*part);
    const bool late = span.length > 0 && span.values > part->values + opening;
    const double base = late && totals_start_under_way(&span) ? *span.values : 0;
    double total = 0;
    for (size_t row = 0; row < part->length; row++) {
        total = isfinite(part->values[row]) ? part->values[row] - base : total;
        sum[row] += total;
    }
}

enum status strata_sum(const struct series *parts, size_t count, enum strata_rule rule,
                       struct series *sum) {
    *sum = *parts;
    sum->values = malloc(sum->length * sizeof *sum->values);
    if (!sum->values)
        return STATUS_NO_MEMORY;
    size_t opening = sum->length;
    for (size_t row = sum->length; row-- > 0;) {
        size_t i = 0;
        while (i < count && (parts[i].values[row] == COUNT_ABSENT ||
                             (rule == STRATA_TOTALS && isnan(parts[i].values[row]))))
            i++;
        sum->values[row] = i < count ? 0 : NAN;
        opening = i < count ? row : opening;
    }
    for (size_t i = 0; i < count; i++)
        if (rule == STRATA_TOTALS)
            add_totals(&parts[i], opening, sum->values);
        else
            add_new_cases(&parts[i], rule == STRATA_STRICT, sum->values);
    return STATUS_OK;
}
