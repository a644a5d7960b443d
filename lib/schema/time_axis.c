#include "schema/time_axis.h"

#include "num/calendar.h"
#include "num/sort.h"

#include <stdlib.h>

/* How much longer than its rows a series may become when the absent ones are filled in. */
enum { MOST_SPARSENESS = 20, ALWAYS_FILLED = 1000 };

/* Rows that are this many days apart may be a month apart, as the last working days are. */
enum { SHORTEST_MONTH = 20 };

char *time_text(double time, bool is_date) {
    struct output text = {0};
    put_time(&text, time, is_date);
    text.buffer.size--;
    return output_take_cells(&text);
}

static struct gaps find_gaps(const double *times, const uint32_t *rows, size_t count) {
    double smallest = INFINITY;
    double largest = 0;
#pragma omp simd reduction(min : smallest) reduction(max : largest)
    for (size_t i = 1; i < count; i++) {
        const double gap = times[rows[i]] - times[rows[i - 1]];
        smallest = gap < smallest ? gap : smallest;
        largest = gap > largest ? gap : largest;
    }
    return (struct gaps){smallest, largest};
}

/* Weeks 40 to 52 and then 1 to 13 are in order, and sorting them would put January first. So are
 * the hours of one day and then of the next: they fall only where a coarser time changes. */
static void refuse_wrapping(const struct table *table, const uint32_t *rows, size_t count,
                            const struct column *time) {
    const double *times = time->numbers;
    const struct column *coarser = time->coarser;
    size_t falls = 0;
    size_t fall = 0;
    bool in_rounds = coarser;
    for (size_t i = 1; i < count; i++) {
        const bool falling = times[rows[i]] < times[rows[i - 1]];
        falls += falling;
        fall = falling ? i : fall;
        in_rounds = in_rounds && falling == (coarser->ids[rows[i]] != coarser->ids[rows[i - 1]]);
    }
    const double from = times[rows[fall - 1]];
    const double to = times[rows[fall]];
    if (in_rounds && 2 * falls + 1 < count)
        table_fail(table, rows[fall], time,
                   "%g after %g starts again with another '%s'; give --time none to keep the order "
                   "of the file, or --by %s for a series each",
                   to, from, coarser->name, coarser->name);
    const bool year_ends = list_has("week,epiweek", time->name)
                               ? from >= 51 && from <= 53
                               : list_has("month", time->name) && from == 12;
    if (year_ends && to <= 2 && falls == 1 && count > 3 && times[rows[count - 1]] < times[rows[0]])
        table_fail(
            table, rows[fall], time,
            "%g after %g starts a new year; add a column 'year', or give --time none to keep "
            "the order of the file",
            to, from);
}

struct gaps series_sort_rows(const struct table *table, const struct groups *groups, size_t group,
                             const struct column *time, const char *advice) {
    uint32_t *rows = groups->rows + groups->starts[group];
    const size_t count = groups_size(groups, group);
    struct gaps gaps = find_gaps(time->numbers, rows, count);
    if (gaps.smallest < 0) {
        refuse_wrapping(table, rows, count, time);
        rows_sort(rows, count, time->numbers);
        gaps = find_gaps(time->numbers, rows, count);
    }
    for (size_t i = 1; i < count && gaps.smallest == 0 && advice; i++)
        if (time->numbers[rows[i]] == time->numbers[rows[i - 1]])
            table_fail(table, rows[i], time, "%s%s is also on line %zu; %s",
                       time_text(time->numbers[rows[i]], time->is_date),
                       groups_describe(groups, group), table_line(table, rows[i - 1]), advice);
    return gaps;
}

