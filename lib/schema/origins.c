#include "schema/origins.h"

#include "table/date.h"

#include <stdlib.h>
#include <strings.h>

static double parse_time(const char *text, bool is_date, double if_empty) {
    return *text ? time_option("origins", text, is_date) : if_empty;
}

struct origin_span origin_span_parse(const char *when, bool is_date) {
    struct origin_span span = {-INFINITY, INFINITY, 1, strcasecmp(when, "last") == 0};
    if (strcasecmp(when, "all") == 0 || span.last)
        return span;
    /* The colons of a time of day do not separate. */
    char *text = cli_format("%s", when);
    for (char *clock = text; is_date && (clock = strpbrk(clock, "T ")); clock++)
        for (size_t at = 3; at <= 6 && strspn(clock + 1, "0123456789:;") >= at + 2 &&
                            clock[at] == ':' && strspn(clock + at + 1, "0123456789") == 2;
             at += 3)
            clock[at] = ';';
    struct list parts = list_split(text, ':');
    for (size_t i = 0; i < parts.count; i++)
        for (char *mark; (mark = strchr(parts.items[i], ';'));)
            *mark = ':';
    free(text);
    span.from = parse_time(parts.items[0], is_date, -INFINITY);
    span.to = parts.count > 1 ? parse_time(parts.items[1], is_date, INFINITY) : span.from;
    const double every = parts.count > 2 ? parse_time(parts.items[2], false, 1) : 1;
    if (parts.count > 3 || every < 1 || every > 1e9 || every != floor(every))
        cli_misuse("--origins: '%s' is not FROM:TO or FROM:TO:N with a whole N", when);
    if (span.from > span.to)
        cli_misuse("--origins: '%s' ends before it starts", when);
    span.every = (size_t)every;
    list_free(&parts);
    return span;
}

/* Every Nth row is counted from FROM, or else from day 0, so that all groups share their origins.
 */
bool origin_span_has(const struct origin_span *span, double time, double step) {
    const double slack = step_is_months(step) ? 0 : 1e-3 * step;
    time += slack;
    if (time < span->from || time - 2 * slack > span->to)
        return false;
    const double steps = steps_between(isinf(span->from) ? 0 : span->from, step, time);
    return span->every == 1 || fmod(floor(steps), (double)span->every) == 0;
}

struct origin_span origin_span_within(const char *when, const struct series_table *series) {
    const bool is_date = series->clock.is_date;
    const struct origin_span span = origin_span_parse(when, is_date);
    double first = INFINITY;
    double last = -INFINITY;
    for (const struct series *item = series->items; item < series->items + series->groups.count;
         item++) {
        if (item->length == 0)
            continue;
        first = fmin(first, item->start);
        last = fmax(last, series_time(item, item->length - 1));
        if (span.from != span.to ||
            (span.from > first - item->step / 10 && span.to < last + item->step / 10))
            return span;
    }
    if (first <= last)
        cli_fail("%s: there is no forecast from %s, since the data run from %s to %s",
                 series->table->path, when, time_text(first, is_date), time_text(last, is_date));
    return span;
}

void origins_note_empty(const struct series_table *series, size_t count, size_t first_group,
                        size_t rows_needed) {
    cli_note("no forecast for %zu series, first that%s: too short, or no data at these origins; "
             "each needs %zu row%s up to it",
             count,
             series->groups.key_count ? groups_describe(&series->groups, first_group)
                                      : " of the whole table",
             rows_needed, plural(rows_needed));
}

void origins_note_ignored(const struct vintages *vintages, bool is_date) {
    if (!isnan(vintages->ignored) && vintages->count > 0)
        cli_note("the vintage of %s adds no later time, so that of %s counts; to forecast from the "
                 "latest alone, clean the file without --vintages",
                 time_text(vintages->ignored, is_date),
                 time_text(vintages->as_of[vintages->count - 1], is_date));
}

static bool is_origin(const struct origin_span *span, const struct series *series, double last) {
    return series->length > 0 && series_time(series, series->length - 1) == last &&
           origin_span_has(span, last, series->step);
}

