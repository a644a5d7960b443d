#include "schema/time_column.h"

#include "cli/options.h"
#include "schema/ids.h"
#include "table/date.h"
#include "table/number.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

enum { FEWEST_COUNTED = 10 };

enum part { YEAR, QUARTER, MONTH, WEEK, DAY, YEAR_DAY, DATE, HOUR, MINUTE, CLOCK, PARTS };

static const char *const part_names[PARTS] = {
    [YEAR] = "year,yr,yyyy,yy,iso_year,mmwr_year,epi_year",
    [QUARTER] = "quarter,qtr",
    [MONTH] = "month,mon,mo,MM",
    [WEEK] = "week,wk,iso_week,mmwr_week,epi_week,week_number,week_no,week_num",
    [DAY] = "day,dd,dy,day_of_month",
    [YEAR_DAY] = "doy,yday,day_of_year,julian_day",
    [DATE] = "date",
    [HOUR] = "hour,hr,hh",
    [MINUTE] = "minute,mm",
    [CLOCK] = "time"};

/* A column that --by or --replicate names tells groups apart, and is no time. */
static size_t find_free(const struct table *table, const char *names) {
    struct list list = list_split(names, ',');
    size_t found = NO_FIELD;
    for (size_t i = 0; i < list.count && found == NO_FIELD; i++) {
        found = table_find(table, list.items[i]);
        if (found != NO_FIELD && (list_has(cli_text("by"), table->names[found]) ||
                                  list_has(cli_text("replicate"), table->names[found])))
            found = NO_FIELD;
    }
    list_free(&list);
    return found;
}

static double peek_number(const struct table *table, size_t row, size_t field) {
    const char *text = table_peek(table, row, field);
    double value;
    return number_parse(text, strlen(text), true, &value) ? value : NAN;
}

/* A column that holds whole dates, or a count that runs on from year to year, is no part. */
static bool can_be_part(const struct table *table, size_t field, enum part part) {
    static const double highest[PARTS] = {9999, 4, 12, 53, 31, 366, 0, 23, 59, 0};
    const char *first = table_peek(table, 0, field);
    if (part == DATE)
        return table_holds_dates(table, field);
    if (part == CLOCK)
        return isdigit((unsigned char)*first) && strspn(first, "0123456789") <= 2 &&
               first[strspn(first, "0123456789")] == ':';
    for (size_t row = 0; row < table_peek_rows(table) && row < SAMPLE_ROWS; row++) {
        const double value = peek_number(table, row, field);
        if (value > highest[part] || value < (part == YEAR ? 1000 : 0) || value > floor(value))
            return false;
    }
    return !table_holds_dates(table, field);
}

/* Keeps those of the fields that together tell the time most finely. Returns how many. */
static size_t keep_parts(size_t fields[PARTS]) {
    static const unsigned forms[] = {1U << DATE | 1U << CLOCK,
                                     1U << DATE | 1U << HOUR | 1U << MINUTE,
                                     1U << DATE | 1U << HOUR,
                                     1U << DATE,
                                     1U << YEAR | 1U << MONTH | 1U << DAY | 1U << CLOCK,
                                     1U << YEAR | 1U << MONTH | 1U << DAY | 1U << HOUR |
                                         1U << MINUTE,
                                     1U << YEAR | 1U << MONTH | 1U << DAY | 1U << HOUR,
                                     1U << YEAR | 1U << MONTH | 1U << DAY,
                                     1U << YEAR | 1U << YEAR_DAY,
                                     1U << YEAR | 1U << WEEK,
                                     1U << YEAR | 1U << MONTH,
                                     1U << YEAR | 1U << QUARTER,
                                     0};
    unsigned present = 0;
    for (size_t part = 0; part < PARTS; part++)
        present |= (fields[part] != NO_FIELD ? 1U : 0) << part;
    const unsigned *form = forms;
    while (*form & ~present)
        form++;
    for (size_t part = 0; part < PARTS; part++)
        fields[part] = *form >> part & 1 ? fields[part] : NO_FIELD;
    return (size_t)__builtin_popcount(*form);
}

static struct column *join(struct table *table, const size_t fields[PARTS]) {
    static const char *const part_marks[PARTS] = {"", "-Q", "-", "-", "-", "-", "", " ", "", " "};
    size_t chosen[PARTS];
    const char *marks[PARTS];
    size_t count = 0;
    for (size_t part = 0; part < PARTS; part++)
        if (fields[part] != NO_FIELD) {
            marks[count] = part_marks[part];
            chosen[count++] = fields[part];
        }
    struct column *column = table_column_joined(table, chosen, marks, count);
    column->hints.unit = fields[WEEK] != NO_FIELD       ? DATE_WEEKS
                         : fields[YEAR_DAY] != NO_FIELD ? DATE_DAYS
                                                        : DATE_MONTHS;
    if (table_first_of(table,
                       "region_type,mmwr_year,epi_year")) /* the first is in all of CDC's FluView */
        column->hints.weeks = WEEKS_MMWR;
    return column;
}

