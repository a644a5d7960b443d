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
                 "Lower-middle-income countries,Low-income countries,*excl.*"
#define NHSN_TOTALS US_TOTALS ",Region [0-9]*"

enum { MMWR_WEEKS = 1, SEVERAL_DISEASES = 2 };

/* A file has a layout if it has the `date`, `region` and `also` columns and one of the counts. The
 * first that fits wins, and so does the first of the `new_cases` that is present, unless they are
 * different diseases. */
static const struct known {
    const char *publisher, *date, *region, *also, *new_cases, *cumulative, *totals;
    unsigned traits;
} known[] = {
    {"the New York Times", "date", "county,state", "fips,deaths", NULL, "cases,deaths", US_TOTALS,
     0},
    {"the New York Times", "date", "state", "fips,deaths", NULL, "cases,deaths", US_TOTALS, 0},
    {"Johns Hopkins", NULL, "Province_State", "Country_Region", NULL, NULL, US_TOTALS, 0},
    {"Johns Hopkins", NULL, "Country/Region", "Province/State", NULL, NULL, WORLD_TOTALS, 0},
    {"Our World in Data", "date", "location", "total_cases", "new_cases,new_deaths",
     "total_cases,total_deaths", OWID_TOTALS, 0},
    {"Our World in Data", "date", "country", "total_cases", "new_cases,new_deaths",
     "total_cases,total_deaths", OWID_TOTALS, 0},
    {"the ECDC", "dateRep", "countriesAndTerritories", NULL, "cases,deaths,cases_weekly", NULL,
     WORLD_TOTALS ",EU/EEA (total)", 0},
    {"the WHO", "Date_reported", "Country", NULL, "New_cases,New_deaths",
     "Cumulative_cases,Cumulative_deaths", WORLD_TOTALS, 0},
    {"the US CDC", "submission_date", "state", NULL, "new_case,new_death", "tot_cases,tot_death",
     US_TOTALS, 0},
    {"ILINet", "YEAR,WEEK", "REGION", "REGION TYPE", "ILITOTAL", NULL, US_TOTALS, MMWR_WEEKS},
    {"ILINet", "epiweek", "region", "wili", "num_ili,wili,ili", NULL, "nat", MMWR_WEEKS},
    {"the NHSN", "weekendingdate", "jurisdiction", NULL,
     "totalconfc19newadm,totalconfflunewadm,totalconfrsvnewadm", NULL, NHSN_TOTALS,
     SEVERAL_DISEASES},
    {"the NHSN", "Week Ending Date", "Geographic aggregation", NULL,
     "Total COVID-19 Admissions,Total Influenza Admissions,Total RSV Admissions", NULL, NHSN_TOTALS,
     SEVERAL_DISEASES},
    {"COVIDcast", "time_value", "geo_value", "signal", "value", NULL, US_TOTALS, MMWR_WEEKS},
    {"COVIDcast", "time_value", "geo_value", NULL, "cases,value,deaths", NULL, US_TOTALS,
     MMWR_WEEKS},
    {"a forecast hub", "date", "location", "location_name", "value", NULL, US_TOTALS, 0},
    {"a forecast hub", "target_end_date", "location", NULL, "observation", NULL, US_TOTALS, 0},
    {"a forecast hub", "date", "location", NULL, "observation", NULL, US_TOTALS, 0},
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
static const char *cases_column(const struct table *table, const char *names, bool only_one) {
    const struct list list = list_split(names, ',');
    const char *found = NULL;
    for (size_t i = 0; i < list.count; i++) {
        if (strcasestr(list.items[i], "death") || table_find(table, list.items[i]) == NO_FIELD)
            continue;
        if (found && only_one)
            cli_fail("%s: there are counts of several diseases; pick one with --value '%s' or "
                     "--value '%s'",
                     table->path, found, list.items[i]);
        found = found ? found : list.items[i];
    }
    return found;
}

/* COVIDcast uses one layout for counts, rates and surveys. */
static enum count_kind signal_kind(const struct table *table, const struct case_columns *given) {
    const char *picked = given->where ? strcasestr(given->where, "signal=") : NULL;
    const char *signal = picked ? picked : table_peek(table, 0, table_find(table, "signal"));
    if (has_word(signal, "cumulative"))
        return COUNTS_CUMULATIVE;
    if (*signal && !picked && !given->value && !has_word(signal, "incidence,admissions,visits"))
        cli_fail(
            "%s:%zu: column 'signal': '%s' is not a count of cases, as confirmed_incidence_num "
            "is; to take it all the same, give --value value",
            table->path, table_line(table, 0), signal);
    return COUNTS_NEW;
}

static enum count_kind kind_by_name(const char *name) {
    const bool cumulative = has_word(name, CUMULATIVE_WORDS);
    if (cumulative == has_word(name, NEW_WORDS))
        return COUNTS_UNKNOWN;
    return cumulative ? COUNTS_CUMULATIVE : COUNTS_NEW;
}

static void adopt(const struct table *table, const struct known *candidate,
                  struct case_layout *layout) {
    struct case_columns *columns = &layout->columns;
    if (layout->by_date != !candidate->date || !has_all(table, candidate->date) ||
        !has_all(table, candidate->region) || !has_all(table, candidate->also))
        return;
    const char *value = columns->value;
    if (!value && columns->kind == COUNTS_CUMULATIVE)
        value = cases_column(table, candidate->cumulative, false);
    value = value ? value
                  : cases_column(table, candidate->new_cases, candidate->traits & SEVERAL_DISEASES);
    value = value ? value : cases_column(table, candidate->cumulative, false);
    if (!value && !layout->by_date)
        return;

    enum count_kind kind = COUNTS_UNKNOWN;
    if (layout->by_date || list_has(candidate->cumulative, value))
        kind = COUNTS_CUMULATIVE;
    else if (list_has(candidate->new_cases, value) || (candidate->traits && !kind_by_name(value)))
        kind = list_has(candidate->also, "signal") ? signal_kind(table, columns) : COUNTS_NEW;
    layout->publisher = candidate->publisher;
    layout->totals = candidate->totals;
    layout->mmwr = candidate->traits & MMWR_WEEKS;
    columns->value = value;
    columns->date = columns->date ? columns->date : candidate->date;
    /* The nation's REGION is X in ILINet, and its REGION TYPE is National. */
    const size_t region = table_find(table, candidate->region);
    const bool national = region != NO_FIELD && strcmp(table_peek(table, 0, region), "X") == 0 &&
                          list_has(candidate->also, "REGION TYPE");
    columns->region = columns->region ? columns->region
                      : national      ? candidate->also
                                      : candidate->region;
    columns->kind = columns->kind ? columns->kind : kind;
}

/* The first column with a name of a place. A province that is blank for some countries gives way.
 */
static const char *usual_region(const struct table *table) {
    const struct list names =
        list_split("region,location,state,province,country,county,area,district,city,fips,"
                   "jurisdiction,geography,area_name,country_name,location_name,entity",
                   ',');
    const char *found = NULL;
    for (size_t i = 0; i < names.count; i++) {
        const size_t field = table_find(table, names.items[i]);
        bool filled = field != NO_FIELD;
        found = filled && !found ? names.items[i] : found;
        for (size_t row = 0; row < table_peek_rows(table) && filled; row++)
            filled = *table_peek(table, row, field);
        if (filled && (found == names.items[i] || has_word(names.items[i], "country")))
            return names.items[i];
    }
    return found;
}

static const char *only_labels(const struct table *table) {
    const char *found = NULL;
    size_t count = 0;
    for (size_t field = 0; field < table->width; field++)
        if (!date_is(table->names[field]) && !table_is_numeric(table, field)) {
            found = table->names[field];
            count++;
        }
    return count == 1 ? found : NULL;
}

static void find_usual_columns(const struct table *table, struct case_layout *layout) {
    struct case_columns *columns = &layout->columns;
    if (!columns->region && !columns->wide)
        columns->region = usual_region(table);
    if (layout->by_date && !columns->region)
        columns->region = only_labels(table);
    if (layout->by_date || columns->wide || columns->line_list)
        return;
    if (!columns->value)
        columns->value = table_first_of(
            table,
            "cases,new_cases,confirmed,total_cases,count,value,observation,cumulative_cases");
    if (!columns->value)
        table_fail_header(table, "name the column of counts with --value; or give --wide if there "
                                 "is one for each region, or --line-list if each row is a case");
}

struct case_layout case_layout_find(const struct table *table, const struct case_columns *given) {
    if (!given->value &&
        (table_find(table, "output_type") != NO_FIELD || has_all(table, "origin,horizon") ||
         has_all(table, "forecast_date,quantile")))
        table_fail_header(table, "this is a table of forecasts, not of reported case counts");
    struct case_layout layout = {.columns = *given, .totals = WORLD_TOTALS};
    const bool may_be_known = !given->wide && !given->line_list;
    for (size_t field = 0; field < table->width; field++)
        layout.by_date |=
            date_is(table->names[field]) && may_be_known && !given->value && !given->date;
    for (size_t i = 0; i < sizeof known / sizeof *known && may_be_known && !layout.publisher; i++)
        adopt(table, &known[i], &layout);
    if (!layout.publisher)
        find_usual_columns(table, &layout);
    struct case_columns *columns = &layout.columns;
    if (!columns->kind && columns->value)
        columns->kind = kind_by_name(columns->value);
    if (given->line_list)
        columns->kind = COUNTS_NEW;
    else if (!layout.by_date && !list_has(columns->date, "as_of"))
        layout.as_of = table_first_of(table, layout.mmwr ? "as_of,issue,version" : "as_of");
    return layout;
}
