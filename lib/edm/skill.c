#include "edm/skill.h"

#include <math.h>

double skill_correlation(double count, double sum_x, double sum_y, double squares_x,
                         double squares_y, double products) {
    const double spread_x = squares_x - sum_x * sum_x / count;
    const double spread_y = squares_y - sum_y * sum_y / count;
    if (!(spread_x > 1e-12 * squares_x && spread_y > 1e-12 * squares_y))
        return NAN;
    const double rho = (products - sum_x * sum_y / count) / (sqrt(spread_x) * sqrt(spread_y));
    return fmax(-1, fmin(1, rho));
}

struct skill skill_of(const double *observed, const double *predicted, size_t count) {
    struct skill skill = {0};
    double origin = NAN;
    double sum_x = 0, sum_y = 0, squares_x = 0, squares_y = 0, products = 0;
    double absolute = 0, squared = 0;
    for (size_t i = 0; i < count; i++) {
        const double error = predicted[i] - observed[i];
        if (isnan(error))
            continue;
        origin = skill.count++ ? origin : observed[i];
        const double x = observed[i] - origin;
        const double y = predicted[i] - origin;
        sum_x += x;
        sum_y += y;
        squares_x += x * x;
        squares_y += y * y;
        products += x * y;
        absolute += fabs(error);
        squared += error * error;
    }
    const double pairs = (double)skill.count;
    const double spread = squares_x - sum_x * sum_x / pairs;
    skill.rho = skill_correlation(pairs, sum_x, sum_y, squares_x, squares_y, products);
    skill.mae = absolute / pairs;
    skill.rmse = sqrt(squared / pairs);
    skill.nrmse = spread > 0 ? sqrt(squared / spread) : NAN;
    return skill;
}
