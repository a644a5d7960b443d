#include "epidemic/sir_problem.h"

#include <math.h>
#include <stdlib.h>

struct observation {
    double count;
    size_t time; /* its place among the problem's times */
};

struct point sir_problem_point(const struct sir_problem *problem,
                               struct sir_parameters parameters) {
    struct point point = {0};
    size_t k = 0;
    point.at[k++] = log(parameters.beta);
    if (isnan(problem->fixed.gamma))
        point.at[k++] = log(parameters.gamma);
    if (isnan(problem->fixed.infected))
        point.at[k++] = log(parameters.infected);
    if (isnan(problem->fixed.reporting))
        point.at[k] = log(parameters.reporting);
    return point;
}

/* The limits keep a wild step of the optimiser within what the solver can follow. */
static double bounded_exp(double logarithm) {
    return exp(fmax(-100, fmin(logarithm, 50)));
}

struct sir_parameters sir_problem_parameters(const struct sir_problem *problem, const double *at) {
    struct sir_parameters parameters = problem->fixed;
    parameters.beta = bounded_exp(*at++);
    if (isnan(parameters.gamma))
        parameters.gamma = bounded_exp(*at++);
    if (isnan(parameters.infected))
        parameters.infected = bounded_exp(*at++);
    if (isnan(parameters.reporting))
        parameters.reporting = bounded_exp(*at);
    if (!isnan(problem->fixed.infected) && !isnan(problem->data->start_infected))
        parameters.infected *= parameters.reporting;
    return parameters;
}

double sir_problem_ever_infected(const struct sir_problem *problem, double gamma, double infected) {
    if (!isnan(problem->removed))
        return infected + problem->removed;
    return fmax(infected + gamma * problem->exposure, problem->earlier_cases);
}

struct sir_course sir_problem_course(const struct sir_problem *problem,
                                     struct sir_parameters parameters) {
    const double people =
        problem->data->population * parameters.reporting * problem->population_factor;
    const double ever_infected =
        sir_problem_ever_infected(problem, parameters.gamma, parameters.infected);
    const struct sir_state state = {fmax(people - ever_infected, 0), parameters.infected,
                                    ever_infected - parameters.infected, ever_infected};
    return (struct sir_course){.model = {parameters.beta, parameters.gamma, people},
                               .start = state};
}

static struct sir_course course_in_lane(const struct sir_problem *problem,
                                        struct sir_parameters parameters, size_t lane) {
    struct sir_course course = sir_problem_course(problem, parameters);
    course.cases = problem->cases + lane * problem->time_count;
    course.infected = problem->infected + lane * problem->time_count;
    return course;
}

void sir_problem_solve(const struct sir_problem *problem, struct sir_parameters parameters) {
    const struct sir_course course = course_in_lane(problem, parameters, 0);
    sir_solve_all(&course, 1, problem->times, problem->time_count);
}

static size_t time_of(const struct sir_problem *problem, size_t row) {
    return problem->stride * (row - problem->begun) + 2;
}

static inline double count_at(double population, const double *cases, const double *infected,
                              size_t time, size_t column) {
    return column == SIR_SUSCEPTIBLE ? population - cases[time]
           : column == SIR_INFECTED  ? infected[time]
           : column == SIR_RECOVERED ? cases[time] - infected[time]
                                     : cases[time] - cases[time - 1];
}

double sir_problem_count(const struct sir_problem *problem, size_t row, size_t column) {
    return count_at(problem->data->population, problem->cases, problem->infected,
                    time_of(problem, row), column);
}

static void evaluate(void *context, const struct point *points, size_t count,
                     double *restrict residuals) {
    _Static_assert((size_t)MOST_POINTS <= SIR_LANES, "each point has a lane");
    const struct sir_problem *problem = context;
    const struct observation *observations = problem->observations;
    struct sir_course courses[SIR_LANES] = {0};
    for (size_t lane = 0; lane < count; lane++)
        courses[lane] =
            course_in_lane(problem, sir_problem_parameters(problem, points[lane].at), lane);
    sir_solve_all(courses, count, problem->times, problem->time_count);
    for (size_t lane = 0; lane < count; lane++, residuals += problem->squares.count) {
        size_t i = 0;
#pragma GCC unroll 4
        for (size_t column = 0; column < SIR_COLUMNS; column++) {
            const double scale = sqrt(problem->data->weights[column]);
            for (; i < problem->column_ends[column]; i++)
                residuals[i] =
                    scale * (count_at(problem->data->population, courses[lane].cases,
                                      courses[lane].infected, observations[i].time, column) -
                             observations[i].count);
        }
    }
}

/* NaN if the row does not say. */
static double infected_in(const struct sir_data *data, const struct sir_row *row) {
    const double *counts = row->counts;
    return isnan(counts[SIR_INFECTED])
               ? data->population - counts[SIR_SUSCEPTIBLE] - counts[SIR_RECOVERED]
               : counts[SIR_INFECTED];
}

