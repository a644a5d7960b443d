#include "schema/vintage.h"

#include <stdlib.h>

void vintage_keep_latest(struct vintage_rows *all, struct groups *groups) {
    const double *times = all->time->numbers;
    const double *as_of = all->as_of->numbers;
    all->starts = groups->starts;
    all->rows = groups->rows;
    groups->starts = cli_allocate(groups->count + 1, sizeof *groups->starts);
    groups->rows = cli_allocate(all->table->rows, sizeof *groups->rows);
    for (size_t group = 0, kept = 0; group < groups->count; group++) {
        const size_t count = all->starts[group + 1] - all->starts[group];
        uint32_t *rows = groups->rows + kept;
        rows_sort(all->rows + all->starts[group], count, as_of);
        memcpy(rows, all->rows + all->starts[group], count * sizeof *rows);
        rows_sort(rows, count, times);
        for (size_t i = 0, before = 0; i < count; i++) {
            const uint32_t row = rows[i];
            const bool is_new = i == 0 || times[row] != times[before];
            if (!is_new && as_of[row] == as_of[before])
                table_fail(all->table, row, all->time,
                           "this time%s is also on line %zu, with the same as_of; name the columns "
                           "that tell such rows apart with --by",
                           groups_describe(groups, group), table_line(all->table, before));
            before = row;
            kept += is_new;
            if (is_new || as_of[row] <= all->until)
                groups->rows[kept - 1] = row;
            for (size_t k = 0; k < all->variables.count && as_of[row] > all->until; k++)
                all->variables.columns[k]->numbers[row] = NAN;
        }
        groups->starts[group + 1] = kept;
    }
}

/* One group, as its rows are applied in order of as_of. */
struct state {
    struct series whole; /* spans the times of all vintages */
    const uint32_t *next, *end;
};

static struct state state_create(const struct vintage_rows *all, size_t group,
                                 struct series whole) {
    struct state state = {.next = all->rows + all->starts[group],
                          .end = all->rows + all->starts[group + 1]};
    double last = -INFINITY;
    whole.start = INFINITY;
    for (const uint32_t *row = state.next; row < state.end; row++) {
        whole.start = fmin(whole.start, all->time->numbers[*row]);
        last = fmax(last, all->time->numbers[*row]);
    }
    ptrdiff_t place = 0;
    series_row_at(&whole, last, &place);
    whole.length = (size_t)place + 1;
    whole.values = cli_resize(NULL, whole.length, whole.width * sizeof *whole.values);
    for (size_t i = 0; i < whole.length * whole.width; i++)
        whole.values[i] = NAN;
    state.whole = whole;
    return state;
}

/* A new, trimmed copy of the series with the rows up to `as_of`. */
static struct series state_advance(const struct vintage_rows *all, struct state *state,
                                   double as_of) {
    struct series series = state->whole;
    for (; state->next < state->end && all->as_of->numbers[*state->next] <= as_of; state->next++) {
        ptrdiff_t place = 0;
        series_row_at(&series, all->time->numbers[*state->next], &place);
        for (size_t k = 0; k < series.width; k++)
            series.values[(size_t)place * series.width + k] =
                all->variables.columns[k]->numbers[*state->next];
    }
    while (series.length > 0 && !series_is_observed(&series, series.length - 1))
        series.length--;
    const size_t size = series.length * series.width * sizeof *series.values;
    series.values = memcpy(cli_resize(NULL, size + 1, 1), series.values, size);
    series_trim(&series);
    return series;
}

static double next_as_of(const struct vintage_rows *all, const struct state *states, size_t count) {
    double next = INFINITY;
    for (const struct state *state = states; state < states + count; state++)
        if (state->next < state->end)
            next = fmin(next, all->as_of->numbers[*state->next]);
    return next <= all->until ? next : INFINITY;
}

struct vintages vintages_split(const struct vintage_rows *all, const struct series *latest,
                               size_t group_count) {
    struct state *states = cli_allocate(group_count, sizeof *states);
    for (size_t group = 0; group < group_count; group++)
        states[group] = state_create(all, group, latest[group]);
    struct vintages vintages = {.ignored = NAN};
    size_t capacity = 0;
    for (double as_of; !isinf(as_of = next_as_of(all, states, group_count));) {
        vintages.items = cli_reserve(vintages.items, &capacity, (vintages.count + 1) * group_count,
                                     sizeof *vintages.items);
        struct series *items = vintages.items + vintages.count * group_count;
        double last = -INFINITY;
        for (size_t group = 0; group < group_count; group++) {
            items[group] = state_advance(all, &states[group], as_of);
            if (items[group].length > 0)
                last = fmax(last, series_time(&items[group], items[group].length - 1));
        }
        const bool counts = last > (vintages.count ? vintages.last[vintages.count - 1] : -INFINITY);
        vintages.ignored = counts ? NAN : as_of;
        if (!counts)
            continue;
        vintages.as_of = cli_resize(vintages.as_of, vintages.count + 1, sizeof as_of);
        vintages.last = cli_resize(vintages.last, vintages.count + 1, sizeof last);
        vintages.as_of[vintages.count] = as_of;
        vintages.last[vintages.count++] = last;
    }
    for (size_t group = 0; group < group_count; group++)
        free(states[group].whole.values);
    free(states);
    return vintages;
}

void vintages_first_reports(const struct vintages *vintages, struct series *latest,
                            size_t group_count) {
    for (size_t group = 0; group < group_count; group++) {
        const struct series *series = &latest[group];
        for (size_t row = 0, vintage = 0; row < series->length; row++) {
            const double time = series_time(series, row);
            while (vintage < vintages->count && vintages->last[vintage] < time)
                vintage++;
            const struct series *first = &vintages->items[vintage * group_count + group];
            ptrdiff_t place = 0;
            const bool known = vintage < vintages->count && series_row_at(first, time, &place) &&
                               (size_t)place < first->length;
            for (size_t k = 0; k < series->width; k++)
                series->values[row * series->width + k] =
                    known ? first->values[(size_t)place * series->width + k] : NAN;
        }
    }
}
