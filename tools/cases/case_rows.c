#include "case_rows.h"

#include "case_layout.h"
#include "num/calendar.h"
#include "schema/roles.h"
#include "schema/spelling.h"
#include "schema/time_axis.h"

#include <stdlib.h>

#define MEASURE_NAMES                                                                              \
    "type,measure,metric,indicator,variable,signal,target,disease,pathogen,virus,illness,"         \
    "condition,outcome,label,series,parameter,unit,statistic,topic,source,season,network"
#define MEASURE_WORDS                                                                              \
    "case,cases,confirmed,probable,suspected,death,deaths,recovered,active,test,tests,tested,"     \
    "positive,negative,hospitalizations,hospitalisations,hospitalized,admissions,icu,rate,"        \
    "percent,count,cumulative,new,flu,influenza,rsv,covid,ili,ari,dengue,measles"

/* COL=VALUE,COL=VALUE. A value may hold commas, so only a column's name starts the next. */
static void ask_conditions(struct case_rows *rows, const char *where) {
    rows->conditions = cli_allocate(strlen(where), sizeof *rows->conditions);
    char *name = cli_format("%s", where);
    char *value = strchr(name, '=');
    if (!value)
        cli_misuse("--where: '%s' is not COL=VALUE", where);
    for (*value++ = '\0'; name;) {
        rows->conditions[rows->condition_count++] =
            (struct condition){table_column(rows->table, name, COLUMN_LABEL, "--where"), value};
        name = NULL;
        for (char *sign = strchr(value, '='); sign && !name; sign = strchr(sign + 1, '=')) {
            char *comma = memrchr(value, ',', (size_t)(sign - value));
            *sign = '\0';
            if (comma && table_find(rows->table, comma + 1) != NO_FIELD) {
                *comma = '\0';
                name = comma + 1;
                value = sign + 1;
            } else {
                *sign = '=';
            }
        }
    }
}

static bool may_be_stratum(const struct table *table, size_t field) {
    const char *name = table->names[field];
    if (table_is_taken(table, field) || roles_is_row_index(name) || list_has("id", name))
        return false;
    return is_demographic_name(name) ||
           !(table_is_numeric(table, field) || table_holds_dates(table, field));
}

void case_rows_ask(struct case_rows *rows, const char *region, const char *where,
                   const char *strata, bool may_have_strata) {
    struct table *table = rows->table;
    /* R and pandas leave the heading of the rows' names blank. */
    const struct list regions = region && !*region
                                    ? (struct list){1, (char *[]){cli_format("%s", region)}}
                                    : list_split(region, ',');
    const struct list given = list_split(strata, ',');
    rows->groups.keys =
        cli_allocate(regions.count + given.count + table->width, sizeof(struct column *));
    for (size_t k = 0; k < regions.count; k++)
        rows->groups.keys[k] = table_column(table, regions.items[k], COLUMN_LABEL, "--region");
    rows->region_keys = rows->groups.key_count = regions.count;
    rows->candidates = cli_allocate(given.count + table->width, sizeof *rows->candidates);
    rows->strata_given = strata;
    for (size_t k = 0; k < given.count; k++)
        rows->candidates[rows->candidate_count++] =
            table_column(table, given.items[k], COLUMN_LABEL, "--strata");
    for (size_t field = 0; field < table->width && may_have_strata && !strata; field++)
        if (may_be_stratum(table, field))
            rows->candidates[rows->candidate_count++] = table_column_at(table, field, COLUMN_LABEL);
    if (where)
        ask_conditions(rows, where);
}

/* A new string such as 'cases', 'tests'. */
static char *first_labels(const struct labels *labels) {
    const size_t shown = labels->count < 6 ? labels->count : 6;
    return cli_format("'%.300s'%s", list_join(labels_texts(labels), shown, "', '"),
                      shown < labels->count ? ", ..." : "");
}

static uint32_t find_value(const struct table *table, const struct condition *condition) {
    const struct labels *labels = condition->column->labels;
    uint32_t id = labels_find(labels, condition->value);
    for (uint32_t other = 0; other < labels->count && id == NO_LABEL; other++)
        id = strcasecmp(labels_text(labels, other), condition->value) == 0 ? other : id;
    if (id == NO_LABEL)
        cli_fail("%s: --where: column '%s' has no '%s'; it holds %s", table->path,
                 condition->column->name, condition->value, first_labels(labels));
    return id;
}

