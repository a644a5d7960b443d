#include "forecast/rate_change.h"
#include "num/calendar.h"
#include "pool_table.h"
#include "quantile_rows.h"
#include "schema/population_table.h"
#include "table/date.h"

#include <stdlib.h>

static const struct about about = {
    .purpose = "Write weekly quantiles or samples as one submission to a forecast hub.\n\n"
               "Weeks end on Saturdays. The reference date is the Saturday after the origin, so "
               "the hub's horizon is ours minus 1. Regions become locations as they are spelt. "
               "Values are rounded to whole counts, unless the column fractions says that they "
               "are no counts, or none is above 1.",
    .input = "week totals: region, origin, date, days, quantile or sample, and cases.",
    .output = "CSV with reference_date, horizon, target, target_end_date, location, output_type, "
              "output_type_id and value.",
    .example =
        "gen-cases | covid-clean | covid-forecast --weekly --quantiles --origins 2020-07-04 |\n"
        "hub-export --target 'wk inc covid case'",
    .source = "The model output of the CDC's FluSight hub.",
};

enum { SUNDAY = 6, SATURDAY = 5 };

/* The forecasts of one file. Of samples, each region and sample is a group. */
struct part {
    struct forecast_table forecasts;
    const struct column *fractions; /* NULL if absent */
};

struct submission {
    const char *target, *value, *by;
    bool fractions;
    double origin;

    const char *rate_target; /* NULL for no categories */
    struct sweep stable, large;
    double *last_weeks, *populations; /* per group of the quantiles */
};

static bool is_saturday(double day) {
    return calendar_weekday((int32_t)day) == SATURDAY;
}

static struct part read_part(const struct submission *submission, const char *path) {
    struct table *table = table_open(path);
    const bool samples = table_find(table, "quantile") == NO_FIELD;
    if (samples && table_find(table, "sample") == NO_FIELD)
        table_fail_header(table, "no column 'quantile' or 'sample'; covid-forecast --quantiles and "
                                 "forecast-quantiles write the first");
    struct part part = {0};
    if (table_find(table, FRACTIONS_COLUMN) != NO_FIELD)
        part.fractions = table_column(table, FRACTIONS_COLUMN, COLUMN_NUMBER, NULL);
    const char *by = submission->by;
    part.forecasts = forecast_table_read(
        table, submission->value ? submission->value : forecast_value_name(table, NULL),
        samples ? cli_format("%s,sample", by ? by : "region") : by, NULL, false);
    if (part.forecasts.groups.key_count != 1 + (size_t)samples)
        table_fail_header(table, "name the one column of locations with --by");
    if (part.forecasts.count == 0)
        cli_fail("%s: there are no forecasts to submit", table->path);
    return part;
}

static double choose_origin(const struct forecast_table *forecasts, const char *reference_date) {
    if (reference_date) {
        const int32_t day = date_option("reference-date", reference_date);
        if (!is_saturday(day))
            cli_misuse("--reference-date: %s is not a Saturday", reference_date);
        return day - 7;
    }
    double latest = -INFINITY;
    double saturday = -INFINITY;
    for (size_t i = 0; i < forecasts->count; i++) {
        const double origin = forecasts->items[i].origin;
        latest = fmax(latest, origin);
        saturday = is_saturday(origin) ? fmax(saturday, origin) : saturday;
    }
    if (latest - saturday >= 7)
        cli_fail("%s: a hub's weeks end on Saturdays, and the latest origin, %s, is not one; "
                 "forecast daily counts from a Saturday with --origins%s",
                 forecasts->table->path, time_text(latest, true),
                 calendar_weekday((int32_t)latest) == SUNDAY
                     ? ", and if weekly ones are dated by their first day, give --week-start to "
                       "covid-clean"
                     : "; weeks that end on another day cannot be submitted");
    if (saturday < latest)
        cli_note("took the origin %s, the latest Saturday", time_text(saturday, true));
    return saturday;
}

/* People open submissions in spreadsheets, which run such a cell. */
static bool is_formula(const char *text) {
    text += strspn(text, " \t\r\n");
    return *text && strchr("=+-@", *text);
}

