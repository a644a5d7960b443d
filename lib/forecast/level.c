#include "forecast/level.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { LEAST_SILENT_LEVEL = 50, BACKLOG_SLACK = 10, SHARE_WEEKS = 5 };

static double larger(double a, double b) {
    return a > b ? a : b; /* b if a is NaN, and unlike fmax it is inlined */
}

/* `owed` is what the level promises since the last report. A week can outgrow the one before by far
 * more than a day can, so a weekly series must also have been steady. */
static double without_backlog(const double *reported, const double *levels, size_t row, size_t week,
                              double owed) {
    const double count = larger(reported[row], 0);
    const double factor = week == 1 ? 6 : 3;
    if (row < 3 * week || count <= factor * (owed + BACKLOG_SLACK) ||
        (week == 1 && levels[row - 1] > 3 * levels[row - 3]))
        return count;
    double usual = owed;
    for (size_t before = row - 2 * week; before < row; before++)
        usual = larger(reported[before], usual);
    return usual > 0 && count > factor * (usual + BACKLOG_SLACK) ? usual : count;
}

enum status level_track(const double *reported, size_t length, size_t week, double *counts,
                        double *levels) {
    size_t *covered = malloc((length + 1) * sizeof *covered); /* rows up to the latest report */
    if (!covered)
        return STATUS_NO_MEMORY;
    size_t silence = 0;
    for (size_t row = 0; row < length; row++) {
        const double level = row > 0 ? levels[row - 1] : 0;
        const double owed = level * (double)(silence + 1) / (double)week;
        double count =
            isnan(reported[row]) ? owed : without_backlog(reported, levels, row, week, owed);
        const size_t silent_weeks = silence / week;
        const double lost = level * (double)silent_weeks;
        if (count > 0 && silent_weeks > 0 && count * count < owed * (owed - lost))
            count += lost;
        counts[row] = count;

        const bool silent = count == 0 && level >= LEAST_SILENT_LEVEL && silence < 2 * week;
        silence = silent ? silence + 1 : 0;
        covered[row] = row + 1 - silence;
        const size_t first = row >= week ? covered[row - week] : 0;
        double sum = 0;
        for (size_t i = first; i <= row; i++)
            sum += counts[i];
        levels[row] =
            silent ? level : sum * (double)week / larger((double)(row + 1 - first), (double)week);
    }
    free(covered);
    return STATUS_OK;
}

void level_weekday_shares(const double *counts, size_t length, double shares[static 7]) {
    const size_t weeks = length / 7 < SHARE_WEEKS ? length / 7 : SHARE_WEEKS;
    double sorted[SHARE_WEEKS][7] = {{0}};
    for (size_t age = 0; age < weeks; age++) {
        const double *block = counts + length - 7 * (age + 1);
        double sum = 0;
        for (size_t day = 0; day < 7; day++)
            sum += sorted[age][day] = larger(block[day], 0) + 1;
        for (size_t day = 0; day < 7; day++)
            sorted[age][day] /= sum;
        /* An insertion sort without branches, of all weekdays at once. */
        for (size_t place = age; place > 0; place--)
            for (size_t day = 0; day < 7; day++) {
                const double a = sorted[place - 1][day];
                const double b = sorted[place][day];
                sorted[place - 1][day] = a < b ? a : b;
                sorted[place][day] = larger(a, b);
            }
    }
    double sum = 0;
    for (size_t day = 0; day < 7; day++)
        sum += shares[day] = sorted[(weeks - 1) / 2][day] + sorted[weeks / 2][day];
    for (size_t day = 0; day < 7; day++)
        shares[day] /= sum;
}