/* Conditions on one column are alternatives. */
static void apply_conditions(const struct case_rows *rows) {
    const struct table *table = rows->table;
    for (size_t i = 0; i < rows->condition_count; i++) {
        const struct column *column = rows->conditions[i].column;
        bool *wanted = cli_allocate(column->labels->count, sizeof *wanted);
        for (size_t k = 0; k < rows->condition_count; k++)
            if (rows->conditions[k].column->field == column->field)
                wanted[find_value(table, &(struct condition){column, rows->conditions[k].value})] =
                    true;
        for (size_t row = 0; row < table->rows; row++)
            rows->used[row] &= wanted[column->ids[row]];
        free(wanted);
    }
}

void case_rows_select(struct case_rows *rows) {
    const struct table *table = rows->table;
    size_t undated = 0;
    for (size_t row = 0; row < table->rows; row++)
        undated += isnan(rows->date->numbers[row]) != 0;
    if (undated > 0 || rows->condition_count > 0) {
        rows->used = memset(cli_allocate(table->rows, sizeof *rows->used), true, table->rows);
        apply_conditions(rows);
        size_t picked = 0;
        size_t example = 0;
        undated = 0;
        for (size_t row = table->rows; row-- > 0;) {
            picked += rows->used[row];
            if (rows->used[row] && isnan(rows->date->numbers[row])) {
                rows->used[row] = false;
                undated++;
                example = row;
            }
        }
        if (picked == undated)
            cli_fail("%s: no row %s", table->path, picked ? "has a date" : "meets all of --where");
        if (picked < table->rows)
            cli_note("--where picked %zu of %zu rows", picked, table->rows);
        if (undated > 0)
            cli_note("left out %zu row%s without a date, first on line %zu", undated,
                     plural(undated), table_line(table, example));
    }
}

/* Forms the groups of the present keys, without the rows that are not used. */
static void regroup(struct case_rows *rows) {
    struct groups *groups = &rows->groups;
    free(groups->starts);
    free(groups->rows);
    labels_free(&groups->cells);
    *groups = (struct groups){.key_count = groups->key_count, .keys = groups->keys};
    groups_form(groups, rows->table);
    if (rows->used) {
        size_t count = 0;
        for (size_t group = 0, from = 0, to = 0; group < groups->count; group++) {
            for (; from < groups->starts[group + 1]; from++)
                if (rows->used[groups->rows[from]])
                    groups->rows[to++] = groups->rows[from];
            if (to > groups->starts[count])
                groups->starts[++count] = to;
        }
        groups->count = count;
    }
#pragma omp parallel for schedule(guided) if (table_is_long(rows->table))
    for (size_t group = 0; group < groups->count; group++) {
        uint32_t *own = groups->rows + groups->starts[group];
        if (rows->as_of)
            rows_sort(own, groups_size(groups, group), rows->as_of->numbers);
        rows_sort(own, groups_size(groups, group), rows->date->numbers);
    }
}

/* Two spellings are two regions only if both have a row for one date and stratum. So each such cell
 * gets a number, in place of the date. */
static void unify_spellings(const struct case_rows *rows, bool rows_may_repeat) {
    struct column cell = {.numbers = rows->date->numbers};
    if (rows->candidate_count > 0 && !rows_may_repeat) {
        cell.numbers = cli_allocate(rows->table->rows, sizeof *cell.numbers);
        for (size_t row = 0; row < rows->table->rows; row++) {
            uint64_t key = (uint64_t)(int64_t)fmax(rows->date->numbers[row], FIRST_DAY);
            for (size_t k = 0; k < rows->candidate_count; k++)
                key = key * UINT64_C(0x9e3779b97f4a7c15) + rows->candidates[k]->ids[row];
            cell.numbers[row] = (double)(key % UINT64_C(1000000000000000));
        }
    }
    for (size_t k = 0; k < rows->region_keys; k++)
        spelling_unify_regions(rows->table, rows->groups.keys[k], rows_may_repeat ? NULL : &cell);
    if (cell.numbers != rows->date->numbers)
        free(cell.numbers);
}

void case_rows_group(struct case_rows *rows, bool rows_may_repeat) {
    unify_spellings(rows, rows_may_repeat);
    regroup(rows);
}

struct repeats {
    size_t count;
    size_t group;
    const uint32_t *first; /* the row before it has its date and vintage */
};

