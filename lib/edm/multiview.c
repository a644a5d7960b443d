#include "edm/multiview.h"

#include "edm/subset.h"

#include <math.h>
#include <stdlib.h>

static struct problem narrow(struct problem problem, size_t size, size_t subset,
                             struct arena *arena) {
    size_t *members = ARENA_TAKE(arena, size, size_t);
    struct coordinate *coordinates = ARENA_TAKE(arena, size, struct coordinate);
    if (arena->status != STATUS_OK)
        return problem;
    subset_at(problem.dimension, size, subset, members);
    for (size_t k = 0; k < size; k++)
        coordinates[k] = problem.coordinates[members[k]];
    problem.coordinates = coordinates;
    problem.dimension = size;
    return problem;
}

static int compare_views(const void *left, const void *right) {
    const struct view *one = left;
    const struct view *other = right;
    const double difference = fmax(other->skill.rho, -2) - fmax(one->skill.rho, -2);
    if (difference != 0)
        return difference < 0 ? -1 : 1;
    return one->subset < other->subset ? -1 : 1;
}

/* The queries are the library's own rows, so that no value from outside it is looked at. */
static enum status score_view(const struct problem *whole, size_t size, struct view *view) {
    struct arena arena = {0};
    struct problem problem = narrow(*whole, size, view->subset, &arena);
    problem.predict = problem.library;
    struct embedding embedding = embed(&problem, &arena);
    embedding.queries = embedding.library;
    double *predicted = ARENA_TAKE(&arena, embedding.library.count, double);
    if (arena.status == STATUS_OK)
        arena_note(&arena, simplex_predict(&embedding, simplex_neighbors(&problem),
                                           problem.exclusion, predicted, NULL));
    view->skill =
        skill_of(embedding.targets, predicted, arena.status ? 0 : embedding.library.count);
    return arena_close(&arena);
}

enum status multiview_rank(const struct problem *problem, size_t size, struct view *views) {
    const size_t count = (size_t)subset_count(problem->dimension, size);
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(| : failed)
    for (size_t i = 0; i < count; i++) {
        views[i].subset = i;
        failed |= score_view(problem, size, &views[i]) != STATUS_OK;
    }
    qsort(views, count, sizeof *views, compare_views);
    return failed ? STATUS_NO_MEMORY : STATUS_OK;
}

enum status multiview_predict(const struct problem *problem, const struct points *queries,
                              size_t size, const struct view *views, size_t count,
                              enum multiview_combine combine, double *predicted, double *variance) {
    enum status status = STATUS_OK;
    for (size_t i = 0; i < queries->count; i++)
        predicted[i] = variance[i] = 0;
    for (size_t view = 0; view < count && status == STATUS_OK; view++) {
        struct arena arena = {0};
        const struct problem part = narrow(*problem, size, views[view].subset, &arena);
        const struct embedding embedding = embed(&part, &arena);
        double *values = ARENA_TAKE(&arena, embedding.queries.count, double);
        const size_t neighbors = combine == MULTIVIEW_VOTE ? 1 : simplex_neighbors(&part);
        if (arena.status == STATUS_OK)
            arena_note(&arena,
                       simplex_predict(&embedding, neighbors, part.exclusion, values, NULL));
        /* A view has every query of the whole, and perhaps more. Welford's update. */
        for (size_t i = 0, own = 0; i < queries->count && arena.status == STATUS_OK; i++) {
            while (embedding.queries.ids[own] != queries->ids[i])
                own++;
            const double step = values[own] - predicted[i];
            predicted[i] += step / (double)(view + 1);
            variance[i] += step * (values[own] - predicted[i]) / (double)count;
        }
        status = arena_close(&arena);
    }
    return status;
}
