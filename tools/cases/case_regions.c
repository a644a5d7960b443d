#include "case_regions.h"

#include "case_parts.h"
#include "schema/time_axis.h"

#include <fnmatch.h>
#include <stdlib.h>

/* In published files at most 6% of the changes of totals are falls, and at least 38% of those of
 * new cases. */
static const double MOST_FALLS = 0.2;

/* The file's counts at one vintage. */
struct reported {
    const struct case_file *file;
    size_t count;
    struct case_part *parts;
    double first, last; /* dates */
    bool is_long;       /* worth threads */
};

static struct reported lay_out(const struct case_file *file, double as_of) {
    struct reported all = {file,     0,         cli_allocate(file->count, sizeof *all.parts),
                           INFINITY, -INFINITY, false};
    all.is_long = file->count > 1 && file->count * file->sources->count > 100000;
#pragma omp parallel for schedule(guided) if (all.is_long)
    for (size_t i = 0; i < file->count; i++)
        all.parts[i] = (struct case_part){file->sources[i].region, file->sources[i].strata,
                                          case_file_counts(file, &file->sources[i], as_of)};
    for (size_t i = 0; i < file->count; i++) {
        const struct series *counts = &all.parts[i].counts;
        if (counts->length == 0)
            continue;
        all.first = fmin(all.first, counts->start);
        all.last = fmax(all.last, series_time(counts, counts->length - 1));
        all.parts[all.count++] = all.parts[i];
    }
    return all;
}

/* A new string such as "'Kansas' on 2020-03-01". */
static char *place_text(const char *region, const struct series *series, size_t row) {
    return cli_format("'%s' on %s", region, time_text(series_time(series, row), true));
}

/* Replaces a value in all parts, with a note that these `things` were taken as `result`. */
static void replace_all(const struct reported *all, double from, double to, const char *things,
                        const char *result) {
    size_t count = 0;
    char *place = NULL;
    for (struct case_part *part = all->parts; part < all->parts + all->count; part++) {
        const size_t row = clean_find(&part->counts, from);
        if (row == part->counts.length)
            continue;
        place = place ? place : place_text(part->region, &part->counts, row);
        count += clean_replace(&part->counts, from, to);
    }
    if (count > 0)
        cli_note("took %zu %s%s as %s, first for %s", count, things, plural(count), result, place);
    free(place);
}

static enum count_kind settle_kind(const struct case_file *file, const struct series *items,
                                   size_t count) {
    const enum count_kind kind = file->layout.columns.kind;
    if (kind == COUNTS_NEW || cli_given("cumulative"))
        return kind;
    struct changes changes = {0};
    for (size_t i = 0; i < count; i++)
        clean_count_changes(&items[i], &changes);
    const size_t moves = changes.falls + changes.rises;
    const bool falls_often = (double)changes.falls > MOST_FALLS * (double)moves;
    if (kind == COUNTS_UNKNOWN && !falls_often && count > 0)
        cli_fail("%s: the counts fall in only %zu of %zu changes, so they may be running totals; "
                 "give --cumulative if they are, or --incident if they are new cases",
                 file->path, changes.falls, moves);
    if (kind == COUNTS_CUMULATIVE && falls_often && changes.falls > 5)
        cli_fail("%s: by the header these are running totals, but they fall in %zu of %zu changes; "
                 "give --cumulative or --incident",
                 file->path, changes.falls, moves);
    return kind == COUNTS_CUMULATIVE ? kind : COUNTS_NEW;
}

/* Settles what the counts are, and what codes, blanks and absent rows stand for. */
static void settle_cells(const struct reported *all, struct case_rules *rules) {
    struct series *items = cli_allocate(all->count, sizeof *items);
    bool any = false;
    for (size_t i = 0; i < all->count; i++) {
        items[i] = all->parts[i].counts;
        for (size_t row = 0; row < items[i].length && !any; row++)
            any = !isnan(items[i].values[row]) && items[i].values[row] != COUNT_ABSENT;
    }
    if (!any && all->count > 0 && !rules->kind && rules->blank != ABSENT_ZERO)
        cli_fail("%s: every count is missing (--value names another column)", all->file->path);
    const double code = clean_find_code(items, all->count);
    if (!isnan(code))
        replace_all(all, code, COUNT_SUPPRESSED, "count",
                    cli_format("suppressed, since %.0f is a code", code));
    rules->kind = rules->kind ? rules->kind : settle_kind(all->file, items, all->count);
    if (rules->absent == ABSENT_UNSET && rules->kind == COUNTS_NEW)
        rules->absent = clean_omits_zeros(items, all->count, all->first, all->last)
                            ? ABSENT_ZERO
                            : ABSENT_MISSING;
    free(items);

    replace_all(all, COUNT_SUPPRESSED, COUNT_SUPPRESSED, "suppressed count",
                isnan(rules->suppressed) ? "missing (--suppressed N gives a value)"
                                         : cli_format("%g", rules->suppressed));
    const bool is_new = rules->kind == COUNTS_NEW;
    if (is_new && rules->blank == ABSENT_ZERO)
        replace_all(all, NAN, 0, "blank count", "0");
    else
        replace_all(all, NAN, NAN, "blank count", is_new ? "missing (see --blank)" : "missing");
    if (is_new && rules->absent != ABSENT_ZERO)
        replace_all(all, COUNT_ABSENT, COUNT_ABSENT, "absent row", "missing (see --absent)");
    if (!is_new || rules->absent != ABSENT_ZERO)
        return;
    for (size_t i = 0; i < all->count; i++)
        cli_check(clean_widen(&all->parts[i].counts, all->first, all->last, COUNT_ABSENT));
    replace_all(all, COUNT_ABSENT, 0, "absent row",
                cli_given("absent") || all->file->layout.columns.line_list
                    ? "0"
                    : "0, since the file leaves out its zeros (see --absent)");
}

