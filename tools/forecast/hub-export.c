#include "schema/forecast_table.h"
#include "table/date.h"

static const struct about about = {
    .purpose = "Write weekly quantiles as one submission to a forecast hub.\n\n"
               "Weeks end on Saturdays. The reference date is the Saturday after the origin, so "
               "the hub's horizon is ours minus 1. Regions become locations as they are spelt.",
    .input = "quantiles of week totals: region, origin, date, days, quantile and cases.",
    .output = "CSV with reference_date, horizon, target, target_end_date, location, output_type, "
              "output_type_id and value.",
    .example = "gen-cases | covid-clean > cases.tsv\n"
               "covid-forecast --weekly --origins all cases.tsv |\n"
               "forecast-quantiles --truth cases.tsv | hub-export --target 'wk inc covid case'",
    .source = "The model output of the CDC's FluSight hub.",
};

struct hub_request {
    const char *target;
    const char *reference_date; /* NULL for the latest that the forecasts allow */
    bool fractions;             /* in place of whole counts */
};

enum { SATURDAY = 5 };

static bool is_saturday(double day) {
    return date_weekday((int32_t)day) == SATURDAY;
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
                 "forecast from a Saturday with --origins",
                 forecasts->table->path, time_text(latest, true));
    if (saturday < latest)
        cli_note("took the origin %s, the latest Saturday", time_text(saturday, true));
    return saturday;
}

static void check_forecast(const struct forecast_table *forecasts,
                           const struct forecast *forecast) {
    const double *values = forecasts->value->numbers;
    for (size_t i = 0; i < forecast->length * forecast->levels; i++) {
        const uint32_t row = forecast->quantile_rows[i];
        if (forecasts->days && forecasts->days->numbers[row] != 7)
            table_fail(forecasts->table, row, forecasts->days,
                       "a hub takes week totals; give --weekly to forecast-quantiles");
        if (!is_saturday(forecasts->time->numbers[row]))
            table_fail(forecasts->table, row, forecasts->time, "%s is not a Saturday",
                       time_text(forecasts->time->numbers[row], true));
        if (!(values[row] >= 0))
            table_fail(forecasts->table, row, forecasts->value,
                       "a hub takes no missing or negative value");
        if (i % forecast->levels > 0 && values[row] < values[forecast->quantile_rows[i - 1]])
            table_fail(forecasts->table, row, forecasts->value,
                       "this quantile is below that of a lower level");
    }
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

static void put_hub_rows(const struct forecast_table *forecasts, const struct forecast *forecast,
                         const struct hub_request *request) {
    struct output *output = output_standard();
    const struct column *location = forecasts->groups.keys[0];
    const double reference = forecast->origin + 7;
    for (size_t i = 0; i < forecast->length * forecast->levels; i++) {
        const uint32_t row = forecast->quantile_rows[i];
        const double time = forecasts->time->numbers[row];
        const double value = forecasts->value->numbers[row];
        put_time(output, reference, true);
        comma(output);
        put_real(output, (time - reference) / 7);
        comma(output);
        put_csv_text(output, request->target);
        put_time(output, time, true);
        comma(output);
        put_csv_text(output, labels_text(location->labels, location->ids[row]));
        put_csv_text(output, "quantile");
        put_real(output, forecasts->quantile->numbers[row]);
        comma(output);
        put_real(output, request->fractions ? value : round(value));
        end_row(output);
    }
}

static void put_hub_file(const struct forecast_table *forecasts,
                         const struct hub_request *request) {
    if (!forecasts->quantile)
        table_fail_header(forecasts->table, "no column 'quantile'; forecast-quantiles adds it");
    if (forecasts->groups.key_count != 1)
        table_fail_header(forecasts->table, "name the one column of locations with --by");
    if (forecasts->count == 0)
        cli_fail("%s: there are no forecasts to submit", forecasts->table->path);
    const double origin = choose_origin(forecasts, request->reference_date);
    size_t found = 0;
    for (size_t i = 0; i < forecasts->count; i++)
        if (forecasts->items[i].origin == origin) {
            check_forecast(forecasts, &forecasts->items[i]);
            found++;
        }
    if (found == 0)
        cli_fail("%s: no forecast has the origin %s, a week before the reference date",
                 forecasts->table->path, time_text(origin, true));
    if (found < forecasts->groups.count)
        cli_note("left out %zu of %zu locations, which have no forecast from %s",
                 forecasts->groups.count - found, forecasts->groups.count, time_text(origin, true));

    put_cells(output_standard(), "reference_date,horizon,target,target_end_date,location,"
                                 "output_type,output_type_id,value\n");
    for (size_t i = 0; i < forecasts->count; i++)
        if (forecasts->items[i].origin == origin)
            put_hub_rows(forecasts, &forecasts->items[i], request);
}

int main(int argc, char **argv) {
    struct hub_request request = {0};
    const char *value = NULL;
    const char *by = NULL;
    const struct option_spec options[] = {
        OPTION_TEXT("target", &request.target, "NAME",
                    "The hub's name of what is forecast, such as 'wk inc flu hosp' (required)"),
        OPTION_TEXT("reference-date", &request.reference_date, "DATE",
                    "The Saturday to submit for (default: that after the latest origin)"),
        OPTION_FLAG("fractions", &request.fractions, "Do not round the values to whole counts"),
        OPTION_TEXT("columns", &value, "COL", "Column of values (default: cases, or the last)"),
        OPTION_TEXT("by", &by, "COL", "Column of locations (default: region)"),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!request.target || !*request.target)
        cli_misuse("--target NAME is required");

    struct table *table = table_open(path);
    if (!value)
        value = table_find(table, "cases") != NO_FIELD ? "cases" : table->names[table->width - 1];
    const struct forecast_table forecasts = forecast_table_read(table, value, by, NULL, false);
    put_hub_file(&forecasts, &request);
    return output_finish();
}
