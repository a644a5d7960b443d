#include "case_series.h"

#include "cli/list.h"
#include "cli/options.h"

#include <stdlib.h>

/* In published files at most 6% of the changes of totals are falls, and at least 38% of those of
 * new cases. */
static const double most_falls = 0.2;

static bool is_cumulative(const struct case_file *file) {
    struct changes changes = {0};
    for (size_t i = 0; i < file->count; i++)
        clean_count_changes(&file->parts[i].counts, &changes);
    const size_t moves = changes.falls + changes.rises;
    const bool falls_often = (double)changes.falls > most_falls * (double)moves;
    const enum count_kind kind = file->layout.columns.kind;
    if (kind == COUNTS_UNKNOWN && !falls_often && file->count > 0)
        cli_fail("%s: the counts fall in only %zu of %zu changes, so they may be running totals; "
                 "give --cumulative if they are, or --incident if they are new cases",
                 file->path, changes.falls, moves);
    if (kind == COUNTS_CUMULATIVE && falls_often && changes.falls > 5 && !cli_given("cumulative"))
        cli_fail("%s: files from %s hold running totals, but these counts fall in %zu of %zu "
                 "changes; give --cumulative or --incident",
                 file->path, file->layout.publisher, changes.falls, moves);
    return kind == COUNTS_CUMULATIVE;
}

/* The length of the region's name at the start of `list`, or 0. Names may hold commas. */
static size_t match_at(const char *list, const char *region, bool any_case) {
    const size_t length = strlen(region);
    const int order = any_case ? strncasecmp(list, region, length) : strncmp(list, region, length);
    return order == 0 && strchr(",", list[length + strspn(list + length, " ")]) ? length : 0;
}

static void keep_only(struct case_file *file, const char *list) {
    bool *wanted = cli_allocate(file->count, sizeof *wanted);
    while (*(list += strspn(list, ", "))) {
        size_t longest = 0;
        bool exact = false;
        for (size_t i = 0; i < file->count; i++) {
            const size_t length = match_at(list, file->parts[i].region, true);
            longest = length > longest ? length : longest;
        }
        if (longest == 0)
            cli_fail("%s: --only: there is no region '%.*s'; the first is '%s'", file->path,
                     (int)strcspn(list, ","), list, file->count ? file->parts[0].region : "");
        for (size_t i = 0; i < file->count; i++)
            exact |= match_at(list, file->parts[i].region, false) == longest;
        for (size_t i = 0; i < file->count; i++)
            wanted[i] |= match_at(list, file->parts[i].region, !exact) == longest;
        list += longest;
    }
    size_t kept = 0;
    for (size_t i = 0; i < file->count; i++)
        if (wanted[i])
            file->parts[kept++] = file->parts[i];
    file->count = kept;
    free(wanted);
}

static struct series sum_of(const struct case_part *parts, size_t count, bool one_region) {
    struct series *items = cli_allocate(count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = parts[i].counts;
    struct series sum;
    cli_check(clean_sum(items, count, one_region, &sum));
    free(items);
    return sum;
}

static void join_parts(struct case_file *file) {
    size_t regions = 0;
    for (size_t first = 0, end = 0; first < file->count; first = end) {
        struct case_part part = file->parts[first];
        while (end < file->count && strcmp(file->parts[end].region, part.region) == 0)
            end++;
        if (end - first > 1)
            part.counts = sum_of(file->parts + first, end - first, true);
        file->parts[regions++] = part;
    }
    if (regions < file->count)
        cli_note("summed %zu rows into %zu region%s", file->count, regions, plural(regions));
    file->count = regions;
}

static void add_total(struct case_file *file, const struct case_rules *rules) {
    struct case_part *summed = cli_allocate(file->count, sizeof *summed);
    size_t count = 0;
    size_t place = 0;
    for (size_t i = 0; i < file->count; i++) {
        const char *region = file->parts[i].region;
        const int order = strcmp(region, rules->total);
        place += order < 0;
        if (order == 0)
            cli_fail("%s: --total: there is a region '%s' already", file->path, region);
        if (!file->layout.publisher && !rules->only && list_has("US,USA,United States", region))
            cli_fail("%s: --total: '%s' may be one country or the sum of the other regions; list "
                     "those to add with --only",
                     file->path, region);
        if (file->count > 1 && list_has(file->layout.totals, region))
            cli_note("left '%s' out of '%s': it is a total itself", region, rules->total);
        else
            summed[count++] = file->parts[i];
    }
    const struct case_part total = {rules->total, false, sum_of(summed, count, false)};
    free(summed);
    if (total.counts.length == 0)
        cli_note("'%s' has no rows: no date is covered by all the regions", rules->total);
    file->parts = cli_resize(file->parts, file->count + 1, sizeof *file->parts);
    memmove(file->parts + place + 1, file->parts + place, (file->count - place) * sizeof total);
    file->parts[place] = total;
    file->count++;
}

void case_series_clean(struct case_file *file, const struct case_rules *rules) {
    const bool cumulative = is_cumulative(file);
    if (rules->only)
        keep_only(file, rules->only);
    size_t carried = 0;
    size_t under_way = 0;
    for (size_t i = 0; i < file->count && cumulative; i++) {
        struct series *totals = &file->parts[i].counts;
        const bool unknown = file->parts[i].starts_blank && clean_starts_under_way(totals);
        under_way += unknown;
        cli_check(clean_difference(totals, unknown ? totals->start : file->first_date, &carried));
    }
    if (under_way > 0)
        cli_note("began %zu series after the first total, which follows blank cells and is too "
                 "large for one date",
                 under_way);
    join_parts(file);

    size_t zeros = 0;
    size_t negatives = 0;
    size_t empty = 0;
    for (size_t i = 0; i < file->count; i++) {
        struct series *cases = &file->parts[i].counts;
        zeros += cases->step == 1 ? clean_fill_zeros(cases) : 0;
        negatives += clean_negatives(cases, rules->negative);
        empty += cases->length == 0;
    }
    if (carried > 0)
        cli_note("carried the total forward over %zu missing date%s", carried, plural(carried));
    if (zeros > 0)
        cli_note("counted %zu missing day%s as 0", zeros, plural(zeros));
    if (negatives > 0 && rules->negative != NEGATIVE_KEEP)
        cli_note("set %zu negative count%s to 0%s", negatives, plural(negatives),
                 rules->negative == NEGATIVE_SPREAD ? ", taking the excess from earlier dates"
                                                    : "; see --negative");
    if (empty > 0)
        cli_note("left out %zu region%s with no new counts to give", empty, plural(empty));
    if (rules->total)
        add_total(file, rules);
}
