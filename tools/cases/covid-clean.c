#include "case_regions.h"
#include "schema/series_table.h"
#include "table/date.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Turn a published file of case counts into a series of new cases.\n\n"
               "What is missing or suppressed stays NA. Strata such as ages are summed, without "
               "their own total. Running totals are differenced, and survive a bad value and a "
               "reset; no repair gives a date a number that depends on later dates. Notes say what "
               "was changed.",
    .input = "daily, weekly or monthly counts of any disease: a table with a date, a count and "
             "perhaps a region; one with a column per date or per region; or a list of cases. It "
             "knows the layouts of the New York Times, Johns Hopkins, Our World in Data, the ECDC, "
             "the WHO, the US CDC with ILINet and the NHSN, COVIDcast and the forecast hubs.",
    .output = "region date cases, sorted by region and date. A week is dated by its last day.",
    .example = "gen-cases --cumulative > totals.tsv\n"
               "covid-clean --cumulative --total Country totals.tsv",
    .source = "Alexander (2021), PhD thesis, University of Maryland, chapter 4.",
};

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
            const size_t length = match_at(list, file->sources[i].region, true);
            longest = length > longest ? length : longest;
        }
        if (longest == 0)
            cli_fail("%s: --only: there is no region '%.*s'; the first is '%s'", file->path,
                     (int)strcspn(list, ","), list, file->count ? file->sources[0].region : "");
        for (size_t i = 0; i < file->count; i++)
            exact |= match_at(list, file->sources[i].region, false) == longest;
        for (size_t i = 0; i < file->count; i++)
            wanted[i] |= match_at(list, file->sources[i].region, !exact) == longest;
        list += longest;
    }
    size_t kept = 0;
    for (size_t i = 0; i < file->count; i++)
        if (wanted[i])
            file->sources[kept++] = file->sources[i];
    file->count = kept;
    free(wanted);
}

static void write_region(void *context, size_t index, struct output *output) {
    const struct case_region *region = &((const struct case_regions *)context)->items[index];
    struct output cell = {0};
    put_text(&cell, region->name);
    char *keys = output_take_cells(&cell);
    put_series(output, keys, &region->cases, true);
    free(keys);
}

static void explain_region(void *context, size_t index, struct output *output) {
    static const char *const names[REPAIRS] = {"none", "carried", "bad-total", "reset", "negative"};
    const struct case_region *region = &((const struct case_regions *)context)->items[index];
    for (size_t row = 0, next = 0; row < region->cases.length; row++) {
        const double cases = region->cases.values[row];
        const bool changed = next < region->change_count && region->changes[next].row == row;
        const struct case_change change =
            changed ? region->changes[next++] : (struct case_change){row, REPAIR_NONE, cases};
        put_text(output, region->name);
        put_time(output, series_time(&region->cases, row), true);
        put_real(output, cases);
        put_text(output, !changed && isnan(cases) ? "missing" : names[change.repair]);
        put_real(output, change.reported);
        end_row(output);
    }
}

static double count_on(const struct series *cases, double date) {
    ptrdiff_t row;
    const bool inside =
        cases->length > 0 && series_row_at(cases, date, &row) && (size_t)row < cases->length;
    return inside ? cases->values[row] : NAN;
}

/* Writes the dates of either series on which the counts differ. */
static void put_revisions(double as_of, const char *region, const struct series *before,
                          const struct series *now) {
    struct output *output = output_standard();
    const struct series *grid =
        before->length > 0 && (now->length == 0 || before->start < now->start) ? before : now;
    const double last = fmax(before->length ? series_time(before, before->length - 1) : -INFINITY,
                             now->length ? series_time(now, now->length - 1) : -INFINITY);
    for (size_t row = 0; series_time(grid, row) <= last; row++) {
        const double date = series_time(grid, row);
        const double count = count_on(now, date);
        const double earlier = count_on(before, date);
        if (count == earlier || (isnan(count) && isnan(earlier)))
            continue;
        put_time(output, as_of, true);
        put_text(output, region);
        put_time(output, date, true);
        put_real(output, count);
        end_row(output);
    }
}

/* A later vintage has all the regions of an earlier one. */
static void put_vintages(const struct case_file *file, struct case_rules *rules, double until) {
    put_header("as_of,region,date,cases");
    cli_quiet = true; /* the notes on the last vintage have been given */
    struct case_regions before = {0};
    for (size_t v = 0; v < file->vintage_count && file->vintages[v] <= until; v++) {
        const struct case_regions now = case_regions_clean(file, rules, file->vintages[v]);
        for (size_t i = 0, old = 0; i < now.count; i++) {
            const bool known =
                old < before.count && strcmp(before.items[old].name, now.items[i].name) == 0;
            put_revisions(file->vintages[v], now.items[i].name,
                          known ? &before.items[old++].cases : &(struct series){0},
                          &now.items[i].cases);
        }
        case_regions_free(&before);
        before = now;
    }
}

