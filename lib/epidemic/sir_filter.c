#include "epidemic/sir_filter.h"

#include "num/simd.h"

/* The three means, and then their covariances. */
enum { E, I, C, EE, EI, EC, II, IC, CC, STATE_SIZE };

/* Steps in a row beyond which rates are too fast to matter. */
enum { MOST_STEPS = 1000 };

/* Up to the last case, the infected stay above this, or nothing could explain a later one. */
#define LEAST_INFECTED 0.1

/* The variance of an exact count, which keeps the gain finite. */
#define LEAST_NOISE 0.001

/* A filter in each vector lane. */
struct lanes {
    four_doubles values[SIR_UNKNOWNS], state[STATE_SIZE];
    double person, least_infected;
};

KERNEL void find_slopes(const struct lanes *lanes, const four_doubles *x, four_doubles *slopes) {
    const four_doubles *values = lanes->values;
    const four_doubles gamma = values[SIR_GAMMA];
    const four_doubles susceptible = values[SIR_POPULATION] - x[E];
    const four_doubles share = 1 / (susceptible + values[SIR_DEPLETION] * x[E]);
    const four_doubles contact = values[SIR_R0] * gamma * share;
    const four_doubles by_infected = contact * susceptible;
    const four_doubles by_ever =
        -contact * x[I] * (values[SIR_DEPLETION] * values[SIR_POPULATION] * share);
    const four_doubles flow = by_infected * x[I];
    const four_doubles jumps = flow * lanes->person;
    /* The covariance of the flow with each part of the state. */
    const four_doubles with_e = by_ever * x[EE] + by_infected * x[EI];
    const four_doubles with_i = by_ever * x[EI] + by_infected * x[II];
    const four_doubles with_c = by_ever * x[EC] + by_infected * x[IC];
    slopes[E] = slopes[C] = flow;
    slopes[I] = flow - gamma * x[I];
    slopes[EE] = 2 * with_e + jumps;
    slopes[EI] = with_e + with_i + jumps - gamma * x[EI];
    slopes[EC] = with_e + with_c + jumps;
    slopes[II] = 2 * with_i + jumps + gamma * (x[I] * lanes->person - 2 * x[II]);
    slopes[IC] = with_i + with_c + jumps - gamma * x[IC];
    slopes[CC] = 2 * with_c + jumps;
}

/* By the classical Runge-Kutta method. */
VECTORIZED static void advance(struct lanes *lanes, double span, double pace) {
    static const double weights[] = {1 / 6.0, 1 / 3.0, 1 / 3.0, 1 / 6.0};
    const size_t steps = span * pace < MOST_STEPS ? (size_t)ceil(span * pace) : MOST_STEPS;
    for (size_t i = 0; i < steps; i++) {
        const double step = span / (double)steps;
        four_doubles trial[STATE_SIZE];
        four_doubles next[STATE_SIZE];
        for (size_t k = 0; k < STATE_SIZE; k++)
            next[k] = trial[k] = lanes->state[k];
#pragma GCC unroll 4
        for (size_t stage = 0; stage < 4; stage++) {
            four_doubles slopes[STATE_SIZE];
            find_slopes(lanes, trial, slopes);
            for (size_t k = 0; k < STATE_SIZE; k++) {
                next[k] += step * weights[stage] * slopes[k];
                trial[k] = lanes->state[k] + (stage < 2 ? step / 2 : step) * slopes[k];
            }
        }
        for (size_t k = 0; k < STATE_SIZE; k++)
            lanes->state[k] = next[k];
    }
}

KERNEL void clamp(four_doubles *value, const four_doubles *low, const four_doubles *high) {
    double *lanes = (double *)value;
    const double *lows = (const double *)low;
    const double *highs = (const double *)high;
#pragma omp simd
    for (size_t i = 0; i < SIR_LANES; i++) {
        const double raised = lanes[i] < lows[i] ? lows[i] : lanes[i];
        lanes[i] = raised > highs[i] ? highs[i] : raised;
    }
}

/* Predicts a column's count and, unless `count` is NaN, corrects the state by it. */
VECTORIZED static void observe(struct lanes *lanes, size_t column, double count,
                               struct sir_prediction *prediction) {
    static const double parts[SIR_COLUMNS][3] = {{-1, 0, 0}, {0, 1, 0}, {1, -1, 0}, {0, 0, 1}};
    const double *h = parts[column];
    const four_doubles *values = lanes->values;
    const four_doubles share = values[SIR_REPORTING];
    const double person = lanes->person;
    const four_doubles none = {0};
    four_doubles *x = lanes->state;
    const four_doubles with[] = {share * (h[E] * x[EE] + h[I] * x[EI] + h[C] * x[EC]),
                                 share * (h[E] * x[EI] + h[I] * x[II] + h[C] * x[IC]),
                                 share * (h[E] * x[EC] + h[I] * x[IC] + h[C] * x[CC])};
    four_doubles mean = share * (h[E] * x[E] + h[I] * x[I] + h[C] * x[C]) +
                        (column == SIR_SUSCEPTIBLE ? values[SIR_POPULATION] : none);
    clamp(&mean, &none, &values[SIR_POPULATION]);
    const four_doubles own = share * (h[E] * with[E] + h[I] * with[I] + h[C] * with[C]);
    const four_doubles variance =
        own + person * (LEAST_NOISE * person + values[SIR_NOISE_LINEAR + column] * mean) +
        values[SIR_NOISE_SQUARE + column] * (mean * mean + own);
    *(four_doubles *)prediction->mean = mean;
    *(four_doubles *)prediction->variance = variance;
    if (isnan(count))
        return;
    const four_doubles precision = 1 / variance;
    for (size_t i = 0, pair = EE; i < 3; i++) {
        x[i] += with[i] * precision * (count - mean);
        for (size_t j = i; j < 3; j++)
            x[pair++] -= with[i] * precision * with[j];
    }
    const four_doubles least = none + lanes->least_infected * person;
    const four_doubles most = values[SIR_POPULATION] - 0.001 * person;
    clamp(&x[I], &least, &most);
    clamp(&x[E], &none, &most);
}

