#include "learn/transition.h"

#include "learn/abruptness.h"

#include <math.h>

double transition_skill(const struct cut *cut, size_t rows) {
    const double smaller = fmin((double)cut->before, (double)(rows - cut->before));
    return (smaller - (double)cut->errors) / (smaller + 0.01 * (double)rows + 5);
}

static double depth_at(const struct cut *cuts, size_t count, size_t index) {
    double walls[2] = {0, 0};
    for (size_t k = 0; k < count; k++)
        if (k != index)
            walls[k > index] = fmax(walls[k > index], (double)cuts[k].errors);
    const double wall = fmin(walls[0], walls[1]);
    const double errors = (double)cuts[index].errors;
    return (wall - errors) / sqrt(wall + errors + 1);
}

static struct transition read_curve(const struct cut *cuts, size_t count, size_t rows) {
    struct transition found = {VERDICT_NONE, NAN, NAN, NAN, -INFINITY, NAN};
    for (size_t k = 0; k < count; k++)
        found.skill = fmax(found.skill, transition_skill(&cuts[k], rows));
    if (found.skill < TRANSITION_LEAST_SKILL)
        return found;
    size_t first = 0;
    size_t last = 0; /* of a run of equally deep cuts */
    double deepest = -INFINITY;
    for (size_t k = 0; k < count; k++) {
        if (transition_skill(&cuts[k], rows) < found.skill / 2)
            continue;
        const double depth = depth_at(cuts, count, k);
        if (depth > deepest)
            first = k;
        if (depth > deepest || (depth == deepest && k == last + 1))
            last = k;
        deepest = fmax(deepest, depth);
    }
    found.verdict = VERDICT_WEAK;
    found.estimate = (cuts[first].at + cuts[last].at) / 2;
    const double most = (double)cuts[first].errors + 2 * sqrt((double)cuts[first].errors + 1);
    while (first > 0 && (double)cuts[first - 1].errors <= most)
        first--;
    while (last + 1 < count && (double)cuts[last + 1].errors <= most)
        last++;
    found.low = cuts[first].at;
    found.high = cuts[last].at;
    return found;
}

enum status transition_find(const struct rows *rows, const double *control, const struct cut *cuts,
                            size_t count, struct transition *found) {
    *found = read_curve(cuts, count, rows->count);
    if (found->verdict == VERDICT_NONE)
        return STATUS_OK;
    const enum status status =
        abruptness_measure(rows, control, found->estimate, &found->abruptness);
    if (found->abruptness > TRANSITION_LEAST_ABRUPTNESS)
        found->verdict = VERDICT_TRANSITION;
    return status;
}
