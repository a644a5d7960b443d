#include "cases/totals.h"

#include "num/calendar.h"

/* A total has come back when it has undone this share of its fall or its leap. */
static const double UNDONE = 0.8;

/* A fall of less than this share of a usual count is a correction, whatever follows it. */
static const double SHALLOW = 0.25;

bool totals_start_under_way(const struct series *totals) {
    double total = *totals->values;
    double largest = 0;
    for (size_t row = 1, known = 0; row < totals->length && known < USUAL_ROWS; row++)
        if (isfinite(totals->values[row])) {
            largest = fmax(largest, totals->values[row] - total);
            total = totals->values[row];
            known++;
        }
    return *totals->values > fmax(SMALL_FIRST_TOTAL, 5 * largest);
}

void totals_difference(struct series *totals, uint8_t *repairs) {
    double previous = NAN;
    for (size_t row = 0; row < totals->length; row++) {
        const bool known = isfinite(totals->values[row]);
        const double total = known ? totals->values[row] : previous;
        repairs[row] = known ? REPAIR_NONE : REPAIR_CARRIED;
        totals->values[row] = total - previous;
        previous = total;
    }
}

struct usual {
    double mean, largest;
};

/* Of the counts before `row`. */
static struct usual usual_before(const double *counts, size_t row) {
    struct usual usual = {0};
    const size_t rows = row < USUAL_ROWS ? row : USUAL_ROWS;
    for (size_t i = row - rows; i < row; i++) {
        usual.mean += fmax(counts[i], 0) / (double)rows;
        usual.largest = fmax(usual.largest, counts[i]);
    }
    return usual;
}

/* Withdraws a recent leap that the fall at `row` takes back. False if there is none. */
static bool withdraw_spike(double *counts, size_t row, uint8_t *repairs) {
    double net = counts[row];
    for (size_t leap = row - 1; leap > 0 && row - leap <= LONGEST_SPIKE; leap--) {
        net += counts[leap];
        if (!(net >= 0))
            continue;
        const double largest = usual_before(counts, leap).largest;
        const bool back = -counts[row] >= UNDONE * counts[leap] ||
                          (-counts[row] > largest && net <= (double)(row - leap + 2) * largest);
        if (!back || counts[leap] <= 2 * largest)
            return false;
        for (; leap <= row; leap++) {
            counts[leap] = leap < row ? NAN : net;
            repairs[leap] = REPAIR_BAD_TOTAL;
        }
        return true;
    }
    return false;
}

/* Whether a fall from `before` to `total` is a new start. Agencies start with the year or with a
 * season, and the first is likelier, so it takes less evidence. */
static bool is_reset(const struct series *cases, size_t row, size_t gap, double before,
                     double total) {
    /* The last week of a year may end as late as 3 January. */
    const bool new_year = calendar_month_of((int32_t)series_time(cases, row)) / 12 >
                          calendar_month_of((int32_t)series_time(cases, row - gap) - 3) / 12;
    const double largest = usual_before(cases->values, row).largest * (double)gap;
    if (new_year)
        return total >= 0 && 2 * total <= before && (largest == 0 || total <= 10 * largest);
    return total >= 0 && 10 * total <= before && total <= 2 * largest + 5;
}

/* A fall that the total may yet come back from. */
struct dip {
    double depth; /* with the cases that a reset gave */
    size_t row, rises;
};

/* Takes the dip from the rise at `row`, if that brings the count nearer to the usual. After a reset
 * the rise must stand out, since the next year will add as much as the last in any case. */
static bool end_dip(double *counts, size_t row, const struct dip *dip, uint8_t *repairs) {
    const struct usual usual = usual_before(counts, dip->row);
    const double least = repairs[dip->row] == REPAIR_RESET && counts[dip->row] > 0
                             ? 2 * usual.largest
                             : 1.5 * usual.mean;
    if (dip->depth < SHALLOW * usual.mean || counts[row] < UNDONE * dip->depth ||
        counts[row] <= least + dip->depth / 2)
        return false;
    counts[row] -= dip->depth;
    repairs[row] = REPAIR_BAD_TOTAL;
    for (size_t i = dip->row; i < row; i++)
        if (counts[i] < 0 || repairs[i] == REPAIR_RESET) {
            counts[i] = fmax(counts[i], 0);
            repairs[i] = REPAIR_BAD_TOTAL;
        }
    return true;
}

void totals_repair(struct series *cases, double first_total, uint8_t *repairs) {
    double *counts = cases->values;
    double total = first_total;
    struct dip dip = {0};
    for (size_t row = 1; row < cases->length; row++) {
        const double before = total;
        total += counts[row];
        if (dip.depth > 0 && counts[row] > 0 &&
            (end_dip(counts, row, &dip, repairs) || ++dip.rises == LONGEST_DIP))
            dip.depth = 0;
        if (total >= before || withdraw_spike(counts, row, repairs))
            continue;
        /* A deeper fall is a dip of its own, and the one before it was a correction. */
        if (before - total > dip.depth)
            dip = (struct dip){.row = row};
        dip.depth += before - total;
        size_t gap = 1;
        while (repairs[row - gap] == REPAIR_CARRIED)
            gap++;
        if (is_reset(cases, row, gap, before, total)) {
            counts[row] = total;
            dip.depth += total;
            repairs[row] = REPAIR_RESET;
        }
    }
}