static double count_noise(const double *values, double person, size_t column, double count) {
    return count *
           (values[SIR_NOISE_LINEAR + column] * person +
            values[SIR_NOISE_SQUARE + column] * count) /
           (values[SIR_REPORTING] * values[SIR_REPORTING]);
}

/* The start is as uncertain as the counts that give it. */
static void start_lane(const struct sir_filter *filter, struct sir_point point, size_t lane,
                       struct lanes *lanes) {
    const struct sir_problem *problem = filter->problem;
    const struct sir_row *row = &problem->data->rows[problem->begun];
    double values[SIR_UNKNOWNS];
    for (size_t k = 0; k < SIR_UNKNOWNS; k++)
        lanes->values[k][lane] = values[k] = exp(point.logs[k]);
    const double share = values[SIR_REPORTING];
    const double seen =
        filter->starts_from_row ? problem->fixed.infected : values[SIR_INITIAL] * share;
    const double doubt = filter->starts_from_row
                             ? count_noise(values, filter->person, SIR_INFECTED, seen)
                         : isnan(problem->fixed.infected) ? values[SIR_INITIAL] * lanes->person
                                                          : 0;
    const bool has_recovered = !isnan(problem->removed + row->counts[SIR_RECOVERED]);
    const double ever = has_recovered ? seen + fmax(row->counts[SIR_RECOVERED], 0)
                                      : sir_problem_ever_infected(problem, values[SIR_GAMMA], seen);
    const size_t source = has_recovered ? SIR_RECOVERED : SIR_SUSCEPTIBLE;
    lanes->state[E][lane] = fmin(ever / share, values[SIR_POPULATION]);
    lanes->state[I][lane] = seen / share;
    lanes->state[EI][lane] = lanes->state[II][lane] = doubt;
    lanes->state[EE][lane] =
        doubt + (isnan(problem->removed)
                     ? 0
                     : count_noise(values, filter->person, source, fmax(row->counts[source], 0)));
}

static void advance_to_row(const struct sir_filter *filter, size_t index, struct lanes *lanes) {
    const struct sir_problem *problem = filter->problem;
    const struct sir_row *row = &problem->data->rows[index];
    double time = index > problem->first ? row[-1].time : problem->start_time;
    lanes->least_infected = index < filter->last_case ? LEAST_INFECTED : 0;
    if (filter->scores[SIR_NEW] && row->since > time) {
        advance(lanes, row->since - time, filter->pace);
        time = row->since;
    }
    lanes->state[C] = lanes->state[EC] = lanes->state[IC] = lanes->state[CC] = (four_doubles){0};
    advance(lanes, row->time - time, filter->pace);
}

void sir_filter_run(const struct sir_filter *filter, const struct sir_point points[SIR_LANES],
                    struct sir_prediction *predictions) {
    const struct sir_data *data = filter->problem->data;
    struct lanes lanes = {.person = filter->person};
    for (size_t lane = 0; lane < SIR_LANES; lane++)
        start_lane(filter, points[lane], lane, &lanes);
    for (size_t row = filter->problem->first; row < data->length; row++) {
        advance_to_row(filter, row, &lanes);
        for (size_t k = 0; k < SIR_COLUMNS; k++)
            if (filter->scores[k] && !isnan(data->rows[row].counts[k]))
                observe(&lanes, k, data->rows[row].counts[k], predictions++);
    }
}

void sir_filter_bands(const struct sir_filter *filter, struct sir_point point,
                      struct sir_band (*bands)[SIR_COLUMNS]) {
    const struct sir_data *data = filter->problem->data;
    struct lanes lanes = {.person = filter->person};
    for (size_t lane = 0; lane < SIR_LANES; lane++)
        start_lane(filter, point, lane, &lanes);
    for (size_t row = filter->problem->first; row < data->length; row++) {
        advance_to_row(filter, row, &lanes);
        struct sir_prediction next;
        for (size_t k = 0; k < SIR_COLUMNS; k++) {
            observe(&lanes, k, NAN, &next);
            const double reach =
                1.96 * sqrt(*next.variance + 0.25 * filter->person * filter->person);
            bands[row][k] =
                (struct sir_band){*next.mean, fmax(*next.mean - reach, 0), *next.mean + reach};
        }
        for (size_t k = 0; k < SIR_COLUMNS; k++)
            if (filter->scores[k])
                observe(&lanes, k, data->rows[row].counts[k], &next);
    }
}