/* A name that says nothing is the next of year, month, day, hour and minute. */
static struct column *join_named(struct table *table, const char *names) {
    static const enum part usual[] = {YEAR, MONTH, DAY, HOUR, MINUTE};
    const struct list list = list_split(names, ',');
    size_t fields[PARTS];
    memset(fields, 0xff, sizeof fields);
    for (size_t i = 0; i < list.count && i < sizeof usual / sizeof *usual; i++) {
        const size_t field = table_find(table, list.items[i]);
        if (field == NO_FIELD)
            table_fail_header(table, "no column '%s' (--time names another)", list.items[i]);
        enum part part = YEAR;
        while (part < PARTS && !list_has(part_names[part], list.items[i]))
            part++;
        if (part == PARTS)
            part = can_be_part(table, field, DATE)                                       ? DATE
                   : can_be_part(table, field, CLOCK)                                    ? CLOCK
                   : i == 1 && (strcasestr(list.items[i], "week") || cli_given("weeks")) ? WEEK
                                                                                         : usual[i];
        fields[part] = field;
    }
    if (keep_parts(fields) != list.count)
        cli_misuse(
            "--time: '%s' is not a year with its week, quarter, month, or month and day, nor a "
            "date with its hour",
            names);
    return join(table, fields);
}

/* Whether the first rows go up or down in equal steps. */
static bool steps_evenly(const struct table *table, size_t field, double tolerance) {
    const double step = peek_number(table, 1, field) - peek_number(table, 0, field);
    for (size_t row = 2; row < table_peek_rows(table) && row < 12; row++)
        if (!(fabs(peek_number(table, row, field) - peek_number(table, row - 1, field) - step) <
              tolerance * fabs(step)))
            return false;
    return fabs(step) > 0;
}

/* Whether `day` only says which day of the week or month a date is. */
static bool repeats_date(const struct table *table, size_t field, size_t date) {
    bool of_month = true;
    for (size_t row = 0; row < table_peek_rows(table) && row < SAMPLE_ROWS; row++) {
        bool either = false;
        for (enum date_order order = DATE_DAY_FIRST; order <= DATE_MONTH_FIRST; order++) {
            int32_t day;
            either |= date_parse(table_peek(table, row, date), order, &day) &&
                      calendar_day_of_month(day) == peek_number(table, row, field);
        }
        of_month &= either;
    }
    return of_month || !(table_is_numeric(table, field) || table_holds_dates(table, field));
}

/* The first column of dates that lie in the year and month beside them, or NO_FIELD. */
static size_t find_dates_within(const struct table *table, size_t year, size_t month) {
    const size_t rows = table_peek_rows(table) < SAMPLE_ROWS ? table_peek_rows(table) : SAMPLE_ROWS;
    for (size_t field = 0; field < table->width; field++) {
        size_t row = 0;
        for (bool within = !table_is_taken(table, field); row < rows && within; row += within) {
            within = false;
            for (enum date_order order = DATE_DAY_FIRST; order <= DATE_MONTH_FIRST; order++) {
                int32_t day;
                within |= date_parse(table_peek(table, row, field), order, &day) &&
                          calendar_month_of(day) + 1 ==
                              12 * peek_number(table, row, year) + peek_number(table, row, month);
            }
        }
        if (row == rows && rows > 0)
            return field;
    }
    return NO_FIELD;
}

/* The only column of dates, whatever its name, or NO_FIELD. */
static size_t find_dates(const struct table *table) {
    size_t found = NO_FIELD;
    for (size_t field = 0; field < table->width; field++) {
        if (table_is_taken(table, field) || !date_is(table_peek(table, 0, field)) ||
            list_has(cli_text("by"), table->names[field]) ||
            list_has("origin,as_of", table->names[field]) || table_is_numeric(table, field))
            continue;
        if (found != NO_FIELD)
            table_fail_header(
                table,
                "both '%s' and '%s' hold dates; name the time with --time, or give --time none",
                table->names[found], table->names[field]);
        found = field;
    }
    return found;
}

static struct column *ask_named(struct table *table, const char *names, size_t field) {
    const struct list list = list_split(names, ',');
    struct column *column = table_column_at(table, field, COLUMN_TIME);
    for (size_t i = 0; i < list.count; i++)
        column->name = table_find(table, list.items[i]) == field ? list.items[i] : column->name;
    column->name = *column->name ? column->name : "date";
    for (size_t i = 0; i < list.count && !column->is_date && !column->coarser; i++) {
        const size_t other = find_free(table, list.items[i]);
        if (other != NO_FIELD && other != field)
            column->coarser = table_column_at(table, other, COLUMN_LABEL);
    }
    return column;
}

