/* Which column, or columns, of a table tell the time. */
#pragma once

#include "table/table.h"

#define TIME_NAMES "time,day,date,week,month,year"

/* These tell the time too, if none of the above does. */
#define OTHER_TIME_NAMES "datetime,timestamp,timestamp_start,epiweek,year_week,year_month,yr,t"

#define OPTION_TIME(target)                                                                        \
    OPTION_TEXT("time", target, "COL",                                                             \
                "Column of times, several such as year,week, or none for the order of the file "   \
                "(default: the first of " TIME_NAMES ", or the only column of dates)")

/* Asks for the time: the columns of `names`, or else those that the table's names show. A year
 * beside a week, a quarter, a month, or a month and a day, and a date beside an hour, become one
 * column called `date`. NULL if the table has no time, or for `none`. */
struct column *roles_time(struct table *table, const char *names);

/* Whether a column goes up (1) or down (-1) by one step through ten or more first rows; else 0. */
int roles_counter_direction(const struct table *table, size_t field);

/* As roles_time, for tools to which the order of the rows means cause and effect. Failing a name, a
 * first column that counts up is the time. It refuses one that counts down, years before the
 * present, and a table with a column for each month. */
struct column *roles_series_time(struct table *table, const char *names);
