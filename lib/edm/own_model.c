#include "edm/own_model.h"

#include "num/blas.h"
#include "num/random.h"
#include "num/turns.h"

#include <string.h>

enum { FEATURES = OWN_FEATURES, SQUARE = FEATURES * FEATURES, WORK = 4 * SQUARE };

/* A feature is the cosine of a random sum of the lags. Every second one also takes the waves. */
VECTORIZED static void draw_feature(const struct own_model *model, size_t depth, bool seasonal,
                                    struct random *random, double *restrict values) {
    const size_t rows = model->basis.rows;
    const double phase = random_uniform(random), scale = 1 / sqrt(FEATURES);
    for (size_t row = 0; row < rows; row++)
        values[row] = phase;
    for (size_t lag = 1; lag <= depth; lag++)
        simd_add_scaled(values, random_normal(random) / (2 * M_PI * sqrt((double)depth)),
                        panel_lagged(model->panel, model->series, lag), rows);
    for (size_t k = 0; k < model->wave_columns && seasonal; k++)
        simd_add_scaled(values,
                        random_normal(random) / (2 * M_PI * sqrt((double)model->wave_columns)),
                        model->waves + k * rows, rows);
    const double *targets = model->targets;
    for (size_t row = 0; row < rows; row++)
        values[row] = scale * targets[row] * turns_cosine(turns_wrap((float)values[row]));
}

/* Writes the dot products of the linear part with `count` columns to the model's work. */
static void dot_linear(const struct own_model *model, const double *columns, int count) {
    const int rows = (int)model->basis.rows, linear = (int)model->linear;
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, linear, count, rows, 1,
                model->basis.columns, rows, columns, rows, 0, model->work, linear);
}

static void prepare_depth(const struct own_model *model, size_t index) {
    const int rows = (int)model->basis.rows, order = FEATURES, room = WORK;
    double *features = model->features + index * FEATURES * model->basis.rows;
    struct gram *gram = &model->grams[index];
    struct random random = random_stream(1, "features", "", index);
    for (size_t k = 0; k < FEATURES; k++)
        draw_feature(model, (size_t)1 << index, k % 2, &random, features + k * model->basis.rows);
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, order, rows, 1, features, rows, 0,
                gram->reflectors, order);
    dot_linear(model, features, order);
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, order, (int)model->linear, -1, model->work,
                (int)model->linear, 1, gram->reflectors, order);
    int failed;
    LAPACK_dsytrd("L", &order, gram->reflectors, &order, gram->diagonal, gram->beside, gram->scales,
                  model->work, &room, &failed);
}

struct own_model own_model_create(const struct panel *panel, size_t series, size_t lags,
                                  const double *targets, const double *waves, size_t wave_columns,
                                  struct arena *arena) {
    const size_t rows = panel->layout.rows;
    struct own_model model = {panel,
                              series,
                              lags,
                              wave_columns,
                              waves,
                              targets,
                              .basis =
                                  basis_create(rows, lags + 3 + wave_columns + FEATURES, arena),
                              .features = ARENA_TAKE(arena, rows * OWN_DEPTHS * FEATURES, double),
                              .grams = ARENA_TAKE(arena, OWN_DEPTHS, struct gram),
                              .work = ARENA_TAKE(arena, WORK, double)};
    if (arena->status != STATUS_OK)
        return model;
    panel_own_past(panel, series, lags, targets, &model.basis);
    for (size_t k = 0; k < wave_columns; k++)
        basis_add(&model.basis, targets, waves + k * rows);
    double *trend = basis_column(&model.basis, model.basis.count);
    for (size_t row = 0; row < rows; row++)
        trend[row] = panel->steps[row];
    basis_add(&model.basis, targets, trend);
    model.linear = model.basis.count;
    model.freedom = basis_dot(&model.basis, targets, targets) - (double)model.linear;
    for (; (size_t)1 << model.depths <= lags; model.depths++)
        prepare_depth(&model, model.depths);
    return model;
}

