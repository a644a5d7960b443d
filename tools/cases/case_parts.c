#include "case_parts.h"

#include "schema/time_axis.h"

#include <stdlib.h>

enum { OLDEST = 1000 }; /* stands for the open end of a range */

/* Besides ages, sexes and races, these give each case one label. */
#define PART_NAMES                                                                                 \
    "stratum,strata,subgroup,country,state,province,region,subregion,county,district,city,town,"   \
    "municipality,borough,parish,area,zone,zip,postcode,fips,location,jurisdiction,bundesland,"    \
    "landkreis,kreis,provincia,municipio,departement,hospital,facility,clinic,site,school,"        \
    "occupation,vaccination,vaccinated,variant,lineage,serotype,subtype"
#define SEX_LABELS "f,m,w,female,male,females,males,women,men"
#define REST_WORDS "u,na,unknown,unassigned,unspecified,missing,other,others,not"

enum label_kind { LABEL_ANY, LABEL_BAND, LABEL_SEX, LABEL_REST, LABEL_NEAR_TOTAL, LABEL_KINDS };

/* Joining goes column by column, from the last. */
struct join {
    const struct case_file *file;
    enum strata_rule rule;
    size_t column;
    size_t compared; /* the columns that are still to be joined */
    struct range {
        double low, high; /* of ages; NaN for any other label, and infinite for a total */
        enum label_kind kind;
    } * *ranges;      /* per column and label */
    bool holds_parts; /* the column splits a whole */
    size_t moves;     /* of cases between running totals */
    char *first_move;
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

/* Such as 0-17, 65+ or <5. */
static bool looks_like_band(const char *label) {
    const size_t digits = strspn(label + strspn(label, "<>= "), "0123456789");
    return digits > 0 && digits < 4 && (strpbrk(label, "-+<>") || strstr(label, "–"));
}

static enum label_kind label_kind(const char *label) {
    if (list_has(SEX_LABELS, label))
        return LABEL_SEX;
    return !*label || has_word(label, REST_WORDS) ? LABEL_REST : LABEL_ANY;
}

/* Of 0-17, A05-A14, 65+, <5, 6-11 months, All ages and the like. */
static struct range read_label(const char *label, bool is_age) {
    if (is_total_label(label))
        return (struct range){-INFINITY, INFINITY, LABEL_ANY};
    double numbers[2] = {NAN, NAN};
    const char *next = label;
    for (size_t i = 0;
         i < 2 && (is_age || looks_like_band(label)) && (next = strpbrk(next, "0123456789")); i++) {
        char *end;
        numbers[i] = (double)strtol(next, &end, 10);
        next = end;
    }
    struct range range = {numbers[0], isnan(numbers[1]) ? numbers[0] : numbers[1],
                          label_kind(label)};
    if (isnan(numbers[1]) &&
        (strpbrk(label, "+>") || strstr(label, "≥") || has_word(label, "over,older,plus,ge")))
        range.high += INFINITY;
    else if (isnan(numbers[1]) && (strchr(label, '<') || has_word(label, "under,lt")))
        range.low -= range.low;
    if (range.low < range.high)
        range.kind = LABEL_BAND;
    /* In "6 months-4 years" only the first is months. */
    const bool months = has_word(label, "month,months,mo,mos");
    range.low /= months ? 12 : 1;
    range.high /= months && !has_word(label, "year,years,yr,yrs") ? 12 : 1;
    return range;
}

/* A band that cuts into another is no plain part. Only in a column of ages does it hold the other,
 * since 1-2 and 1-3 may be codes. */
static struct range *read_labels(const struct column *column) {
    const size_t count = column->labels->count;
    const bool is_age = is_age_name(column->name);
    struct range *ranges = cli_allocate(count, sizeof *ranges);
    for (uint32_t id = 0; id < count; id++)
        ranges[id] = read_label(labels_text(column->labels, id), is_age);
    for (struct range *a = ranges; a < ranges + count; a++)
        for (const struct range *b = ranges; b < ranges + count && a->kind == LABEL_BAND; b++)
            if (a != b && isfinite(b->low) && a->low < b->high && b->low < a->high)
                a->kind = LABEL_ANY;
    for (size_t id = 0; id < count && !is_age; id++)
        if (isfinite(ranges[id].low))
            ranges[id].low = ranges[id].high = NAN;
    return ranges;
}

static uint32_t label_id(const struct join *join, const struct case_part *part) {
    return labels_find(join->file->strata[join->column]->labels, part->strata[join->column]);
}

/* Small regions cannot show that a label is a total, and may seem to by chance. So it is one if the
 * regions that show it hold most of its cases. A band or a sex is none, whatever its counts. */
static struct range *find_ranges(struct join *join, struct case_part *parts, size_t count) {
    const struct column *column = join->file->strata[join->column];
    struct {
        double surely, perhaps;
    } *votes = cli_allocate(column->labels->count, sizeof *votes);
    qsort_r(parts, count, sizeof *parts, compare_parts, join);
    for (size_t first = 0, size; first < count; first += size) {
        size = count_siblings(parts + first, count - first, join);
        struct series *items = case_parts_align(parts + first, size);
        const size_t suspect = strata_find_total(items, size, TOTAL_PERHAPS);
        /* Running totals keep their proportions, so one may stay near two others by chance. */
        const double tolerance = join->rule == STRATA_TOTALS && size < 4 ? 0 : TOTAL_SURELY;
        const size_t total = suspect < size ? strata_find_total(items, size, tolerance) : size;
        for (size_t i = 0; i < size && size > 1; i++) {
            const uint32_t id = label_id(join, parts + first + i);
            const double cases = strata_cases(items + i);
            votes[id].surely += i == total ? cases : -cases;
            votes[id].perhaps += i == suspect ? cases : -cases;
        }
        free(items);
    }
    struct range *ranges = read_labels(column);
    for (uint32_t id = 0; id < column->labels->count; id++) {
        if (ranges[id].kind == LABEL_BAND || ranges[id].kind == LABEL_SEX)
            continue;
        if (votes[id].surely > 0)
            ranges[id] = read_label("total", false);
        else if (votes[id].perhaps > 0 && ranges[id].kind == LABEL_ANY)
            ranges[id].kind = LABEL_NEAR_TOTAL;
    }
    free(votes);
    return ranges;
}

static struct range range_of(const struct join *join, const struct case_part *part) {
    return join->ranges ? join->ranges[join->column][label_id(join, part)]
                        : (struct range){NAN, NAN, LABEL_ANY};
}

/* A single age may be a code, or the start of a band, so it lies only within a total. */
static bool lies_within(struct range inner, struct range outer) {
    if (outer.low == -INFINITY || (outer.low == 0 && outer.high == INFINITY))
        return true;
    return outer.low <= inner.low && inner.low < inner.high && inner.high <= outer.high &&
           (outer.low < inner.low || inner.high < outer.high);
}

/* Whether the column splits a whole, by its name or because it has a total. */
static bool holds_parts(const struct join *join) {
    const struct column *column = join->file->strata[join->column];
    bool parts = is_demographic_name(column->name) || has_word(column->name, PART_NAMES);
    for (uint32_t id = 0; id < column->labels->count && !parts; id++)
        parts = join->ranges[join->column][id].low == -INFINITY;
    return parts;
}

/* NULL, or why only the user can say that these add up. */
static const char *doubt(const struct join *join, const struct case_part *parts, size_t count) {
    const struct case_layout *layout = &join->file->layout;
    if (count < 2 || !join->ranges || cli_given("strata") || (layout->by_date && layout->publisher))
        return NULL;
    const char *examples[LABEL_KINDS] = {0};
    bool whole = true;
    for (size_t i = count; i-- > 0;) {
        examples[range_of(join, parts + i).kind] = parts[i].strata[join->column];
        whole = whole && (layout->by_date || clean_is_whole(&parts[i].counts));
    }
    if (layout->columns.value && is_rate_name(layout->columns.value))
        return "the values are rates by their name, and rates do not add up";
    if (!whole)
        return "the values are not whole counts, and rates do not add up";
    if (examples[LABEL_NEAR_TOTAL])
        return cli_format("'%s' is nearly the sum of the others", examples[LABEL_NEAR_TOTAL]);
    if (examples[LABEL_BAND] && examples[LABEL_SEX])
        return cli_format("'%s' and '%s' may hold the same cases", examples[LABEL_BAND],
                          examples[LABEL_SEX]);
    if ((!examples[LABEL_ANY] && (examples[LABEL_BAND] || examples[LABEL_SEX])) ||
        join->holds_parts)
        return NULL;
    return cli_format("nothing says that '%s' and '%s' are parts of one count",
                      parts[0].strata[join->column], parts[1].strata[join->column]);
}

/* NULL, or why these cannot be summed. */
static const char *overlap(const struct join *join, const struct case_part *parts, size_t count) {
    for (size_t i = 0; i < count; i++) {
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
    size_t row = 0;
    const size_t moves = join->rule == STRATA_TOTALS ? strata_settle_moves(items, count, &row) : 0;
    if (moves > 0 && !join->first_move)
        join->first_move =
            cli_format("'%s' on %s", parts->region, time_text(series_time(items, row), true));
    join->moves += moves;
    cli_check(strata_sum(items, count, join->rule, &parts->counts));
    if (join->rule == STRATA_TOTALS) /* so that the next column sees where the rows stop */
        clean_replace(&parts->counts, NAN, COUNT_ABSENT);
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
        const bool adds_up = !overlap(join, inner, left) && !doubt(join, inner, left);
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

static void refuse_unless_parts(const struct join *join, const struct case_part *parts,
                                size_t count) {
    const char *certain = overlap(join, parts, count);
    const char *reason = certain ? certain : doubt(join, parts, count);
    if (!reason)
        return;
    const struct case_file *file = join->file;
    const char **names = cli_allocate(file->strata_count, sizeof *names);
    for (size_t k = 0; k < file->strata_count; k++)
        names[k] = file->strata[k]->name;
    cli_fail("%s: column '%s' has no total, and %s; pick strata with --where '%s=%s', or keep them "
             "apart with --region%s",
             file->path, names[join->column], reason, names[join->column],
             parts->strata[join->column],
             certain ? ""
                     : cli_format(", or give --strata '%s' if they add up",
                                  list_join(names, file->strata_count, ",")));
}

static size_t join_column(struct join *join, struct case_part *parts, size_t count) {
    const char *name = join->ranges ? join->file->strata[join->column]->name : NULL;
    join->container = NULL;
    join->holds_parts = name && holds_parts(join);
    qsort_r(parts, count, sizeof *parts, compare_parts, join);
    size_t joined = 0;
    size_t most_summed = 0;
    for (size_t first = 0, size; first < count; first += size) {
        size = count_siblings(parts + first, count - first, join);
        free(case_parts_align(parts + first, size));
        const size_t left = absorb_inner_parts(join, parts + first, size);
        refuse_unless_parts(join, parts + first, left);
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
    if (join.moves > 0)
        cli_note("took the cases of a stratum that stops or starts as moved between strata on %zu "
                 "date%s, first for %s",
                 join.moves, plural(join.moves), join.first_move);
    free(join.first_move);
    for (size_t k = 0; k < columns; k++)
        free(join.ranges[k]);
    free(join.ranges);
    return count;
}
