#include "learn/transition.h"

#include "learn/drift.h"

#include <math.h>

static const double least_skill = 0.3;
static const double least_depth = 2;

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
    if (found.skill < least_skill)
        return found;
    size_t first = 0;
    size_t last = 0; /* of a run of equally deep cuts */
    found.depth = -INFINITY;
    for (size_t k = 0; k < count; k++) {
        if (transition_skill(&cuts[k], rows) < found.skill / 2)
            continue;
        const double depth = depth_at(cuts, count, k);
        if (depth > found.depth)
            first = k;
        if (depth > found.depth || (depth == found.depth && k == last + 1))
            last = k;
        found.depth = fmax(found.depth, depth);
    }
    found.verdict = found.depth < least_depth ? VERDICT_WEAK : VERDICT_TRANSITION;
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
    bool drifts = false;
    const enum status status = found->verdict == VERDICT_TRANSITION
                                   ? drift_test(rows, control, found->estimate, &drifts)
                                   : STATUS_OK;
    found->verdict = drifts ? VERDICT_WEAK : found->verdict;
    return status;
}