static bool has_cases(const struct sir_data *data, const struct sir_row *row) {
    const double *counts = row->counts;
    const double infected = infected_in(data, row);
    return isnan(infected) ? counts[SIR_NEW] > 0 || counts[SIR_RECOVERED] > 0 ||
                                 counts[SIR_SUSCEPTIBLE] < data->population
                           : infected > 0;
}

static void choose_start(struct sir_problem *problem) {
    const struct sir_data *data = problem->data;
    const bool given = !isnan(data->start_time);
    size_t first = 0;
    while (first < data->length &&
           (given ? data->rows[first].time < data->start_time
                  : data->rows[first].time < data->from || !has_cases(data, &data->rows[first])))
        first++;
    problem->begun = problem->first = first;
    if (first == data->length)
        return;
    const struct sir_row *row = &data->rows[first];
    const double *counts = row->counts;
    const bool is_state =
        !isnan(infected_in(data, row)) || !(counts[SIR_NEW] > 0) || !isnan(data->start_infected);
    problem->start_time = given ? data->start_time : is_state ? row->time : row->since;

    for (const struct sir_row *earlier = data->rows; earlier < row; earlier++) {
        problem->earlier_cases += fmax(earlier->counts[SIR_NEW], 0);
        const double mean = (earlier[0].counts[SIR_INFECTED] + earlier[1].counts[SIR_INFECTED]) / 2;
        problem->exposure += fmax(mean, 0) * (earlier[1].time - earlier[0].time);
    }
    const bool on_row = problem->start_time == row->time;
    const double infected = !isnan(data->start_infected) ? data->start_infected
                            : on_row                     ? infected_in(data, row)
                                                         : NAN;
    problem->fixed.infected = infected > 0 && !data->fit_initial ? infected : NAN;
    if (on_row && !isnan(counts[SIR_SUSCEPTIBLE] + infected))
        problem->removed = fmax(data->population - counts[SIR_SUSCEPTIBLE] - infected, 0);
    else if (on_row && !isnan(counts[SIR_RECOVERED]))
        problem->removed = counts[SIR_RECOVERED];
    problem->first += on_row && (!isnan(problem->fixed.infected) || !isnan(counts[SIR_NEW]));
    while (problem->first < data->length && data->rows[problem->first].time < data->from)
        problem->first++;
}

/* The rows before `first` give the start or precede it, and say nothing of the rates. */
static void list_observations(struct sir_problem *problem) {
    const struct sir_data *data = problem->data;
    for (size_t column = 0; column < SIR_COLUMNS; column++) {
        size_t count = 0;
        double mean = 0;
        for (size_t row = problem->first; row < data->length && data->weights[column] > 0; row++) {
            const double value = data->rows[row].counts[column];
            if (isnan(value))
                continue;
            problem->observations[problem->squares.count++] =
                (struct observation){value, time_of(problem, row)};
            const double surprise = value - mean;
            mean += surprise / (double)++count;
            problem->spread += data->weights[column] * surprise * (value - mean);
        }
        problem->column_ends[column] = problem->squares.count;
    }
}

/* A row needs a time of its own to begin at only if new cases skip the gaps between rows. */
static void list_times(struct sir_problem *problem) {
    const struct sir_data *data = problem->data;
    problem->stride = 1;
    for (size_t row = problem->begun + 1; row < data->length; row++)
        problem->stride = data->rows[row].since > data->rows[row - 1].time ? 2 : problem->stride;
    problem->time_count = 1;
    for (size_t row = problem->begun; row < data->length; row++) {
        if (row == problem->begun || problem->stride == 2)
            problem->times[problem->time_count++] =
                fmax(data->rows[row].since - problem->start_time, 0);
        problem->times[problem->time_count++] = data->rows[row].time - problem->start_time;
    }
}

enum status sir_problem_create(const struct sir_data *data, struct sir_problem *problem) {
    *problem = (struct sir_problem){.squares = {.evaluate = evaluate, .context = problem},
                                    .data = data,
                                    .start_time = NAN,
                                    .removed = NAN,
                                    .fixed = {NAN, data->gamma, NAN, data->reporting},
                                    .population_factor = 1};
    choose_start(problem);
    const double fixed[] = {NAN, data->gamma, problem->fixed.infected, data->reporting};
    for (size_t k = 0; k < MOST_PARAMETERS; k++)
        problem->squares.parameters += isnan(fixed[k]) ? 1 : 0;
    problem->times = calloc(2 * data->length + 1, sizeof *problem->times);
    problem->observations = malloc((SIR_COLUMNS * data->length + 1) * sizeof(struct observation));
    if (!problem->times || !problem->observations)
        return STATUS_NO_MEMORY;
    list_times(problem);
    list_observations(problem);
    const size_t room = SIR_LANES * problem->time_count;
    problem->cases = malloc((2 * room + MOST_POINTS * problem->squares.count) * sizeof(double));
    if (!problem->cases)
        return STATUS_NO_MEMORY;
    problem->infected = problem->cases + room;
    problem->squares.residuals = problem->infected + room;
    return STATUS_OK;
}

void sir_problem_free(struct sir_problem *problem) {
    free(problem->times);
    free(problem->observations);
    free(problem->cases);
    *problem = (struct sir_problem){0};
}
