#include "forecast/ranking.h"

#include "num/simd.h"

VECTORIZED static double common_ratio(const double *own, const double *other, size_t tasks) {
    double above = 0;
    double below = 0;
#pragma omp simd reduction(+ : above, below)
    for (size_t task = 0; task < tasks; task++) {
        const double left = own[task];
        const double right = other[task];
        above += isnan(left + right) ? 0 : left;
        below += isnan(left + right) ? 0 : right;
    }
    return above + below > 0 ? fmin(fmax(above / below, 1e-6), 1e6) : NAN;
}

void ranking_skills(const double *scores, size_t models, size_t tasks, double *skills,
                    double *pairs) {
    for (size_t model = 0; model < models; model++) {
        skills[model] = 0;
        pairs[model] = 1;
        for (size_t other = 0; other < model; other++) {
            const double ratio =
                common_ratio(scores + model * tasks, scores + other * tasks, tasks);
            if (isnan(ratio))
                continue;
            skills[model] += log(ratio);
            skills[other] -= log(ratio);
            pairs[model]++;
            pairs[other]++;
        }
    }
    for (size_t model = 0; model < models; model++)
        skills[model] = exp(skills[model] / pairs[model]);
}