/* Unless it is NULL, `splits` learns which candidates differ between rows of one date. */
static struct repeats find_repeats(const struct case_rows *rows, bool *splits) {
    const struct groups *groups = &rows->groups;
    const double *dates = rows->date->numbers;
    struct repeats repeats = {0};
    for (size_t group = 0; group < groups->count; group++) {
        const uint32_t *end = groups_rows(groups, group) + groups_size(groups, group);
        for (const uint32_t *row = groups_rows(groups, group) + 1; row < end; row++) {
            if (dates[*row] != dates[row[-1]])
                continue;
            for (size_t k = 0; k < rows->candidate_count && splits; k++)
                splits[k] |= rows->candidates[k]->ids[*row] != rows->candidates[k]->ids[row[-1]];
            if (rows->as_of && rows->as_of->numbers[*row] != rows->as_of->numbers[row[-1]])
                continue;
            if (repeats.count++ == 0)
                repeats = (struct repeats){1, group, row};
        }
    }
    return repeats;
}

static void refuse_repeat(const struct case_rows *rows, struct repeats repeats) {
    table_fail(
        rows->table, *repeats.first, rows->date,
        "%s%s is also on line %zu; name the columns that tell such rows apart with --region, "
        "--where or --strata, or give --line-list to add them all",
        time_text(rows->date->numbers[*repeats.first], true),
        groups_describe(&rows->groups, repeats.group), table_line(rows->table, repeats.first[-1]));
}

static void refuse_unless_stratum(const struct case_rows *rows, const struct column *column) {
    const struct labels *labels = column->labels;
    size_t measures = 0;
    size_t breakdowns = 0;
    bool has_total = false;
    for (uint32_t id = 0; id < labels->count; id++) {
        const char *label = labels_text(labels, id);
        measures += has_word(label, MEASURE_WORDS);
        breakdowns += is_demographic_name(label) && !strpbrk(label, "0123456789");
        has_total |= is_total_label(label);
    }
    if (breakdowns > 1 && 2 * breakdowns >= labels->count && !has_total &&
        !is_demographic_name(column->name))
        cli_fail("%s: column '%s' names breakdowns of the same cases (%s); pick one with --where "
                 "'%s=%s'",
                 rows->table->path, column->name, first_labels(labels), column->name,
                 labels_text(labels, 0));
    if (!is_demographic_name(column->name) &&
        (has_word(column->name, MEASURE_NAMES) || (measures > 1 && 2 * measures >= labels->count)))
        cli_fail("%s: column '%s' names different measures (%s); pick one with --where '%s=%s', or "
                 "give --strata if they add up",
                 rows->table->path, column->name, first_labels(labels), column->name,
                 labels_text(labels, 0));
    const char *region = rows->region_keys == 1 ? rows->groups.keys[0]->name : "";
    if (has_word(region, "county,district,city") &&
        has_word(column->name, "state,province,country"))
        cli_fail("%s: places of one name lie in more than one %s; give --region '%s,%s'",
                 rows->table->path, column->name, region, column->name);
}

void case_rows_split(struct case_rows *rows, bool must_differ) {
    struct groups *groups = &rows->groups;
    bool *splits = cli_allocate(rows->candidate_count, sizeof *splits);
    const struct repeats repeats = find_repeats(rows, splits);
    bool expected = rows->strata_given || !must_differ;
    for (size_t k = 0; k < rows->candidate_count; k++)
        if (splits[k]) {
            if (!rows->strata_given)
                refuse_unless_stratum(rows, rows->candidates[k]);
            expected |= is_demographic_name(rows->candidates[k]->name);
        }
    /* A few rows that differ in a remark are repeats, not strata. */
    if (repeats.count > 0 && !expected && 20 * repeats.count < groups->starts[groups->count])
        refuse_repeat(rows, repeats);
    for (size_t k = 0; k < rows->candidate_count && repeats.count > 0; k++)
        if (splits[k])
            groups->keys[groups->key_count++] = rows->candidates[k];
    free(splits);
    if (repeats.count == 0)
        return;
    regroup(rows);
    const struct repeats left = find_repeats(rows, NULL);
    if (left.count > 0 && must_differ)
        refuse_repeat(rows, left);
    /* A flag, or a second name of a stratum, is not needed. */
    for (size_t k = groups->key_count;
         k-- > rows->region_keys && groups->key_count > rows->region_keys + 1;) {
        struct column *key = groups->keys[k];
        groups->keys[k] = groups->keys[--groups->key_count];
        regroup(rows);
        if (find_repeats(rows, NULL).count > left.count)
            groups->keys[groups->key_count++] = key;
        if (k == rows->region_keys)
            regroup(rows);
    }
}
