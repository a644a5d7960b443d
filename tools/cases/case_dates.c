#include "case_dates.h"

#include "schema/time_axis.h"
#include "table/date.h"

#include <stdlib.h>

/* A few dates beyond a silence of so many days, and steps, have a mistyped year. */
enum { SILENT_DAYS = 300, SILENT_STEPS = 10, FEW_DATES = 3 };

double *case_dates_distinct(const double *dates, const uint32_t *rows, size_t count,
                            size_t *found) {
    bool *seen = cli_allocate(LAST_DAY - FIRST_DAY + 1, sizeof *seen);
    int32_t first = LAST_DAY;
    int32_t last = FIRST_DAY;
    for (size_t i = 0; i < count; i++) {
        const int32_t day = (int32_t)dates[rows[i]];
        seen[day - FIRST_DAY] = true;
        first = day < first ? day : first;
        last = day > last ? day : last;
    }
    double *distinct = cli_allocate(count ? (size_t)(last - first) + 1 : 1, sizeof *distinct);
    *found = 0;
    for (int32_t day = first; day <= last; day++)
        if (seen[day - FIRST_DAY])
            distinct[(*found)++] = day;
    free(seen);
    return distinct;
}

/* What the gaps between a region's dates show. */
struct spacing {
    int32_t smallest, divisor; /* of all of them */
    size_t gaps, weeks;        /* all, and those of exactly seven days */
    double off_week;           /* a date that is no whole number of weeks after the one before */
};

static struct spacing find_spacing(const struct groups *groups, const double *dates) {
    struct spacing spacing = {.smallest = INT32_MAX};
    for (size_t group = 0; group < groups->count && spacing.smallest > 1; group++) {
        const uint32_t *rows = groups_rows(groups, group);
        for (size_t i = 1; i < groups_size(groups, group); i++) {
            int32_t gap = (int32_t)(dates[rows[i]] - dates[rows[i - 1]]);
            spacing.smallest = gap > 0 && gap < spacing.smallest ? gap : spacing.smallest;
            spacing.gaps += gap > 0;
            spacing.weeks += gap == 7;
            if (spacing.divisor % 7 == 0 && gap % 7 != 0)
                spacing.off_week = dates[rows[i]];
            for (int32_t rest; gap > 0; spacing.divisor = gap, gap = rest)
                rest = spacing.divisor % gap;
        }
    }
    return spacing;
}

/* The step of these dates if they are calendar months, or else 0. */
static double months_step(double *dates, size_t count) {
    uint32_t *rows = cli_allocate(count, sizeof *rows);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = i;
    const struct groups all = {.count = 1, .starts = (size_t[]){0, count}, .rows = rows};
    struct column time = {.is_date = true};
    time.numbers = dates;
    const double step =
        time_axis_step(&all, 0, &time, series_sort_rows(NULL, &all, 0, &time, NULL));
    free(rows);
    return isfinite(step) && step_is_months(step) ? step : 0;
}

static double find_step(const char *path, const struct case_layout *layout,
                        const struct groups *regions, const double *all, double *dates,
                        size_t count) {
    const struct case_columns *columns = &layout->columns;
    if (columns->per != PER_UNSET)
        return (double[]){1, 7, CALENDAR_MONTH}[columns->per];
    const double months = count > 1 ? months_step(dates, count) : 0;
    const struct spacing spacing = find_spacing(regions, all);
    if (months > 0 || (spacing.divisor > 0 && spacing.divisor % 7 == 0))
        return months > 0 ? months : spacing.divisor;
    if (spacing.smallest > 1 && 2 * spacing.weeks > spacing.gaps)
        cli_fail("%s: the counts are weekly, but %s falls on another weekday than the date before "
                 "it; give each week the same day",
                 path, time_text(spacing.off_week, true));
    if (spacing.gaps > 0 && spacing.smallest > 7 && !columns->line_list)
        cli_fail(
            "%s: the dates are %d or more days apart, and are neither weeks nor months; if they "
            "were misread, give --date-format",
            path, spacing.smallest);
    return 1;
}

double case_dates_settle(const char *path, const struct case_layout *layout,
                         const struct groups *regions, double *dates, size_t total,
                         bool allow_silence) {
    size_t count;
    double *distinct =
        case_dates_distinct(dates, regions->rows, regions->starts[regions->count], &count);
    const double step = find_step(path, layout, regions, dates, distinct, count);
    for (size_t i = 1; i < count && !allow_silence; i++)
        if (distinct[i] - distinct[i - 1] > fmax(SILENT_DAYS, SILENT_STEPS * step) &&
            (i <= FEW_DATES || count - i <= FEW_DATES))
            cli_fail(
                "%s: no date lies between %s and %s; is a year mistyped? If not, give --absent "
                "zero or --absent missing",
                path, time_text(distinct[i - 1], true), time_text(distinct[i], true));
    const bool given = layout->columns.week_start;
    if (given && step != 7 && count > 1)
        cli_fail("%s: --week-start: the dates are not a week apart", path);
    const bool sundays =
        layout->mmwr && !cli_given("weeks") && count > 0 && date_weekday((int32_t)*distinct) == 6;
    if (count > 0 && (given || (step == 7 && (sundays || layout->first_days)))) {
        cli_note("dated each week by its last day, so %s became %s", time_text(*distinct, true),
                 time_text(*distinct + 6, true));
        for (size_t i = 0; i < total; i++)
            dates[i] += 6;
    }
    free(distinct);
    return step;
}

void case_dates_round(const struct case_rows *rows, enum period per) {
    const int32_t last_weekday = list_has(cli_text("weeks"), "mmwr") ? 5 : 6;
    double *dates = rows->date->numbers;
    for (size_t row = 0; row < rows->table->rows && per > PER_DAY; row++) {
        if (isnan(dates[row]))
            continue;
        const int32_t day = (int32_t)dates[row];
        dates[row] = per == PER_MONTH
                         ? calendar_month_start(calendar_month_of(day))
                         : fmin(day + (last_weekday - calendar_weekday(day) + 7) % 7, LAST_DAY);
    }
}