static void add_change(struct case_region *region, size_t *capacity, struct case_change change) {
    region->changes =
        cli_reserve(region->changes, capacity, region->change_count + 1, sizeof change);
    region->changes[region->change_count++] = change;
}

/* Returns the first total if it was left out as too large for one date, and else 0. */
static double clean_region(struct case_region *region, const struct case_rules *rules,
                           double first_date) {
    struct series *cases = &region->cases;
    clean_replace(cases, COUNT_ABSENT, NAN);
    series_trim(cases);
    const bool cumulative = rules->kind == COUNTS_CUMULATIVE && cases->length > 0;
    const bool late = cumulative && steps_between(first_date, cases->step, cases->start) >= 1;
    const double left_out = late && totals_start_under_way(cases) ? *cases->values : 0;
    if (late && left_out == 0)
        cli_check(clean_widen(cases, first_date, first_date, 0));

    const double first_total = cumulative ? *cases->values : 0;
    uint8_t *repairs = cli_allocate(cases->length, sizeof *repairs);
    double *reported = cli_resize(NULL, cases->length, sizeof *reported);
    if (cumulative)
        totals_difference(cases, repairs);
    memcpy(reported, cases->values, cases->length * sizeof *reported);
    if (cumulative && rules->negative != NEGATIVE_KEEP)
        totals_repair(cases, first_total, repairs);
    size_t capacity = 0;
    for (size_t row = cumulative; row < cases->length; row++) {
        const bool negative = cases->values[row] < 0 && rules->negative != NEGATIVE_KEEP;
        if (repairs[row] || negative)
            add_change(region, &capacity,
                       (struct case_change){row - cumulative,
                                            repairs[row] ? repairs[row] : REPAIR_NEGATIVE,
                                            repairs[row] == REPAIR_CARRIED ? NAN : reported[row]});
    }
    if (cumulative) {
        cases->start = series_time(cases, 1);
        memmove(cases->values, cases->values + 1, --cases->length * sizeof *cases->values);
    }
    clean_negatives(cases, rules->negative);
    free(reported);
    free(repairs);
    return left_out;
}

/* Says how many counts a kind of repair changed, by how much in all, and which most. */
static void note_repairs(const struct case_regions *regions, enum repair repair,
                         const struct case_rules *rules) {
    size_t count = 0;
    double added = 0;
    double most = -1;
    const struct case_region *where = NULL;
    const struct case_change *which = NULL;
    for (const struct case_region *region = regions->items;
         region < regions->items + regions->count; region++)
        for (size_t i = 0; i < region->change_count; i++) {
            const struct case_change *change = &region->changes[i];
            if (change->repair != repair)
                continue;
            const double difference = fmax(region->cases.values[change->row], 0) -
                                      (isnan(change->reported) ? 0 : change->reported);
            count++;
            added += difference;
            if (fabs(difference) > most) {
                most = fabs(difference);
                where = region;
                which = change;
            }
        }
    if (!which)
        return;
    char *place = place_text(where->name, &where->cases, which->row);
    const double now = where->cases.values[which->row];
    if (repair == REPAIR_CARRIED)
        cli_note(
            "carried the total forward over %zu missing date%s, first for %s; the next date has "
            "the cases",
            count, plural(count), place);
    else if (repair == REPAIR_BAD_TOTAL)
        cli_note("repaired %zu count%s at totals that broke away and came back, most for %s: %.15g "
                 "became %s%s",
                 count, plural(count), place, which->reported,
                 isnan(now) ? "NA" : cli_format("%.15g", now),
                 added >= 1 && rules->negative == NEGATIVE_ZERO
                     ? cli_format("; they came back %.15g short in all", added)
                     : "");
    else if (repair == REPAIR_RESET)
        cli_note("found %zu reset%s of the total, the largest for %s: %.15g became %.15g", count,
                 plural(count), place, which->reported, now);
    else
        cli_note("set %zu negative count%s to 0, the largest for %s (%.15g); %s %.15g%s", count,
                 plural(count), place, which->reported,
                 rules->negative == NEGATIVE_SPREAD ? "earlier dates lost" : "the sums grew by",
                 added, rules->negative == NEGATIVE_SPREAD ? "" : " (see --negative)");
    free(place);
}