static const char *key_of(const struct forecast_table *forecasts, size_t key, uint32_t row) {
    const struct column *column = forecasts->groups.keys[key];
    return labels_text(column->labels, column->ids[row]);
}

static size_t row_count(const struct forecast *forecast) {
    return forecast->length * (forecast->levels ? forecast->levels : 1);
}

static uint32_t row_at(const struct forecast *forecast, size_t i) {
    return forecast->levels ? forecast->quantile_rows[i] : forecast->rows[i];
}

/* Returns the largest value. */
static double check_forecast(const struct forecast_table *forecasts,
                             const struct forecast *forecast) {
    const double *values = forecasts->value->numbers;
    if (is_formula(key_of(forecasts, 0, *forecast->rows)))
        table_fail(forecasts->table, *forecast->rows, forecasts->groups.keys[0],
                   "a spreadsheet would take '%s' for a formula; rename that location",
                   key_of(forecasts, 0, *forecast->rows));
    double largest = 0;
    for (size_t i = 0; i < row_count(forecast); i++) {
        const uint32_t row = row_at(forecast, i);
        if (forecasts->days && forecasts->days->numbers[row] != 7)
            table_fail(forecasts->table, row, forecasts->days,
                       "a hub takes week totals; give --weekly to covid-forecast or "
                       "forecast-quantiles");
        if (!is_saturday(forecasts->time->numbers[row]))
            table_fail(forecasts->table, row, forecasts->time, "%s is not a Saturday",
                       time_text(forecasts->time->numbers[row], true));
        if (!(values[row] >= 0))
            table_fail(forecasts->table, row, forecasts->value,
                       "a hub takes no missing or negative value");
        if (forecast->levels && i % forecast->levels > 0 &&
            values[row] < values[row_at(forecast, i - 1)])
            table_fail(forecasts->table, row, forecasts->value,
                       "this quantile is below that of a lower level");
        largest = fmax(largest, values[row]);
    }
    return largest;
}

/* Fails unless the forecasts of the origin are fit for a hub. Returns whether they are no counts.
 */
static bool check_part(const struct part *part, double origin) {
    const struct forecast_table *forecasts = &part->forecasts;
    const struct column *location = forecasts->groups.keys[0];
    bool *found = cli_allocate(location->labels->count, sizeof *found);
    size_t count = 0;
    double largest = 0;
    bool marked = false;
    for (const struct forecast *forecast = forecasts->items;
         forecast < forecasts->items + forecasts->count; forecast++) {
        if (forecast->origin != origin)
            continue;
        largest = fmax(largest, check_forecast(forecasts, forecast));
        marked |= part->fractions && part->fractions->numbers[*forecast->rows] > 0;
        count += !found[location->ids[*forecast->rows]];
        found[location->ids[*forecast->rows]] = true;
    }
    free(found);
    if (count == 0)
        cli_fail("%s: no forecast has the origin %s, a week before the reference date",
                 forecasts->table->path, time_text(origin, true));
    if (count < location->labels->count)
        cli_note("left out %zu of %u locations, which have no forecast from %s",
                 location->labels->count - count, location->labels->count, time_text(origin, true));
    return marked || largest <= 1;
}

/* A new array: each group's last week as known at the origin, corrected for the usual revision. */
static double *read_last_weeks(const char *path, const struct forecast_table *forecasts,
                               double origin) {
    const struct series_table history = pool_table_read(
        table_open(path), (struct series_columns){.by = forecasts->groups.keys[0]->name});
    const size_t count = history.groups.count;
    if (count == 0 || !history.clock.is_date)
        cli_fail("%s: --history needs a series with dates", path);
    const struct vintages vintages = history.revised
                                         ? vintages_split(history.revised, history.items, count)
                                         : (struct vintages){0};
    size_t known = 0;
    while (known < vintages.count && vintages.last[known] < origin)
        known++;
    struct pool pool = pool_table_take(
        &history, known < vintages.count ? vintages.items + known * count : history.items,
        history.items->step);
    struct weeks weeks;
    cli_check(pool_weeks(&pool, origin, &weeks));
    cli_check(weeks_correct(&weeks, &pool, pool_table_reports(&vintages, count), known));
    double *of_series = cli_allocate(count, sizeof *of_series);
    for (size_t series = 0, place = 0; series < count; series++)
        of_series[series] = place < weeks.regions && weeks.members[place] == series
                                ? weeks.values[(weeks.count - 1) * weeks.stride + place++]
                                : NAN;
    uint32_t *matches =
        groups_match(&forecasts->groups, forecasts->table, &history.groups, history.table);
    double *last_weeks = cli_allocate(forecasts->groups.count, sizeof *last_weeks);
    for (size_t group = 0; group < forecasts->groups.count; group++)
        last_weeks[group] = matches[group] == NO_LABEL ? NAN : of_series[matches[group]];
    free(matches);
    free(of_series);
    weeks_free(&weeks);
    pool_table_release(&pool);
    return last_weeks;
}

