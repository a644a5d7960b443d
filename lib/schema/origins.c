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

struct origins origins_choose(const struct series_table *series, const char *when,
                              size_t rows_needed) {
    const struct origin_span span = origin_span_parse(when, series->clock.is_date);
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
        if (origins.count == before && empty++ == 0)
            first_empty = group;
    }
    if (empty > 0)
        cli_note("no forecast for %zu series, first that%s: too short, or no data at these "
                 "origins; each needs %zu rows up to it",
                 empty,
                 series->groups.key_count ? groups_describe(&series->groups, first_empty)
                                          : " of the whole table",
                 rows_needed);
    else if (early > 0 && isfinite(span.from))
        cli_note(
            "left out %zu origin%s where the series is too short; each needs %zu rows up to it",
            early, plural(early), rows_needed);
    return origins;
}
