#include "edm/significance.h"

#include "edm/arena.h"
#include "edm/skill.h"
#include "num/sort.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum { MOST_BINS = 6 };
static const double LEVEL = 0.01;

enum status significance_order(const double *values, size_t count, uint32_t *order) {
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    return sort_by_value(order, count, values);
}

enum status significance_adjust(const double *p, size_t count, double *q) {
    struct arena arena = {0};
    uint32_t *order = ARENA_TAKE(&arena, count, uint32_t);
    if (!order)
        return arena_close(&arena);
    size_t tests = 0;
    for (size_t i = 0; i < count; i++) {
        q[i] = isnan(p[i]) ? INFINITY : p[i];
        tests += isnan(p[i]) ? 0 : 1;
    }
    arena_note(&arena, significance_order(q, count, order));
    double least = 1;
    for (size_t rank = count; rank > 0; rank--) {
        least = fmin(least, q[order[rank - 1]] * (double)tests / (double)rank);
        q[order[rank - 1]] = rank > tests ? NAN : least;
    }
    return arena_close(&arena);
}

enum status significance_rank(double *values, size_t count) {
    struct arena arena = {0};
    uint32_t *order = ARENA_TAKE(&arena, count, uint32_t);
    if (!order)
        return arena_close(&arena);
    arena_note(&arena, significance_order(values, count, order));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && (end == first || values[order[end]] == values[order[first]]))
            end++;
        for (size_t i = first; i < end; i++)
            values[order[i]] = (double)(first + end + 1) / 2;
    }
    return arena_close(&arena);
}

enum status significance_wilcoxon(const double *differences, size_t count, double *p) {
    struct arena arena = {0};
    double *ranks = ARENA_TAKE(&arena, count, double);
    if (!ranks)
        return arena_close(&arena);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(differences[i]) > 0)
            ranks[kept++] = fabs(differences[i]);
    arena_note(&arena, significance_rank(ranks, kept));
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(differences[i]) > 0) {
            sum += copysign(*ranks, differences[i]);
            squares += *ranks * *ranks;
            ranks++;
        }
    *p = kept ? erfc(fmax(fabs(sum) - 1, 0) / sqrt(2 * squares)) : 1;
    return arena_close(&arena);
}

static bool grid_is_uneven(const double *one, const double *other, size_t count, size_t highest,
                           double worth) {
    const size_t bins = (size_t)fmin(MOST_BINS, fmax(2, sqrt((double)count / 5)));
    const double scale = (double)bins / (double)highest;
    double cells[MOST_BINS][MOST_BINS] = {{0}}, rows[MOST_BINS] = {0}, columns[MOST_BINS] = {0};
    for (size_t i = 0; i < count; i++) {
        const int row = (int)((one[i] - 0.5) * scale);
        const int column = (int)((other[i] - 0.5) * scale);
        cells[row][column]++;
        rows[row]++;
        columns[column]++;
    }
    double statistic = 0, filled_rows = 0, filled_columns = 0;
    for (size_t row = 0; row < bins; row++) {
        filled_rows += rows[row] > 0;
        filled_columns += columns[row] > 0;
        for (size_t column = 0; column < bins; column++) {
            const double expected = rows[row] * columns[column] / (double)count;
            const double excess = cells[row][column] - expected;
            statistic += expected > 0 ? excess * excess / expected : 0;
        }
    }
    const double freedom = (filled_rows - 1) * (filled_columns - 1);
    statistic = freedom + (statistic - freedom) * worth;
    return freedom > 0 && statistic > freedom && gsl_cdf_chisq_Q(statistic, freedom) < LEVEL;
}

bool significance_related(const double *one, const double *other, size_t count, size_t highest,
                          double worth) {
    const double rho = skill_of(one, other, count).rho;
    return erfc(fabs(rho) * sqrt(worth * (double)(count - 1) / 2)) < LEVEL ||
           grid_is_uneven(one, other, count, highest, worth);
}