struct gaps *time_axis_sort(const struct table *table, const struct groups *groups,
                            struct column *time, const char *advice) {
    struct gaps *gaps = cli_allocate(groups->count, sizeof *gaps);
    bool repeated = false;
#pragma omp parallel for schedule(guided) reduction(|| : repeated) if (table_is_long(table))
    for (size_t group = 0; group < groups->count; group++) {
        gaps[group] = series_sort_rows(table, groups, group, time, NULL);
        repeated = repeated || gaps[group].smallest == 0;
    }
    if (repeated && time->clocks && !time->keeps_clock) {
        time->keeps_clock = true;
        for (size_t row = 0; row < table->rows; row++)
            time->numbers[row] += time->clocks[row];
    }
    for (size_t group = 0; group < groups->count && repeated; group++)
        gaps[group] = series_sort_rows(table, groups, group, time, advice);
    return gaps;
}

/* The fewest months between neighbours, if the dates are monthly, or else 0. They are if they keep
 * their day of the month, or if each has a month of its own and they keep no number of days. */
static double find_months(const struct column *time, const uint32_t *rows, size_t count,
                          double smallest) {
    if (!time->is_date || smallest < SHORTEST_MONTH || count < 2)
        return 0;
    const double *times = time->numbers;
    double fewest = INFINITY;
    bool same_day = true;
    bool even_days = true;
    for (size_t i = 1; i < count; i++) {
        const double months = months_between(times[rows[i - 1]], CALENDAR_MONTH, times[rows[i]]);
        fewest = fmin(fewest, months);
        same_day &= months_after(times[rows[i - 1]], CALENDAR_MONTH, months) == times[rows[i]];
        even_days &= fmod(times[rows[i]] - times[rows[i - 1]], smallest) == 0;
    }
    return same_day || !even_days ? fewest : 0;
}

/* Times of day are in whole seconds. Other rounded times give a better step over their whole span,
 * which is cut to 12 digits so that 0.1 is 0.1 for a series of any length. */
static double tidy_step(const struct column *time, double step) {
    if (time->is_date)
        return fmax(1, round(step * SECONDS_PER_DAY)) / SECONDS_PER_DAY;
    char *rounded = cli_format("%.12g", step);
    step = strtod(rounded, NULL);
    free(rounded);
    return step_is_months(step) ? nextafter(step, 0) : step;
}

double time_axis_step(const struct groups *groups, size_t group, const struct column *time,
                      struct gaps gaps) {
    const uint32_t *rows = groups_rows(groups, group);
    const size_t count = groups_size(groups, group);
    const double *times = time->numbers;
    const double months = find_months(time, rows, count, gaps.smallest);
    if (months > 0 || gaps.smallest == floor(gaps.smallest))
        return months > 0 ? months * CALENDAR_MONTH : gaps.smallest;
    double steps = 0;
    for (size_t i = 1; i < count; i++)
        steps += round((times[rows[i]] - times[rows[i - 1]]) / gaps.smallest);
    return tidy_step(time, (times[rows[count - 1]] - times[rows[0]]) / steps);
}

/* 202101 after 202053 is no gap of 48. */
static void refuse_packed_year(const struct table *table, const struct column *time,
                               uint32_t before, uint32_t row) {
    const double from = time->numbers[before];
    const double to = time->numbers[row];
    if (!time->is_date && from > 190000 && from < 210000 && fmod(to, 100) == 1 &&
        fmod(from, 100) <= 53 && to - from > 1 && to - from < 90)
        table_fail(
            table, row, time,
            "%.0f after %.0f looks like a year and a week or month; give --weeks iso or mmwr, "
            "call the column 'month', or give --time none to number the rows",
            to, from);
}

static void refuse_sparse(const struct table *table, const struct groups *groups, size_t group,
                          const struct column *time, double length) {
    const size_t count = groups_size(groups, group);
    if (!(length <= (double)(ALWAYS_FILLED + MOST_SPARSENESS * count) && length < UINT32_MAX))
        table_fail(
            table, groups_rows(groups, group)[count - 1], time,
            "only %zu of the %.0f times%s up to this one have a row; mend the times, or give "
            "--time none to number the rows",
            count, length, groups_describe(groups, group));
}

