#include "moments.h"

enum { MOST_WHOLE_STEPS = 2000, USUAL_STEPS = 201 };

struct control moments_choose(const struct moment_request *request, bool is_date,
                              const struct timeline *timeline) {
    const double first = timeline->count ? timeline->times[0] : NAN;
    const double last = timeline->count ? timeline->times[timeline->count - 1] : NAN;
    const double from = isnan(request->from) ? fmin(first, request->to) : request->from;
    double to = isnan(request->to) ? fmax(last, from) : request->to;
    bool whole = from == floor(from);
    for (size_t i = 0; i < timeline->count; i++)
        whole = whole && timeline->times[i] == floor(timeline->times[i]);
    double every = request->every;
    if (isnan(every) && request->steps == UNSET && whole)
        every = fmax(1, ceil((to - from) / MOST_WHOLE_STEPS));
    double steps = request->steps == UNSET ? USUAL_STEPS : (double)request->steps;
    if (!isnan(every)) {
        steps = (isnan(request->to) ? ceil((to - from) / every - 1e-9)
                                    : floor((to - from) / every + 1e-9)) +
                1;
        to = from + (steps - 1) * every;
    }
    if (steps > MOST_MOMENTS)
        cli_fail("--every: %.3g steps are above the limit of %d", steps, MOST_MOMENTS);
    struct control moments = control_between(from, to, isnan(from) ? 0 : (size_t)steps);
    moments.is_date = is_date;
    for (size_t step = 0;
         step < moments.steps && whole && (moments.is_date || every == floor(every)); step++)
        moments.values[step] = round(moments.values[step]);
    return moments;
}
