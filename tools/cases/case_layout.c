#include "case_layout.h"

#include "cli/list.h"
#include "table/date.h"

#include <stdlib.h>

#define WORLD_TOTALS "World,Global,Total,All"
#define US_TOTALS WORLD_TOTALS ",US,USA,United States"
#define OWID_TOTALS                                                                                \
    WORLD_TOTALS ",Africa,Asia,Europe,North America,South America,Oceania,European Union,"         \
                 "European Union (27),High income,Upper middle income,Lower middle income,"        \
                 "Low income,High-income countries,Upper-middle-income countries,"                 \
                 "Lower-middle-income countries,Low-income countries,Asia excl. China,"            \
                 "World excl. China,World excl. China and South Korea"

/* A file has a layout if it has the `date`, `region` and `also` columns and one of the counts. The
 * first that fits wins, and so does the first of the `new_cases` that is present. */
static const struct known {
    const char *publisher, *date, *region, *also, *new_cases, *cumulative, *totals;
} known[] = {
    {"the New York Times", "date", "county,state", "fips,deaths", NULL, "cases,deaths", US_TOTALS},
    {"the New York Times", "date", "state", "fips,deaths", NULL, "cases,deaths", US_TOTALS},
    {"Johns Hopkins", NULL, "Province_State", "Country_Region", NULL, NULL, US_TOTALS},
    {"Johns Hopkins", NULL, "Country/Region", "Province/State", NULL, NULL, WORLD_TOTALS},
    {"Our World in Data", "date", "location", "total_cases", "new_cases,new_deaths",
     "total_cases,total_deaths", OWID_TOTALS},
    {"Our World in Data", "date", "country", "total_cases", "new_cases,new_deaths",
     "total_cases,total_deaths", OWID_TOTALS},
    {"the ECDC", "dateRep", "countriesAndTerritories", NULL, "cases,deaths,cases_weekly", NULL,
     WORLD_TOTALS ",EU/EEA (total)"},
    {"the WHO", "Date_reported", "Country", NULL, "New_cases,New_deaths",
     "Cumulative_cases,Cumulative_deaths", WORLD_TOTALS},
    {"the US CDC", "submission_date", "state", NULL, "new_case,new_death", "tot_cases,tot_death",
     US_TOTALS},
    {"COVIDcast", "time_value", "geo_value", "signal", "value", NULL, US_TOTALS},
    {"COVIDcast", "time_value", "geo_value", NULL, "cases,deaths", NULL, US_TOTALS},
    {"a forecast hub", "date", "location", "location_name", "value", NULL, US_TOTALS},
    {"a forecast hub", "target_end_date", "location", NULL, "observation", NULL, US_TOTALS},
};

static bool has_all(const struct table *table, const char *names) {
    struct list list = list_split(names, ',');
    bool all = true;
    for (size_t i = 0; i < list.count; i++)
        all = all && table_find(table, list.items[i]) != NO_FIELD;
    list_free(&list);
    return all;
}

/* The layout's column of cases, never its deaths. */
static const char *cases_column(const struct table *table, const char *names) {
    const struct list list = list_split(names, ',');
    for (size_t i = 0; i < list.count; i++)
        if (!strcasestr(list.items[i], "death") && table_find(table, list.items[i]) != NO_FIELD)
            return list.items[i];
    return NULL;
}

/* COVIDcast uses one layout for counts, rates and surveys. */
static enum count_kind signal_kind(const struct table *table) {
    const size_t field = table_find(table, "signal");
    const char *signal = table_peek(table, 0, field);
    if (!*signal || strcasestr(signal, "_incidence_num") ||
        strcasecmp(signal, "confirmed_admissions_covid_1d") == 0)
        return COUNTS_NEW;
    if (strcasestr(signal, "_cumulative_num"))
        return COUNTS_CUMULATIVE;
    cli_fail("%s:%zu: column 'signal': '%s' is not a count of cases, as confirmed_incidence_num is",
             table->path, table_line(table, 0), signal);
}

