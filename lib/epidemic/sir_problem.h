/* The SIR equations against counts, as a least-squares problem in the logarithms of the unknowns.
 *
 * Reporting a share of the cases gives the counts of an outbreak in that share of the population,
 * so the equations are solved in reported people. */
#pragma once

#include "epidemic/sir_ode.h"
#include "num/optimize.h"

#include <stdbool.h>

enum sir_column { SIR_SUSCEPTIBLE, SIR_INFECTED, SIR_RECOVERED, SIR_NEW, SIR_COLUMNS };

struct sir_row {
    double time;
    double since;               /* the new cases arose after this time, and up to `time` */
    double counts[SIR_COLUMNS]; /* NaN where missing */
    double step_start;          /* after absent rows, the time of the last of them; else `since` */
};

struct sir_parameters {
    double beta, gamma;
    double infected;  /* at the start, and reported */
    double reporting; /* the share of cases that is reported */
};

struct sir_data {
    size_t length;
    const struct sir_row *rows;  /* by time; their spans of new cases do not overlap */
    double weights[SIR_COLUMNS]; /* of the squared errors; 0 for a column that is not fitted */
    double population;
    double from;           /* earlier rows say only how many are no longer susceptible */
    double start_time;     /* NAN: the first row with cases */
    double start_infected; /* NAN: that row's, or fitted if it does not say */
    bool fit_initial;
    double gamma, reporting; /* NAN: fitted */
    bool assumes_reporting;  /* nobody gave the share, so the filter tests it */
    bool fit_population;     /* it is the mean of noisy sums, so the filter fits it */
};

/* How many of cases (S or new), I and R are fitted. Two kinds measure recovery directly. */
static inline int sir_count_kinds(const struct sir_data *data) {
    const double *weights = data->weights;
    return (weights[SIR_SUSCEPTIBLE] > 0 || weights[SIR_NEW] > 0) + (weights[SIR_INFECTED] > 0) +
           (weights[SIR_RECOVERED] > 0);
}

struct observation;

struct sir_problem {
    struct least_squares squares;
    const struct sir_data *data;
    size_t begun; /* the first row that is not before the start */
    size_t first; /* the first row that is fitted */
    double start_time;
    double removed; /* reported people who are neither S nor I at the start, if its row says */
    double earlier_cases, exposure; /* or else the earlier new cases, and the integral of I */
    struct sir_parameters fixed;    /* NAN where fitted */
    double spread;                  /* the loss of each column's mean */
    double population_factor;       /* a factor on the population, normally 1 */

    /* The times to solve at, from 0. Row begun + i runs from times[1 + stride i] to the next. */
    size_t stride, time_count;
    double *times;
    double *cases, *infected; /* at those times, for each of SIR_LANES solutions */

    /* Of each residual, column by column. */
    struct observation *observations;
    size_t column_ends[SIR_COLUMNS];
};

/* Settles the start and the unknowns. It has no residuals if the rows hold no case. The problem
 * points to itself, so it must not be moved. */
enum status sir_problem_create(const struct sir_data *data, struct sir_problem *problem);
void sir_problem_free(struct sir_problem *problem);

/* Between parameters and the logarithms of those that are fitted, in the order of the struct. */
struct point sir_problem_point(const struct sir_problem *problem, struct sir_parameters parameters);
struct sir_parameters sir_problem_parameters(const struct sir_problem *problem, const double *at);

/* The reported people who are infected or recovered at the start. */
double sir_problem_ever_infected(const struct sir_problem *problem, double gamma, double infected);

/* The equations and their start. It has no room for results. */
struct sir_course sir_problem_course(const struct sir_problem *problem,
                                     struct sir_parameters parameters);

/* Solves the equations, for sir_problem_count. So does every evaluation of the residuals, which
 * come column by column. */
void sir_problem_solve(const struct sir_problem *problem, struct sir_parameters parameters);

/* The last solution's count, in a row from `begun` on. */
double sir_problem_count(const struct sir_problem *problem, size_t row, size_t column);