static void prepare_categories(struct submission *submission,
                               const struct forecast_table *forecasts, const char *history,
                               const char *population) {
    if (forecasts->items->levels < 2 || submission->fractions)
        cli_fail("%s: --rate-change needs two or more quantiles of counts", forecasts->table->path);
    submission->last_weeks = read_last_weeks(history, forecasts, submission->origin);
    submission->populations = population_table_match(population, &forecasts->groups, true);
    size_t lacking = 0;
    for (size_t group = 0; group < forecasts->groups.count; group++)
        lacking += isnan(submission->last_weeks[group] + submission->populations[group]) ? 1 : 0;
    if (lacking == forecasts->groups.count)
        cli_fail("no location has both a population in %s and the week to %s in %s", population,
                 time_text(submission->origin, true), history);
    if (lacking > 0)
        cli_note("no categories for %zu location%s without a population or a last week", lacking,
                 plural(lacking));
}

/* The cell that was put last ends with a comma in place of its tab. */
static void comma(struct output *output) {
    output->buffer.bytes[output->buffer.size - 1] = ',';
}

static void put_csv_text(struct output *output, const char *text) {
    const bool quoted = strpbrk(text, ",\"\r\n");
    buffer_append(&output->buffer, "\"", quoted);
    for (; *text; text++) {
        buffer_append(&output->buffer, text, 1);
        buffer_append(&output->buffer, "\"", *text == '"');
    }
    put_cells(output, quoted ? "\"," : ",");
}

/* The cells up to output_type. */
static void put_task(struct output *output, const struct forecast_table *forecasts, uint32_t row,
                     double origin, const char *target, const char *type) {
    const double time = forecasts->time->numbers[row];
    put_time(output, origin + 7, true);
    comma(output);
    put_real(output, (time - origin) / 7 - 1);
    comma(output);
    put_csv_text(output, target);
    put_time(output, time, true);
    comma(output);
    put_csv_text(output, key_of(forecasts, 0, row));
    put_csv_text(output, type);
}

/* A hub wants a sample's name to belong to one location. Equal numbers still go together. */
static void put_values(struct output *output, const struct submission *submission,
                       const struct forecast_table *forecasts, const struct forecast *forecast) {
    char *sample = forecast->levels ? NULL
                                    : cli_format("%s_%s", key_of(forecasts, 0, *forecast->rows),
                                                 key_of(forecasts, 1, *forecast->rows));
    for (size_t i = 0; i < row_count(forecast); i++) {
        const uint32_t row = row_at(forecast, i);
        const double value = forecasts->value->numbers[row];
        put_task(output, forecasts, row, forecast->origin, submission->target,
                 sample ? "sample" : "quantile");
        if (sample)
            put_csv_text(output, sample);
        else
            put_real(output, forecasts->quantile->numbers[row]);
        comma(output);
        put_real(output, submission->fractions ? value : round(value));
        end_row(output);
    }
    free(sample);
}

