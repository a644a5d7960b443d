/* Quantiles from all of a group's own past errors. */
#include "forecast/interval.h"
#include "num/sort.h"
#include "quantile_task.h"

#include <stdlib.h>

/* The sizes of one group's errors at one horizon. The first `sorted` of them rise. */
struct errors {
    double *sizes;
    size_t count, sorted;
    size_t next, end; /* forecasts of the backtest */
};

/* Takes in the errors that were known by `now`, until there are `enough`. */
static void learn(const struct forecast_parts *backtest, struct errors *errors, size_t ahead,
                  double now, size_t enough) {
    for (; errors->next < errors->end && errors->count < enough; errors->next++) {
        if (ahead >= parts_count(backtest, errors->next))
            continue;
        const struct part part = parts_at(backtest, errors->next, ahead);
        if (part.time > now)
            return;
        errors->sizes[errors->count] =
            fabs(parts_truth(backtest, errors->next, &part) - part.value);
        errors->count += isnan(errors->sizes[errors->count]) ? 0 : 1;
    }
}

static void put_part(struct output *output, const struct quantile_task *task, size_t index,
                     size_t ahead, struct errors *errors, double *values) {
    const struct sweep *levels = &task->request->levels;
    const struct part part = parts_at(task->forecasts, index, ahead);
    cli_check(sort_in_newcomers(errors->sizes, errors->sorted, errors->count));
    errors->sorted = errors->count;
    for (size_t i = 0; i < levels->count; i++)
        values[i] =
            interval_symmetric_count(part.value, errors->sizes, errors->count, levels->values[i]);
    put_quantile_part(output, task, index, ahead, &part, values);
}

/* Goes through one group's forecasts. Without an output it only finds those that are ready. */
static void walk(const struct quantile_task *task, size_t group, struct output *output) {
    const struct forecast_table *table = task->forecasts->table;
    const uint32_t teacher = task->teacher[group];
    const size_t first = teacher == NO_LABEL ? 0 : task->backtest->table->starts[teacher];
    const size_t end = teacher == NO_LABEL ? 0 : task->backtest->table->starts[teacher + 1];
    const size_t room = output ? end - first : FEWEST_ERRORS;
    struct errors *errors = cli_allocate(task->horizons, sizeof *errors);
    double *sizes = cli_allocate(task->horizons, room * sizeof *sizes);
    double *values = cli_allocate(task->request->levels.count, sizeof *values);
    for (size_t ahead = 0; ahead < task->horizons; ahead++)
        errors[ahead] = (struct errors){sizes + ahead * room, .next = first, .end = end};
    for (size_t index = table->starts[group]; index < table->starts[group + 1]; index++)
        for (size_t ahead = 0; ahead < parts_count(task->forecasts, index) && task->ready[index];
             ahead++) {
            learn(task->backtest, &errors[ahead], ahead, table->items[index].origin, room);
            if (output)
                put_part(output, task, index, ahead, &errors[ahead], values);
            else if (errors[ahead].count < FEWEST_ERRORS)
                task->ready[index] = false;
        }
    free(values);
    free(sizes);
    free(errors);
}

void quantile_own_check(const struct quantile_task *task) {
    for (size_t group = 0; group < task->forecasts->table->groups.count; group++)
        walk(task, group, NULL);
}

void quantile_own_put(void *context, size_t group, struct output *output) {
    walk(context, group, output);
}
