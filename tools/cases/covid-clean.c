#include "case_file.h"
#include "cases/clean.h"
#include "schema/series_table.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Turn a published file of case counts into a series of new cases.\n\n"
               "Running totals are differenced: the file's first date gives no row, a region that "
               "enters later had 0, and a missing total is carried forward. New cases run from a "
               "region's first reported value to its last: a missing day is 0, and a missing week "
               "is NA.",
    .input = "daily or weekly counts as the New York Times, Johns Hopkins, Our World in Data, the "
             "ECDC, the WHO, the US CDC, COVIDcast or a forecast hub publish them; or any table "
             "with a date, a count and perhaps a region; or one with a column per date, whose "
             "rows are summed by region.",
    .output = "region date cases, sorted by region and date.",
    .example = "gen-cases --cumulative > totals.tsv\n"
               "covid-clean --cumulative --total Country totals.tsv",
    .source = "Alexander (2021), PhD thesis, University of Maryland, chapter 4.",
};

struct case_rules {
    enum negative_rule negative;
    const char *only;  /* comma-separated regions, or NULL for all */
    const char *total; /* the name of a region to add as their sum, or NULL */
};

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

/* Afterwards the file has one part per region, sorted, and its counts are new cases. */
static void clean_file(struct case_file *file, const struct case_rules *rules) {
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

static void write_region(void *context, size_t index, struct output *output) {
    const struct case_part *part = &((const struct case_file *)context)->parts[index];
    struct output cell = {0};
    put_text(&cell, part->region);
    char *keys = output_take_cells(&cell);
    put_series(output, keys, &part->counts, true);
    free(keys);
}

int main(int argc, char **argv) {
    static const char *const negative_rules[] = {"zero", "spread", "keep", NULL};
    struct case_columns columns = {0};
    struct case_rules rules = {.negative = NEGATIVE_ZERO};
    bool cumulative = false;
    bool incident = false;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_TEXT("date", &columns.date, "COL", "Column of dates"),
        OPTION_TEXT("region", &columns.region, "COLS", "Column or columns that name the region"),
        OPTION_TEXT("value", &columns.value, "COL", "Column of counts"),
        OPTION_FLAG("wide", &columns.wide, "The file has a column for each region"),
        OPTION_FLAG("cumulative", &cumulative, "The counts are running totals"),
        OPTION_FLAG("incident", &incident, "The counts are new cases"),
        OPTION_CHOICE("negative", &rules.negative, negative_rules,
                      "What becomes of a negative count; spread takes it from the earlier dates"),
        OPTION_TEXT("only", &rules.only, "REGIONS", "Keep these regions, separated by commas"),
        OPTION_TEXT("total", &rules.total, "NAME",
                    "Add the sum of the regions over the dates that all cover, without published "
                    "totals such as World"),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("cumulative", "incident");
    cli_exclude("wide", "region,value");
    columns.kind = cumulative ? COUNTS_CUMULATIVE : incident ? COUNTS_NEW : COUNTS_UNKNOWN;

    struct case_file file = case_file_read(path, &columns);
    clean_file(&file, &rules);
    put_header("region,date,cases");
    jobs_run_shard(shard, file.count, write_region, &file);
    return output_finish();
}