static void put_categories(struct output *output, const struct submission *submission,
                           const struct forecast_table *forecasts,
                           const struct forecast *forecast) {
    static const char *const names[RATE_CATEGORIES] = {"large_decrease", "decrease", "stable",
                                                       "increase", "large_increase"};
    const double last_week = submission->last_weeks[forecast->group];
    const double people = submission->populations[forecast->group] / 1e5;
    struct quantile_set set = {0};
    for (size_t i = 0; i < forecast->length && !isnan(last_week + people); i++) {
        const double ahead =
            (forecasts->time->numbers[forecast->rows[i]] - forecast->origin) / 7 - 1;
        if (ahead < 0 || ahead >= (double)submission->stable.count || forecast->levels < 2)
            continue;
        double chances[RATE_CATEGORIES];
        quantile_set_fill(&set, forecasts, forecast, i);
        rate_change_chances(set.levels, set.values, set.count, last_week,
                            people * submission->stable.values[(size_t)ahead],
                            people * submission->large.values[(size_t)ahead], chances);
        for (size_t k = 0; k < RATE_CATEGORIES; k++) {
            put_task(output, forecasts, forecast->rows[i], forecast->origin,
                     submission->rate_target, "pmf");
            put_csv_text(output, names[k]);
            put_real(output, chances[k]);
            end_row(output);
        }
    }
    free(set.levels);
}

static void put_part(const struct submission *submission, const struct forecast_table *forecasts,
                     bool categories) {
    for (size_t i = 0; i < forecasts->count; i++)
        if (forecasts->items[i].origin == submission->origin)
            (categories ? put_categories : put_values)(output_standard(), submission, forecasts,
                                                       &forecasts->items[i]);
}

int main(int argc, char **argv) {
    struct submission submission = {.stable = {"0.3,0.5,0.7,1"}, .large = {"1.7,3,4,5"}};
    const char *reference_date = NULL;
    const char *samples_path = NULL;
    const char *history = NULL;
    const char *population = NULL;
    const struct option_spec options[] = {
        OPTION_TEXT("target", &submission.target, "NAME",
                    "The hub's name of what is forecast, such as 'wk inc flu hosp' (required)"),
        OPTION_TEXT("reference-date", &reference_date, "DATE",
                    "The Saturday to submit for (default: that after the latest origin)"),
        OPTION_FLAG("fractions", &submission.fractions, "Never round the values to whole counts"),
        OPTION_TEXT("samples", &samples_path, "FILE", "Add these samples to the quantiles"),
        OPTION_TEXT("rate-change", &submission.rate_target, "NAME",
                    "Add the chances of FluSight's five categories under this target, such as "
                    "'wk flu hosp rate change'; it needs the next two options"),
        OPTION_TEXT("history", &history, "FILE", "The series that was forecast"),
        OPTION_TEXT("population", &population, "FILE", "A table of the locations' populations"),
        OPTION_SWEEP(
            "stable", &submission.stable, 0, 1e5,
            "For each horizon, the change per 100,000 people under which a rate is stable"),
        OPTION_SWEEP("large", &submission.large, 0, 1e5, "The same, from which a change is large"),
        OPTION_TEXT("columns", &submission.value, "COL",
                    "Column of values (default: cases, or the last)"),
        OPTION_TEXT("by", &submission.by, "COL", "Column of locations (default: region)"),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!submission.target || !*submission.target)
        cli_misuse("--target NAME is required");
    if (is_formula(submission.target) ||
        (submission.rate_target && is_formula(submission.rate_target)))
        cli_misuse("a spreadsheet would take this target for a formula");
    if (!submission.rate_target != !history || !history != !population)
        cli_misuse("--rate-change, --history and --population go together");
    if (submission.stable.count != submission.large.count)
        cli_misuse("--stable and --large need as many rates");

    const struct part part = read_part(&submission, path);
    const struct part samples = samples_path ? read_part(&submission, samples_path) : part;
    if (samples_path && (samples.forecasts.quantile || !part.forecasts.quantile))
        cli_fail("--samples adds a table of samples to one of quantiles");
    submission.origin = choose_origin(&part.forecasts, reference_date);
    submission.fractions |= check_part(&part, submission.origin);
    if (samples_path)
        check_part(&samples, submission.origin);
    if (submission.rate_target)
        prepare_categories(&submission, &part.forecasts, history, population);

    put_cells(output_standard(), "reference_date,horizon,target,target_end_date,location,"
                                 "output_type,output_type_id,value\n");
    put_part(&submission, &part.forecasts, false);
    if (samples_path)
        put_part(&submission, &samples.forecasts, false);
    if (submission.rate_target)
        put_part(&submission, &part.forecasts, true);
    return output_finish();
}