/* Multiplies `count` columns by Q, or by Q' if `transposed` is "T". */
static void reflect(const struct gram *gram, const char *transposed, double *columns, int count,
                    double *work) {
    const int order = FEATURES;
    int failed;
    LAPACK_dormtr("L", "L", transposed, &order, &count, gram->reflectors, &order, gram->scales,
                  columns, &order, work, &order, &failed);
}

/* -2 ln likelihood, by elimination in T + penalty. `loads` is Q' features' response. */
static double deviance(const struct own_model *model, const struct gram *gram, const double *loads,
                       double squares, double penalty) {
    double volume = 0, pivot = 1, load = 0;
    for (size_t k = 0; k < FEATURES; k++) {
        const double beside = k ? gram->beside[k - 1] : 0;
        load = loads[k] - load * beside / pivot;
        pivot = gram->diagonal[k] + penalty - beside * beside / pivot;
        squares -= load * load / pivot;
        volume += log(pivot / penalty);
    }
    return model->freedom * log(fmax(squares, 0) + BASIS_LEAST_SHARE * model->freedom) + volume;
}

/* Puts the singular vectors of a depth's features in the basis. */
static enum status add_directions(struct own_model *model, size_t index, double penalty) {
    const int rows = (int)model->basis.rows, order = FEATURES, room = 20 * FEATURES;
    const struct gram *gram = &model->grams[index];
    const double least = fmax(OWN_LEAST_SHRINKAGE * penalty, 1e-10 * model->freedom);
    const double most = fmax(2 * least, rows), tolerance = 0;
    double squares[FEATURES], diagonal[FEATURES], beside[FEATURES], *vectors = model->work;
    int count, failed, supports[2 * FEATURES], places[20 * FEATURES];
    LAPACK_dstevr("V", "V", &order, memcpy(diagonal, gram->diagonal, sizeof diagonal),
                  memcpy(beside, gram->beside, sizeof beside), &least, &most, &order, &order,
                  &tolerance, &count, squares, vectors, &order, supports, vectors + SQUARE, &room,
                  places, &room, &failed);
    if (failed)
        return STATUS_NO_CONVERGENCE;
    for (int k = 0; k < count; k++) {
        cblas_dscal(order, 1 / sqrt(squares[k]), vectors + (size_t)k * FEATURES, 1);
        model->basis.shares[model->basis.count++] = 1 - 1 / sqrt(1 + squares[k] / penalty);
    }
    reflect(gram, "N", vectors, count, vectors + SQUARE);
    double *directions = basis_column(&model->basis, model->linear);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, rows, count, order, 1,
                model->features + index * FEATURES * model->basis.rows, rows, vectors, order, 0,
                directions, rows);
    dot_linear(model, directions, count);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, rows, count, (int)model->linear, -1,
                model->basis.columns, rows, model->work, (int)model->linear, 1, directions, rows);
    return STATUS_OK;
}

enum status own_model_fit(struct own_model *model, const double *response) {
    const int rows = (int)model->basis.rows;
    model->basis.count = model->linear;
    double *left = basis_column(&model->basis, model->linear);
    basis_remove(&model->basis, memcpy(left, response, model->basis.rows * sizeof *left));
    const double squares = basis_dot(&model->basis, left, left);
    double least = INFINITY, best_penalty = 1;
    size_t best = 0;
    for (size_t index = 0; index < model->depths; index++) {
        const struct gram *gram = &model->grams[index];
        double loads[FEATURES];
        cblas_dgemv(CblasColMajor, CblasTrans, rows, FEATURES, 1,
                    model->features + index * FEATURES * model->basis.rows, rows, left, 1, 0, loads,
                    1);
        reflect(gram, "T", loads, 1, model->work);
        double penalty = OWN_LEAST_PENALTY;
        for (size_t i = 0; i < OWN_PENALTIES; i++, penalty *= sqrt(10)) {
            const double own = deviance(model, gram, loads, squares, penalty);
            if (own < least) {
                least = own;
                best = index;
                best_penalty = penalty;
            }
        }
    }
    model->gain = model->freedom * log(squares + BASIS_LEAST_SHARE * model->freedom) - least;
    return model->gain < OWN_LEAST_GAIN ? STATUS_OK : add_directions(model, best, best_penalty);
}
