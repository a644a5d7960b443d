#include "forecast/level.h"

#include "num/stats.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { LEAST_SILENT_LEVEL = 50, BACKLOG_SLACK = 10, SHARE_WEEKS = 5, NOISE_WEEKS = 8 };
enum { TREND_ROUNDS = 12 };

static double larger(double a, double b) {
    return a > b ? a : b; /* b if a is NaN, and unlike fmax it is inlined */
}

/* `owed` is what the level promises since the last report. A week can outgrow the one before by far
 * more than a day can, so a weekly series must also have been steady. */
static double without_backlog(const double *reported, const double *levels, size_t row, size_t week,
                              double owed, double unit) {
    const double count = larger(reported[row], 0);
    const double factor = week == 1 ? 6 : 3;
    if (row < 3 * week || count <= factor * (owed + BACKLOG_SLACK * unit) ||
        (week == 1 && levels[row - 1] > 3 * levels[row - 3]))
        return count;
    double usual = owed;
    for (size_t before = row - 2 * week; before < row; before++)
        usual = larger(reported[before], usual);
    return usual > 0 && count > factor * (usual + BACKLOG_SLACK * unit) ? usual : count;
}

enum status level_track(const double *reported, size_t length, size_t week, bool whole,
                        double *counts, double *levels) {
    size_t *covered = malloc((length + 1) * sizeof *covered); /* rows up to the latest report */
    if (!covered)
        return STATUS_NO_MEMORY;
    size_t silence = 0;
    double unit = whole ? 1 : INFINITY;
    for (size_t row = 0; row < length; row++) {
        if (!whole && reported[row] > 0 && reported[row] < unit)
            unit = reported[row];
        const double level = row > 0 ? levels[row - 1] : 0;
        const double owed =
            level * (double)(silence + 1) / (double)(row > 0 && row < week ? row : week);
        double count =
            isnan(reported[row]) ? owed : without_backlog(reported, levels, row, week, owed, unit);
        const size_t silent_weeks = silence / week;
        const double lost = level * (double)silent_weeks;
        if (count > 0 && silent_weeks > 0 && count * count < owed * (owed - lost))
            count += lost;
        counts[row] = count;

        const bool silent = count == 0 && level >= LEAST_SILENT_LEVEL * unit && silence < 2 * week;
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

double level_first_fraction(const struct series *series) {
    for (size_t row = 0; row < series->length; row++)
        if (series->values[row] > floor(series->values[row]))
            return series_time(series, row);
    return INFINITY;
}

/* The days' shares of one week. A missing day has a seventh, and the others share the rest. */
static void share_week(const double *days, bool whole, double shares[static 7]) {
    double sum = 0;
    double known = 0;
    for (size_t day = 0; day < 7; day++) {
        sum += larger(days[day], 0);
        known += !isnan(days[day]);
    }
    const double added = whole || sum == 0 ? 1 : sum / 1000;
    const double factor = known / (7 * larger(sum + known * added, added));
    for (size_t day = 0; day < 7; day++)
        shares[day] = isnan(days[day]) ? 1.0 / 7 : (larger(days[day], 0) + added) * factor;
}

void level_weekday_shares(const double *counts, size_t length, bool whole,
                          double shares[static 7]) {
    const size_t weeks = length / 7 < SHARE_WEEKS ? length / 7 : SHARE_WEEKS;
    double sorted[SHARE_WEEKS][7] = {{0}};
    for (size_t age = 0; age < weeks; age++) {
        share_week(counts + length - 7 * (age + 1), whole, sorted[age]);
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

double level_past_growth(const double *counts, size_t length, bool whole) {
    double growths[SHARE_WEEKS];
    size_t count = 0;
    double later = 0;
    for (size_t age = 0; age <= SHARE_WEEKS && age < length / 7; age++) {
        double sum = 0;
        double known = 0;
        for (size_t row = length - 7 * (age + 1); row < length - 7 * age; row++) {
            sum += larger(counts[row], 0);
            known += !isnan(counts[row]);
        }
        if (later > 0 && sum > 0)
            growths[count++] = log(later * known / sum);
        later = sum / known;
    }
    if (count > 0)
        return stats_median(growths, count);
    const struct own_trend trend = level_own_trend(counts, length, 7, whole);
    return trend.trust * trend.rate;
}

void level_tilt_shares(const double shares[static 7], double growth, double tilted[static 7]) {
    const double step = exp(growth / 7);
    double sum = 0;
    double factor = 1;
    for (size_t day = 0; day < 7; day++) {
        sum += tilted[day] = shares[day] * factor;
        factor *= step;
    }
    for (size_t day = 0; day < 7; day++)
        tilted[day] /= sum;
}

void level_weekday_noise(const double *counts, size_t length, bool whole,
                         const double shares[static 7], double noise[static 7]) {
    const size_t weeks = length / 7 < NOISE_WEEKS ? length / 7 : NOISE_WEEKS;
    double sums[7] = {0};
    double mean = 0;
    for (size_t age = 0; age < weeks; age++) {
        double seen[7];
        share_week(counts + length - 7 * (age + 1), whole, seen);
        for (size_t day = 0; day < 7; day++) {
            sums[day] += fabs(seen[day] - shares[day]);
            mean += fabs(seen[day] - shares[day]) / 7;
        }
    }
    /* The shares were fitted to these very weeks, which takes the freedom of one of them. */
    for (size_t day = 0; day < 7; day++)
        noise[day] = weeks > 1 ? (sums[day] + mean) / 2 / (double)(weeks - 1) : 0.05;
}

struct steady_growth level_steady_growth(const double *levels, size_t length, size_t week) {
    const size_t most = week == 1 ? 4 : 14;
    double sum = 0;
    double squares = 0;
    double latest = 0;
    size_t count = 0;
    for (; count < most && count + week < length; count++) {
        const double *level = &levels[length - 1 - count];
        const double growth = log(*level / *(level - week));
        if (!isfinite(growth))
            break;
        latest = count == 0 ? growth : latest;
        sum += growth;
        squares += growth * growth;
    }
    if (count < (week == 1 ? 3 : 5))
        return (struct steady_growth){0};
    const double mean = sum / (double)count;
    const double deviation = sqrt(larger(squares - sum * mean, 1e-12) / (double)(count - 1));
    return (struct steady_growth){fmin(mean, latest), mean / deviation};
}

struct own_trend level_own_trend(const double *counts, size_t length, size_t week, bool whole) {
    const size_t most = week == 1 ? TREND_WEEKS : TREND_DAYS;
    const size_t rows = length < most ? length : most;
    counts += length - rows;
    double total = 0;
    double moment = 0;
    double known = 0;
    for (size_t row = 0; row < rows; row++) {
        total += larger(counts[row], 0);
        moment += (double)row * larger(counts[row], 0);
        known += !isnan(counts[row]);
    }
    if (known < 3 || total == 0) /* two rows cannot show that one of them is wrong */
        return (struct own_trend){0};
    const double steepest = STEEPEST_TREND / (double)week;
    double slope = 0;
    double variance = 0;
    double misfit = 0; /* Pearson's, over the total */
    /* Newton's method: the best curve has the mean row of the counts. */
    for (size_t round = 0; round < TREND_ROUNDS; round++) {
        double sums[3] = {0};
        double squares = 0;
        for (size_t row = 0; row < rows; row++) {
            if (isnan(counts[row]))
                continue;
            const double weight = exp(slope * (double)row);
            sums[0] += weight;
            sums[1] += weight * (double)row;
            sums[2] += weight * (double)(row * row);
            squares += pow(larger(counts[row], 0) / total, 2) / weight;
        }
        const double mean = sums[1] / sums[0];
        variance = sums[2] / sums[0] - mean * mean;
        misfit = squares * sums[0] - 1;
        slope = fmin(fmax(slope + (moment / total - mean) / variance, -steepest), steepest);
    }
    const double scatter = (misfit + USUAL_SCATTER * USUAL_SCATTER / known) / (known - 1);
    const double error = larger(scatter, whole ? 1 / total : 0) / variance;
    return (struct own_trend){slope * (double)week, larger(1 - error / (slope * slope), 0)};
}