static void note_empty(const struct case_regions *regions) {
    size_t empty = 0;
    const char *name = NULL;
    for (size_t i = 0; i < regions->count; i++)
        if (regions->items[i].cases.length == 0 && empty++ == 0)
            name = regions->items[i].name;
    if (empty > 0)
        cli_note("left out %zu region%s with no new counts to give, first '%s'", empty,
                 plural(empty), name);
}

static bool is_named_total(const struct case_layout *layout, const char *region) {
    struct list patterns = list_split(layout->totals, ',');
    bool named = false;
    for (size_t i = 0; i < patterns.count; i++)
        named |= fnmatch(patterns.items[i], region, FNM_CASEFOLD) == 0;
    list_free(&patterns);
    return named;
}

static void add_total(const struct case_file *file, struct case_regions *regions,
                      const char *name) {
    /* Some call new cases the incidence, and asking for their sum says that these are such. */
    const char *value = file->layout.columns.value;
    if (value && is_rate_name(value) && !list_has("incidence", value))
        cli_fail("%s: --total: by its name '%s' holds rates, which do not add up; name a column of "
                 "counts with --value",
                 file->path, value);
    struct case_part *parts = cli_allocate(regions->count, sizeof *parts);
    size_t count = 0;
    size_t place = 0;
    for (const struct case_region *region = regions->items;
         region < regions->items + regions->count; region++) {
        const int order = strcmp(region->name, name);
        place += order < 0;
        if (order == 0)
            cli_fail("%s: --total: there is a region '%s' already", file->path, name);
        if (regions->count > 1 && is_named_total(&file->layout, region->name)) {
            cli_note("left '%s' out of '%s': it is a total itself", region->name, name);
        } else if (region->cases.length > 0) {
            parts[count] = (struct case_part){region->name, NULL, region->cases};
            parts[count++].counts.values =
                memcpy(cli_resize(NULL, region->cases.length, sizeof(double)), region->cases.values,
                       region->cases.length * sizeof(double));
        }
    }
    struct series *items = case_parts_align(parts, count);
    const size_t total = strata_find_total(items, count, TOTAL_SURELY);
    const size_t suspect = strata_find_total(items, count, TOTAL_PERHAPS);
    for (size_t i = 0; i < count; i++)
        if (i == total)
            cli_note("left '%s' out of '%s': it is the sum of the others", parts[i].region, name);
        else if (!file->layout.publisher && !cli_given("only") &&
                 (i == suspect || list_has("US,USA,United States", parts[i].region)))
            cli_fail("%s: --total: '%s' may be one region or the sum of the other regions; list "
                     "those to add with --only",
                     file->path, parts[i].region);
    if (total < count)
        items[total] = items[count - 1];
    struct case_region sum = {.name = name};
    if (count > 0)
        cli_check(strata_sum(items, count - (total < count), STRATA_STRICT, &sum.cases));
    series_trim(&sum.cases);
    if (sum.cases.length == 0)
        cli_note("'%s' has no rows: no date is covered by all the regions", name);
    memmove(regions->items + place + 1, regions->items + place,
            (regions->count++ - place) * sizeof sum);
    regions->items[place] = sum;
    for (size_t i = 0; i < count; i++)
        free(parts[i].counts.values);
    free(items);
    free(parts);
}

struct case_regions case_regions_clean(const struct case_file *file, struct case_rules *rules,
                                       double as_of) {
    const struct reported all = lay_out(file, as_of);
    settle_cells(&all, rules);
    const size_t count =
        case_parts_join(file, all.parts, all.count,
                        rules->kind == COUNTS_NEW ? STRATA_NEW : STRATA_TOTALS, rules->suppressed);
    struct case_regions regions = {count, cli_allocate(count + 1, sizeof *regions.items)};
    double *left_out = cli_allocate(count, sizeof *left_out);
#pragma omp parallel for schedule(guided) if (all.is_long)
    for (size_t i = 0; i < count; i++) {
        regions.items[i] =
            (struct case_region){.name = all.parts[i].region, .cases = all.parts[i].counts};
        left_out[i] = clean_region(&regions.items[i], rules, all.first);
    }
    size_t late = 0;
    size_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        late += left_out[i] > 0;
        largest = left_out[i] > left_out[largest] ? i : largest;
    }
    if (late > 0)
        cli_note(
            "began %zu series after a first total that is too large for one date, at most %.15g "
            "for '%s'",
            late, left_out[largest], regions.items[largest].name);
    for (enum repair repair = REPAIR_CARRIED; repair < REPAIRS; repair++)
        note_repairs(&regions, repair, rules);
    note_empty(&regions);
    if (rules->total)
        add_total(file, &regions, rules->total);
    free(left_out);
    free(all.parts);
    return regions;
}

void case_regions_free(struct case_regions *regions) {
    for (size_t i = 0; i < regions->count; i++) {
        free(regions->items[i].cases.values);
        free(regions->items[i].changes);
    }
    free(regions->items);
}