struct series time_axis_grid(const struct table *table, const struct groups *groups, size_t group,
                             const struct column *time, double step) {
    const uint32_t *rows = groups_rows(groups, group);
    const size_t count = groups_size(groups, group);
    struct series grid = {.start = time->numbers[rows[0]], .step = step, .length = 1};
    const bool by_months = step_is_months(step);
    size_t wide = 0;
    size_t last_wide = 0;
    for (size_t i = 1; i < count; i++) {
        const double value = time->numbers[rows[i]];
        ptrdiff_t place;
        if (!series_row_at(&grid, value, &place) ||
            (time->is_date && !by_months && step >= 1 &&
             fabs(series_time(&grid, (size_t)place) - value) > 0.5))
            table_fail(
                table, rows[i], time,
                "%s is not a whole number of steps of %g%s after %s; the times must be evenly "
                "spaced, or else give --time none to number the rows",
                time_text(value, time->is_date), by_months ? step / CALENDAR_MONTH : step,
                by_months ? " months" : "", time_text(grid.start, time->is_date));
        if ((size_t)place > grid.length) {
            refuse_packed_year(table, time, rows[i - 1], rows[i]);
            wide++;
            last_wide = i;
        }
        grid.length = (size_t)place + 1;
    }
    refuse_sparse(table, groups, group, time, (double)grid.length);
    if (count > 10 && 3 * wide > 2 * count)
        table_fail(table, rows[last_wide], time,
                   "most times%s are further apart than the closest two, at %g; space them evenly, "
                   "or give --time none to number the rows",
                   groups_describe(groups, group), step);
    return grid;
}

/* The mean of the gaps that are near the short ones: neither absent rows nor a slip move it. */
static double usual_gap(const double *gaps, size_t count) {
    uint32_t *order = cli_allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    rows_sort(order, count, gaps);
    const double short_gap = gaps[order[(count - 1) / 5]];
    free(order);
    double sum = 0;
    double near = 0;
    for (size_t i = 0; i < count; i++)
        if (gaps[i] <= 1.5 * short_gap && 1.5 * gaps[i] >= short_gap) {
            sum += gaps[i];
            near++;
        }
    return sum / near;
}

double time_axis_place_uneven(const struct table *table, const struct groups *groups,
                              const uint32_t *members, size_t count, const struct column *time,
                              uint32_t *places) {
    const double *times = time->numbers;
    size_t gap_count = 0;
    bool by_months = true;
    for (size_t k = 0; k < count; k++) {
        const uint32_t *rows = groups_rows(groups, members[k]);
        const size_t size = groups_size(groups, members[k]);
        gap_count += size - 1;
        by_months =
            by_months &&
            (size < 2 || (time->is_date && find_months(time, rows, size,
                                                       find_gaps(times, rows, size).smallest) > 0));
    }
    double *gaps = cli_allocate(gap_count, sizeof *gaps);
    double *gap = gaps;
    for (size_t k = 0; k < count; k++) {
        const uint32_t *rows = groups_rows(groups, members[k]);
        for (size_t i = 1; i < groups_size(groups, members[k]); i++)
            *gap++ =
                steps_between(times[rows[i - 1]], by_months ? CALENDAR_MONTH : 1, times[rows[i]]);
    }
    const double usual = gap_count ? usual_gap(gaps, gap_count) : 1;
    gap = gaps;
    for (size_t k = 0; k < count; k++) {
        const uint32_t *rows = groups_rows(groups, members[k]);
        double place = 0;
        for (size_t i = 1; i < groups_size(groups, members[k]); i++, gap++) {
            if (*gap > 1.5 * usual)
                refuse_packed_year(table, time, rows[i - 1], rows[i]);
            place += *gap > 1.5 * usual ? round(*gap / usual) : 1;
            places[rows[i]] = (uint32_t)fmin(place, UINT32_MAX);
        }
        refuse_sparse(table, groups, members[k], time, place + 1);
    }
    free(gaps);
    return gap_count && by_months ? round(usual) * CALENDAR_MONTH : tidy_step(time, usual);
}
