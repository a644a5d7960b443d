#include "epidemic/sir_guess.h"

#include <math.h>
#include <stdlib.h>

/* The rise of one column, as a curve that is in proportion to the infected early on. */
struct rise {
    enum sir_column column;
    double peak;
    double time, level; /* where it first reaches a third of the peak, counted from the start */
    double rate;        /* of exponential growth up to there; not positive if it shows none */
};

/* The infected, or a flow per unit of time: cases from `new` or S, recoveries from R. */
static double signal_at(const struct sir_problem *problem, enum sir_column column, size_t index) {
    const struct sir_row *row = &problem->data->rows[index];
    if (column == SIR_INFECTED)
        return row->counts[column];
    if (column == SIR_NEW)
        return row->counts[column] / (row->time - row->since);
    for (size_t earlier = index; earlier-- > 0 && !isnan(row->counts[column]);) {
        const struct sir_row *before = &problem->data->rows[earlier];
        if (!isnan(before->counts[column]))
            return fabs(row->counts[column] - before->counts[column]) / (row->time - before->time);
    }
    return NAN;
}

static struct rise find_rise(const struct sir_problem *problem) {
    static const enum sir_column preferred[] = {SIR_INFECTED, SIR_NEW, SIR_SUSCEPTIBLE,
                                                SIR_RECOVERED};
    const struct sir_data *data = problem->data;
    struct rise rise = {0};
    for (size_t i = 0; i < SIR_COLUMNS && rise.peak == 0; i++) {
        rise.column = preferred[i];
        for (size_t row = problem->first; row < data->length; row++)
            if (data->weights[rise.column] > 0)
                rise.peak = fmax(rise.peak, signal_at(problem, rise.column, row));
    }
    double low_time = 0;
    double low = rise.column == SIR_INFECTED ? problem->fixed.infected : NAN;
    for (size_t row = problem->first; row < data->length; row++) {
        const double level = signal_at(problem, rise.column, row);
        const double time = data->rows[row].time - problem->start_time;
        if (!(level > 0))
            continue;
        if (level >= rise.peak / 3) {
            rise.time = time;
            rise.level = level;
            break;
        }
        if (isnan(low) || (isnan(problem->fixed.infected) && level < rise.peak / 50)) {
            low = level;
            low_time = time;
        }
    }
    rise.rate = log(rise.level / low) / (rise.time - low_time);
    return rise;
}

/* The outbreak that grows or falls at `speed`, and is as large as the counts where they rise. */
static struct sir_parameters shaped(const struct sir_problem *problem, const struct rise *rise,
                                    double reproduction, double speed) {
    const struct sir_parameters *fixed = &problem->fixed;
    const double population = problem->data->population;
    const double growth = reproduction > 1 ? speed : -speed;
    const double gamma = isnan(fixed->gamma) ? growth / (reproduction - 1) : fixed->gamma;
    const double spreading = fmax(gamma + growth, gamma / 20);
    const double flow = rise->column == SIR_INFECTED    ? 1
                        : rise->column == SIR_RECOVERED ? gamma
                                                        : spreading;
    const double removed = sir_problem_ever_infected(problem, gamma, 0);
    double reporting = fixed->reporting;
    if (isnan(reporting)) {
        const double ratio = spreading / gamma;
        const double peak_share = ratio > 1 ? 1 - (1 + log(ratio)) / ratio : 0;
        /* Infections need susceptibles too, of whom about this share is left at the peak. */
        const double left =
            rise->column == SIR_NEW || rise->column == SIR_SUSCEPTIBLE ? 0.25 + 0.75 / ratio : 1;
        reporting = fmin((rise->peak / (flow * left) / peak_share + removed) / population, 1);
    }
    const double people = population * reporting;
    const double infected = fmin(rise->level / flow * exp(-growth * rise->time), people / 2);
    const double susceptible = fmax(1 - removed / people, 0.01);
    return (struct sir_parameters){spreading / susceptible, gamma, infected, reporting};
}

static int compare_losses(const void *left, const void *right) {
    const double a = ((const struct point *)left)->loss;
    const double b = ((const struct point *)right)->loss;
    return (a > b) - (a < b);
}

static struct point guess(const struct sir_problem *problem, const struct rise *rise,
                          double reproduction, double speed) {
    struct point point = sir_problem_point(problem, shaped(problem, rise, reproduction, speed));
    for (size_t k = 0; k < MOST_PARAMETERS; k++)
        point.at[k] = fmax(point.at[k], -90);
    return point;
}

void sir_guess(const struct sir_problem *problem, struct point guesses[SIR_GUESSES]) {
    static const double reproductions[SIR_GUESSES] = {0.5, 1.01, 1.05, 1.15, 1.4,
                                                      1.9, 3,    6,    15,   60};
    const struct sir_data *data = problem->data;
    const struct rise rise = find_rise(problem);
    const double span = data->rows[data->length - 1].time - problem->start_time;
    const double rate = rise.rate > 0 && isfinite(rise.rate) ? rise.rate : 20 / span;
    const double speeds[] = {1.05 * rate, 1.35 * rate, 2.5 * rate, 0.6 * rate, 2 / span, 8 / span};
    for (size_t i = 0; i < SIR_GUESSES; i++)
        guesses[i] = (struct point){.loss = INFINITY};
    bool close = false;
    for (size_t j = 0; j < sizeof speeds / sizeof *speeds && !close; j++) {
        struct point tried[SIR_GUESSES];
        for (size_t i = 0; i < SIR_GUESSES; i++)
            tried[i] = guess(problem, &rise, reproductions[i], speeds[j]);
        least_squares_losses(&problem->squares, tried, SIR_GUESSES);
        for (size_t i = 0; i < SIR_GUESSES; i++) {
            guesses[i] = tried[i].loss < guesses[i].loss ? tried[i] : guesses[i];
            close = close || guesses[i].loss < problem->spread / 4;
        }
    }
    qsort(guesses, SIR_GUESSES, sizeof *guesses, compare_losses);
}