/* Labels are unique, so each new group's keys are followed by a NUL and its number. */
static void add_group(struct groups *groups, const struct groups *former, size_t group) {
    char *text = cli_format("%s %zu", groups_cells(former, group), groups->count);
    const size_t size = strlen(text);
    text[strlen(groups_cells(former, group))] = '\0';
    labels_add(&groups->cells, text, size);
    free(text);
    groups->rows[groups->count] = *groups_rows(former, group);
    groups->count++;
    groups->starts[groups->count] = groups->count;
}

void origins_unfold(struct series_table *series, const char *when) {
    if (!series->revised)
        return;
    const struct origin_span span = origin_span_within(when, series);
    const size_t count = series->groups.count;
    const struct vintages vintages = vintages_split(series->revised, series->items, count);
    struct groups groups = {series->groups.key_count, series->groups.keys,
                            .starts = cli_allocate(count * vintages.count + 1, sizeof(size_t)),
                            .rows = cli_allocate(count * vintages.count, sizeof(uint32_t))};
    struct series *items = cli_allocate(count * vintages.count, sizeof *items);
    series->unfolded = cli_allocate(count + 1, sizeof *series->unfolded);
    series->as_of = cli_allocate(count * vintages.count, sizeof *series->as_of);
    size_t empty = 0;
    size_t first_empty = 0;
    for (size_t group = 0; group < count; group++) {
        const size_t first = groups.count;
        for (size_t i = 0; i < vintages.count; i++) {
            const struct series *item = &vintages.items[i * count + group];
            if (!is_origin(&span, item, vintages.last[i]))
                continue;
            if (!span.last || groups.count == first)
                add_group(&groups, &series->groups, group);
            items[groups.count - 1] = *item;
            series->as_of[groups.count - 1] = vintages.as_of[i];
        }
        series->unfolded[group + 1] = groups.count;
        if (groups.count == first && empty++ == 0)
            first_empty = group;
    }
    if (empty > 0)
        origins_note_empty(series, empty, first_empty, 1);
    if (span.last)
        origins_note_ignored(&vintages, series->revised->as_of->is_date);
    series->groups = groups;
    series->items = items;
}

uint32_t origins_group_at(const struct series_table *series, uint32_t former, double origin) {
    if (!series->unfolded || former == NO_LABEL)
        return former;
    for (size_t group = series->unfolded[former]; group < series->unfolded[former + 1]; group++)
        if (series_time(&series->items[group], series->items[group].length - 1) == origin)
            return (uint32_t)group;
    return NO_LABEL;
}

struct origins origins_choose(const struct series_table *series, const char *when,
                              size_t rows_needed) {
    const struct origin_span span = origin_span_within(series->unfolded ? "last" : when, series);
    struct origins origins = {0};
    size_t capacity = 0;
    size_t early = 0;
    size_t empty = 0;
    size_t first_empty = 0;
    for (size_t group = 0; group < series->groups.count; group++) {
        const struct series *item = &series->items[group];
        const size_t before = origins.count;
        for (size_t row = span.last && item->length ? item->length - 1 : 0; row < item->length;
             row++) {
            if (!origin_span_has(&span, series_time(item, row), item->step) ||
                !series_is_observed(item, row))
                continue;
            if (row + 1 < rows_needed) {
                early++;
                continue;
            }
            origins.items =
                cli_reserve(origins.items, &capacity, origins.count + 1, sizeof *origins.items);
            origins.items[origins.count++] = (struct origin){(uint32_t)group, (uint32_t)row};
        }
        if (origins.count == before && !series->unfolded && empty++ == 0)
            first_empty = group;
    }
    if (empty > 0)
        origins_note_empty(series, empty, first_empty, rows_needed);
    else if (early > 0 && (isfinite(span.from) || series->unfolded))
        cli_note(
            "left out %zu origin%s where the series is too short; each needs %zu rows up to it",
            early, plural(early), rows_needed);
    return origins;
}