int main(int argc, char **argv) {
    static const char *const negative_rules[] = {"zero", "spread", "keep", NULL};
    static const char *const absent_rules[] = {"zero", "missing", NULL};
    static const char *const periods[] = {"day", "week", "month", NULL};
    struct case_columns columns = {.per = PER_UNSET};
    struct case_rules rules = {.absent = ABSENT_UNSET, .blank = ABSENT_MISSING, .suppressed = NAN};
    bool cumulative = false;
    bool incident = false;
    bool vintages = false;
    bool explain = false;
    const char *only = NULL;
    const char *as_of = NULL;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_TEXT("date", &columns.date, "COL",
                    "Column of dates, weeks or months, or several such as year,week"),
        OPTION_TEXT("time", &columns.date, "COL", "The same as --date"),
        OPTION_TEXT("region", &columns.region, "COLS", "Column or columns that name the region"),
        OPTION_TEXT("value", &columns.value, "COL", "Column of counts or rates"),
        OPTION_TEXT("where", &columns.where, "COL=VALUE",
                    "Use only such rows; more conditions follow after commas, and those on one "
                    "column are alternatives",
                    .adds_up = true),
        OPTION_TEXT("strata", &columns.strata, "COLS",
                    "Columns to sum over (default: ages, sexes, places and the like, and any "
                    "column that has a total)"),
        OPTION_FLAG("wide", &columns.wide, "The file has a column for each region"),
        OPTION_FLAG("line-list", &columns.line_list, "Each row is a case, or with --value so many"),
        OPTION_CHOICE("per", &columns.per, periods,
                      "Count a line list by this period; weeks end on Sunday, or with --weeks mmwr "
                      "on Saturday"),
        OPTION_FLAG("week-start", &columns.week_start,
                    "The file dates each week by its first day (default: if the column is named "
                    "so, as week_start is)"),
        OPTION_FLAG("cumulative", &cumulative, "The counts are running totals"),
        OPTION_FLAG("incident", &incident, "The counts are new cases"),
        OPTION_CHOICE(
            "absent", &rules.absent, absent_rules,
            "What a date without a row of new cases is (default: zero in a line list and where "
            "the file plainly leaves out its zeros)"),
        OPTION_CHOICE("blank", &rules.blank, absent_rules, "What a blank or NA among new cases is"),
        OPTION_REAL(
            "suppressed", &rules.suppressed, 0, 1e9,
            "The value of a mark such as <5 or *, or of a code such as -999 (default: missing)"),
        OPTION_CHOICE(
            "negative", &rules.negative, negative_rules,
            "What becomes of a negative count; spread takes it from the earlier dates, and "
            "keep also leaves totals unrepaired"),
        OPTION_TEXT("only", &only, "REGIONS", "Keep these regions, separated by commas"),
        OPTION_TEXT("total", &rules.total, "NAME",
                    "Add the sum of the regions over the dates that all cover, without published "
                    "totals such as World"),
        OPTION_TEXT("as-of", &as_of, "DATE",
                    "Take the vintage of this date, by the column as_of (default: the latest)"),
        OPTION_FLAG("vintages", &vintages,
                    "Write each vintage's new and changed rows, after a column as_of"),
        OPTION_FLAG(
            "explain", &explain,
            "Add the columns change and reported: what was done to a count, and what it was"),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    cli_exclude("cumulative", "incident,line-list,blank");
    cli_exclude("date", "time");
    cli_exclude("wide", "region,value,line-list");
    cli_exclude("line-list", "strata");
    cli_exclude("vintages", "explain,shard");
    if (columns.per != PER_UNSET && !columns.line_list)
        cli_misuse("--per is for a --line-list");
    columns.kind = cumulative ? COUNTS_CUMULATIVE : incident ? COUNTS_NEW : COUNTS_UNKNOWN;
    const double until = as_of ? (double)date_option("as-of", as_of) : INFINITY;
    if (columns.line_list && rules.absent == ABSENT_UNSET)
        rules.absent = ABSENT_ZERO;

    struct case_file file = case_file_read(path, &columns, cli_given("absent"));
    if ((vintages || as_of) && !file.layout.as_of)
        cli_fail("%s: --%s needs a column as_of, with the date on which each row was published",
                 file.path, vintages ? "vintages" : "as-of");
    if (file.vintage_count > 0 && until < *file.vintages)
        cli_fail("%s: --as-of: the first vintage is of %s", file.path,
                 time_text(*file.vintages, true));
    if (file.vintage_count > 1 && !vintages && !as_of)
        cli_note("took the latest of %zu vintages, of %s; see --as-of and --vintages",
                 file.vintage_count, time_text(file.vintages[file.vintage_count - 1], true));
    if (only)
        keep_only(&file, only);
    struct case_regions regions = case_regions_clean(&file, &rules, until);
    if (vintages) {
        put_vintages(&file, &rules, until);
    } else {
        put_header(explain ? "region,date,cases,change,reported" : "region,date,cases");
        jobs_run_shard(shard, regions.count, explain ? explain_region : write_region, &regions);
    }
    return output_finish();
}
