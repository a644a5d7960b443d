#include "case_parts.h"

#include <stdlib.h>

enum { OLDEST = 1000 }; /* stands for the open end of a range */

/* Joining goes column by column, from the last. */
struct join {
    const struct case_file *file;
    enum strata_rule rule;
    size_t column;
    size_t compared; /* the columns that are still to be joined */
    struct range {
        double low, high;  /* of ages; NaN for any other label, and infinite for a total */
    } * *ranges;           /* per column and label */
    const char *container; /* a label that stood for others */
};

static int compare_but_column(const struct case_part *a, const struct case_part *b,
                              const struct join *join) {
    int order = strcmp(a->region, b->region);
    for (size_t k = 0; k < join->compared && order == 0; k++)
        order = k == join->column ? 0 : strcmp(a->strata[k], b->strata[k]);
    return order;
}

static int compare_parts(const void *left, const void *right, void *context) {
    const struct join *join = context;
    const struct case_part *a = left;
    const struct case_part *b = right;
    const int order = compare_but_column(a, b, join);
    return order || !join->compared ? order
                                    : strcmp(a->strata[join->column], b->strata[join->column]);
}

/* How many parts, from the first, differ only in the column. */
static size_t count_siblings(const struct case_part *parts, size_t count, const struct join *join) {
    size_t size = 1;
    while (size < count && compare_but_column(parts, parts + size, join) == 0)
        size++;
    return size;
}