static bool adopt(const struct table *table, const struct known *candidate,
                  struct case_layout *layout) {
    struct case_columns *columns = &layout->columns;
    if (layout->by_date != !candidate->date || !has_all(table, candidate->date) ||
        !has_all(table, candidate->region) || !has_all(table, candidate->also))
        return false;
    const char *value = columns->value;
    if (!value && columns->kind == COUNTS_CUMULATIVE)
        value = cases_column(table, candidate->cumulative);
    value = value ? value : cases_column(table, candidate->new_cases);
    value = value ? value : cases_column(table, candidate->cumulative);
    if (!value && !layout->by_date)
        return false;

    enum count_kind kind = COUNTS_UNKNOWN;
    if (layout->by_date || list_has(candidate->cumulative, value))
        kind = COUNTS_CUMULATIVE;
    else if (list_has(candidate->new_cases, value))
        kind = list_has(candidate->also, "signal") && !columns->value ? signal_kind(table)
                                                                      : COUNTS_NEW;
    layout->publisher = candidate->publisher;
    layout->totals = candidate->totals;
    columns->value = value;
    columns->date = columns->date ? columns->date : candidate->date;
    columns->region = columns->region ? columns->region : candidate->region;
    columns->kind = columns->kind ? columns->kind : kind;
    return true;
}

/* The name of the only column that passes the test, or NULL. */
static const char *only_column(const struct table *table,
                               bool (*test)(const struct table *, size_t)) {
    const char *found = NULL;
    size_t count = 0;
    for (size_t field = 0; field < table->width; field++)
        if (test(table, field)) {
            found = table->names[field];
            count++;
        }
    return count == 1 ? found : NULL;
}

static bool holds_dates(const struct table *table, size_t field) {
    return date_is(table_peek(table, 0, field)) && !table_is_numeric(table, field);
}

static bool holds_labels(const struct table *table, size_t field) {
    return !date_is(table->names[field]) && !table_is_numeric(table, field);
}

static void guess_columns(const struct table *table, struct case_layout *layout) {
    struct case_columns *columns = &layout->columns;
    if (!columns->region && !columns->wide)
        columns->region = table_first_of(
            table, "region,location,state,province,country,county,area,district,city,fips");
    if (layout->by_date) {
        columns->region = columns->region ? columns->region : only_column(table, holds_labels);
        return;
    }
    columns->date = columns->date ? columns->date : table_first_of(table, "date");
    columns->date = columns->date ? columns->date : only_column(table, holds_dates);
    columns->date = columns->date ? columns->date : table_first_of(table, "day,week,time");
    if (!columns->date)
        table_fail_header(table, "name the column of dates with --date");
    if (!columns->value)
        columns->value = table_first_of(table, "cases,new_cases,confirmed,total_cases,count,value");
    if (!columns->value && !columns->wide)
        table_fail_header(table, "name the column of counts with --value, or give --wide if there "
                                 "is one for each region");
}

struct case_layout case_layout_find(const struct table *table, const struct case_columns *given) {
    if (!given->value &&
        (table_find(table, "output_type") != NO_FIELD || has_all(table, "origin,horizon") ||
         has_all(table, "forecast_date,quantile")))
        table_fail_header(table, "this is a table of forecasts, not of reported case counts");
    struct case_layout layout = {.columns = *given, .totals = WORLD_TOTALS};
    size_t dates = 0;
    for (size_t field = 0; field < table->width; field++)
        dates += date_is(table->names[field]);
    layout.by_date = dates > 0 && !given->wide && !given->value && !given->date;
    for (size_t i = 0; i < sizeof known / sizeof *known && !given->wide; i++)
        if (adopt(table, &known[i], &layout))
            return layout;
    guess_columns(table, &layout);
    return layout;
}