struct column *roles_time(struct table *table, const char *names) {
    if (names && table_find(table, names) == NO_FIELD && list_has("none", names))
        return NULL;
    if (names)
        return strchr(names, ',') && table_find(table, names) == NO_FIELD
                   ? join_named(table, names)
                   : table_column(table, names, COLUMN_TIME, "--time");
    size_t fields[PARTS];
    for (enum part part = YEAR; part < PARTS; part++) {
        fields[part] = find_free(table, part_names[part]);
        if (fields[part] != NO_FIELD && !can_be_part(table, fields[part], part))
            fields[part] = NO_FIELD;
    }
    /* hh may be households and mm rain, so they tell the time only where the month is MM. */
    const bool terse = fields[MONTH] != NO_FIELD && list_has("mm", table->names[fields[MONTH]]);
    for (enum part part = HOUR; part <= MINUTE; part++)
        if (fields[part] != NO_FIELD && list_has("hh,mm", table->names[fields[part]]) &&
            (!terse || fields[part] == fields[MONTH]))
            fields[part] = NO_FIELD;
    size_t field = find_free(table, TIME_NAMES);
    bool is_part = field == NO_FIELD;
    for (size_t part = 0; part < PARTS; part++)
        is_part |= fields[part] == field && (part != DAY || fields[MONTH] != NO_FIELD);
    const size_t date = fields[DATE];
    if (date != NO_FIELD && field == table_find(table, "day") && repeats_date(table, field, date))
        is_part = true;
    if (is_part && keep_parts(fields) > 1) {
        const size_t finer = fields[MONTH] != NO_FIELD && fields[DAY] == NO_FIELD
                                 ? find_dates_within(table, fields[YEAR], fields[MONTH])
                                 : NO_FIELD;
        return finer == NO_FIELD ? join(table, fields) : table_column_at(table, finer, COLUMN_TIME);
    }
    field = is_part && date != NO_FIELD ? date : field;
    /* A lone part, such as the year, gives way to a column that holds the whole time. */
    size_t other = is_part && date == NO_FIELD ? find_free(table, OTHER_TIME_NAMES) : NO_FIELD;
    if (other != NO_FIELD && strcmp(table->names[other], "T") == 0 &&
        !steps_evenly(table, other, 0.1))
        other = NO_FIELD; /* a temperature */
    if (other == NO_FIELD && is_part && date == NO_FIELD) {
        other = find_dates(table);
        if (other != NO_FIELD)
            cli_note("took the dates in column '%s' for the time", table->names[other]);
    }
    field = other != NO_FIELD ? other : field;
    return field == NO_FIELD ? NULL : ask_named(table, TIME_NAMES, field);
}

int roles_counter_direction(const struct table *table, size_t field) {
    if (table_peek_rows(table) < FEWEST_COUNTED || !steps_evenly(table, field, 1e-3))
        return 0;
    return peek_number(table, 1, field) > peek_number(table, 0, field) ? 1 : -1;
}

static void refuse_months_across(const struct table *table) {
    size_t months = 0;
    for (size_t field = 0; field < table->width && table->width < 30; field++) {
        char *date = cli_format("1 %s 2000", table->names[field]);
        months += isalpha((unsigned char)*table->names[field]) && date_is(date);
        free(date);
    }
    if (months >= 8) /* of twelve, in a language that spells most as English does */
        table_fail_header(table,
                          "a column for each month is one series; give it a row for each "
                          "month, as with mlr reshape -i Jan,Feb,... -o month,value, or name "
                          "the months to compare with --columns");
}

struct column *roles_series_time(struct table *table, const char *names) {
    if (!cli_given("columns"))
        refuse_months_across(table);
    struct column *time = roles_time(table, names);
    const char *first = table->names[0];
    const bool is_free = !time && !names && table->width > 1 && *first &&
                         find_free(table, first) == 0 && !list_has(cli_text("columns"), first) &&
                         !list_has(cli_text("target"), first) && !list_has("cases", first) &&
                         !roles_is_id(first);
    const int direction = is_free ? roles_counter_direction(table, 0) : 0;
    if (direction < 0)
        table_fail_header(table,
                          "column '%s' counts down; if it is the time, name it with --time, and "
                          "if the rows are in order, give --time none",
                          first);
    const char *name = time ? time->name : direction > 0 ? first : "";
    if (fnmatch("?(*[!a-z])@(?(y|yr|year|k|ka|kyr|cal)?(s)@(bp|b2k)|ago)?([!a-z]*)", name,
                FNM_EXTMATCH | FNM_CASEFOLD) == 0)
        table_fail_header(table,
                          "column '%s' counts back from the present; negate and rename it, or "
                          "put the oldest row first and give --time none",
                          name);
    if (direction == 0 || cli_given("columns"))
        return time;
    if (!table_is_taken(table, 0))
        cli_note("took column '%s', which counts up, for the time", first);
    return table_column_at(table, 0, COLUMN_TIME);
}
