/* A cycle that several series share, such as the year, found from the data or given by its period.
 *
 * A wave's evidence in a series is the likelihood ratio of adding it to a regression on a constant,
 * two lags, the square of the first, and the waves found so far. The lags explain an oscillation
 * whose phase wanders, so only one that keeps strict time is a season. Two series must show it. */
#pragma once

#include "edm/panel.h"

enum {
    SEASON_MOST_WAVES = 26,
    SEASON_ODDS = 50,    /* against a false wave, for each ordered pair of series */
    SEASON_PADDING = 4,  /* frequencies that are scanned, per row */
    SEASON_REFININGS = 4 /* parabolas, each on a quarter of the last one's width */
};

/* In cycles per row, the main one first. All zero is no season. */
struct season {
    size_t count;
    double frequencies[SEASON_MOST_WAVES];
};

/* The main wave, and those of its multiples and simple fractions that two series show too. */
enum status season_find(const struct panel *panel, struct season *season);

/* The first `most` harmonics of a period of at least 2 rows, up to SEASON_MOST_WAVES. With all
 * those of a whole number, the waves can give each place in the cycle its own mean. */
struct season season_of_period(double period, size_t most);

/* The cosine and the sine of each frequency at each row, as 2 * count columns of the arena's. */
double *season_waves(const struct season *season, const struct panel *panel, struct arena *arena);

/* Writes the least-squares fit of a constant and the waves to `values`, at the rows where those are
 * not NaN. */
enum status season_fit(const double *waves, size_t columns, const double *values, size_t rows,
                       double *fit);