struct series *case_parts_align(struct case_part *parts, size_t count) {
    struct series *items = cli_allocate(count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = parts[i].counts;
    cli_check(strata_align(items, count));
    for (size_t i = 0; i < count; i++) {
        if (items[i].length != items->length ||
            fabs(items[i].start - items->start) > items->step / 2 ||
            (!step_is_months(items->step) && items[i].start != items->start))
            cli_fail("'%s' and '%s' have their counts on different days, so they cannot be added",
                     parts->region, parts[i].region);
        parts[i].counts = items[i];
    }
    return items;
}

/* Of 0-17, A05-A14, 65+, <5, 6-11 months, All ages and the like. */
static struct range read_label(const char *label, bool is_age) {
    if (has_word(label, "all,total,overall,both,gesamt,insgesamt,alle,tous,todos,totale") &&
        !has_word(label, "other"))
        return (struct range){-INFINITY, INFINITY};
    double numbers[2] = {NAN, NAN};
    const char *next = label;
    for (size_t i = 0; i < 2 && is_age && (next = strpbrk(next, "0123456789")); i++) {
        char *end;
        numbers[i] = (double)strtol(next, &end, 10);
        next = end;
    }
    struct range range = {numbers[0], isnan(numbers[1]) ? numbers[0] : numbers[1]};
    if (isnan(numbers[1]) &&
        (strpbrk(label, "+>") || strstr(label, "≥") || has_word(label, "over,older,plus,ge")))
        range.high += INFINITY;
    else if (isnan(numbers[1]) && (strchr(label, '<') || has_word(label, "under,lt")))
        range.low -= range.low;
    /* In "6 months-4 years" only the first is months. */
    const bool months = has_word(label, "month,months,mo,mos");
    range.low /= months ? 12 : 1;
    range.high /= months && !has_word(label, "year,years,yr,yrs") ? 12 : 1;
    return range;
}

static uint32_t label_id(const struct join *join, const struct case_part *part) {
    return labels_find(join->file->strata[join->column]->labels, part->strata[join->column]);
}

/* Small regions cannot show that a label is a total, and may seem to by chance. So it is one if the
 * regions that show it hold most of its cases. */
static struct range *find_ranges(struct join *join, struct case_part *parts, size_t count) {
    const struct column *column = join->file->strata[join->column];
    double *votes = cli_allocate(column->labels->count, sizeof *votes);
    qsort_r(parts, count, sizeof *parts, compare_parts, join);
    for (size_t first = 0, size; first < count; first += size) {
        size = count_siblings(parts + first, count - first, join);
        struct series *items = case_parts_align(parts + first, size);
        const size_t total = strata_find_total(items, size);
        for (size_t i = 0; i < size && size > 1; i++)
            votes[label_id(join, parts + first + i)] +=
                (i == total ? 1 : -1) * strata_cases(items + i);
        free(items);
    }
    struct range *ranges = cli_allocate(column->labels->count, sizeof *ranges);
    for (uint32_t id = 0; id < column->labels->count; id++)
        ranges[id] = read_label(votes[id] > 0 ? "total" : labels_text(column->labels, id),
                                is_age_column(column->name));
    free(votes);
    return ranges;
}

static struct range range_of(const struct join *join, const struct case_part *part) {
    return join->ranges ? join->ranges[join->column][label_id(join, part)]
                        : (struct range){NAN, NAN};
}

/* A single age may be a code, or the start of a band, so it lies only within a total. */
static bool lies_within(struct range inner, struct range outer) {
    if (outer.low == -INFINITY || (outer.low == 0 && outer.high == INFINITY))
        return true;
    return outer.low <= inner.low && inner.low < inner.high && inner.high <= outer.high &&
           (outer.low < inner.low || inner.high < outer.high);
}

/* NULL, or why these cannot be summed. */
static const char *obstacle(const struct join *join, const struct case_part *parts, size_t count) {
    for (size_t i = 0; i < count && count > 1 && join->ranges; i++) {
        if (!cli_given("strata") && !join->file->layout.by_date &&
            !clean_is_whole(&parts[i].counts))
            return "the values are not whole counts, and rates do not add up";
        const struct range a = range_of(join, parts + i);
        for (size_t k = 0; k < count && !isnan(a.low); k++) {
            const struct range b = range_of(join, parts + k);
            if (a.low < b.low && b.low < a.high && a.high < b.high)
                return cli_format("'%s' and '%s' overlap", parts[i].strata[join->column],
                                  parts[k].strata[join->column]);
        }
    }
    return NULL;
}

/* Leaves the sum in the first part, and frees the others' counts. */
static void sum_parts(struct join *join, struct case_part *parts, size_t count) {
    if (count < 2)
        return;
    struct series *items = case_parts_align(parts, count);
    cli_check(strata_sum(items, count, join->rule, &parts->counts));
    for (size_t i = 0; i < count; i++)
        free(items[i].values);
    free(items);
}

static void swap_parts(struct case_part *a, struct case_part *b) {
    const struct case_part kept = *a;
    *a = *b;
    *b = kept;
}

/* Drops each part that lies within another, and returns how many are left. Dates for which the
 * outer one has no row, or a 0, get the sum of the inner ones, since bands of ages change over the
 * years. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the ranges nest
static size_t absorb_inner_parts(struct join *join, struct case_part *parts, size_t count) {
    for (size_t outer = 0; outer < count; outer++) {
        double widest = -1;
        for (size_t i = outer; i < count; i++) {
            const struct range range = range_of(join, parts + i);
            const double width = fmin(range.high, OLDEST) - range.low;
            if (!isnan(range.low) && width > widest) {
                widest = width;
                swap_parts(parts + outer, parts + i);
            }
        }
        if (widest < 0)
            break;
        const size_t end = count;
        for (size_t i = count; --i > outer;)
            if (lies_within(range_of(join, parts + i), range_of(join, parts + outer)))
                swap_parts(parts + i, parts + --count);
        if (count == end)
            continue;
        struct case_part *inner = parts + count;
        const size_t left = absorb_inner_parts(join, inner, end - count);
        join->container = parts[outer].strata[join->column];
        const bool adds_up = !obstacle(join, inner, left);
        sum_parts(join, inner, left);
        struct series *own = &parts[outer].counts;
        for (size_t row = 0; row < own->length && adds_up; row++)
            if (own->values[row] == COUNT_ABSENT ||
                (own->values[row] == 0 && inner->counts.values[row] > 0))
                own->values[row] = inner->counts.values[row];
        free(inner->counts.values);
    }
    return count;
}

static size_t join_column(struct join *join, struct case_part *parts, size_t count) {
    const char *name = join->ranges ? join->file->strata[join->column]->name : NULL;
    join->container = NULL;
    qsort_r(parts, count, sizeof *parts, compare_parts, join);
    size_t joined = 0;
    size_t most_summed = 0;
    for (size_t first = 0, size; first < count; first += size) {
        size = count_siblings(parts + first, count - first, join);
        free(case_parts_align(parts + first, size));
        const size_t left = absorb_inner_parts(join, parts + first, size);
        const char *reason = obstacle(join, parts + first, left);
        if (reason)
            cli_fail(
                "%s: column '%s' has no total, and %s; pick strata with --where '%s=%s', or keep "
                "them apart with --region",
                join->file->path, name, reason, name, parts[first].strata[join->column]);
        sum_parts(join, parts + first, left);
        most_summed = left > most_summed ? left : most_summed;
        parts[joined++] = parts[first];
    }
    if (join->container)
        cli_note("column '%s': took '%s' in place of the strata that it is the sum of", name,
                 join->container);
    if (most_summed > 1 && name)
        cli_note(
            "column '%s': summed up to %zu strata of a region; --where picks one, and --region "
            "keeps them apart",
            name, most_summed);
    else if (most_summed > 1)
        cli_note("summed %zu rows into %zu region%s", count, joined, plural(joined));
    return joined;
}

size_t case_parts_join(const struct case_file *file, struct case_part *parts, size_t count,
                       enum strata_rule rule, double suppressed) {
    const size_t columns = file->strata_count;
    struct join join = {.file = file, .rule = rule, .compared = columns};
    join.ranges = columns ? cli_allocate(columns, sizeof *join.ranges) : NULL;
    for (join.column = 0; join.column < columns; join.column++)
        join.ranges[join.column] = find_ranges(&join, parts, count);
    for (size_t i = 0; i < count; i++)
        clean_replace(&parts[i].counts, COUNT_SUPPRESSED, suppressed);
    /* Without strata there is one round, for rows that no label tells apart. */
    do {
        join.column = join.compared - (columns > 0);
        count = join_column(&join, parts, count);
    } while (join.compared-- > 1);
    for (size_t k = 0; k < columns; k++)
        free(join.ranges[k]);
    free(join.ranges);
    return count;
}
