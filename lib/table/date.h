/* Calendar dates, held as days since 1970-01-01. */
#pragma once

#include "num/calendar.h"
#include "table/period.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How to read three numbers such as 01/02/03. Dates with a month's name or a leading four-digit
 * year read the same in every order. */
enum date_order { DATE_DAY_FIRST, DATE_MONTH_FIRST, DATE_YEAR_FIRST };

/* Reads 2020-03-01, 2020/03/01, 20200301, 01.03.2020, 3/1/20, 1 Mar 2020, 1-Mar-20, March 1, 2020
 * and the like. A weekday may lead and a time of day may follow. False if it is no such date. */
bool date_parse(const char *text, enum date_order order, int32_t *day);

/* The time of day that follows a date, to the second and as a share of a day; 0 if there is none.
 * One with an offset such as +01:00 is given in UTC. */
double date_clock(const char *text);

/* Whether the text is a date in some order, or a week, month or quarter that needs no hints. */
bool date_is(const char *text);

/* Reads all the dates or periods of a column in one order: that of --date-format, or the one that
 * the dates themselves allow. Returns NULL, or a complaint to follow texts[*culprit]. */
const char *date_parse_all(const char *const *texts, size_t count, int32_t *days, size_t *culprit);

/* The same with what is known of the column. */
const char *date_parse_hinted(const char *const *texts, size_t count, struct date_hints hints,
                              int32_t *days, size_t *culprit);

/* The date that an option gives, or an exit as bad usage. */
int32_t date_option(const char *option, const char *text);

/* The same for a time that is a date or a number. */
double time_option(const char *option, const char *text, bool is_date);

/* For a year from 1 and a month from 1 to 12. False if the month has no such day. */
static inline bool date_from_parts(uint32_t year, uint32_t month, int32_t day, int32_t *result) {
    *result = calendar_month_start(12 * year + month - 1) + day - 1;
    return day > 0 && (day <= 28 || *result < calendar_month_start(12 * year + month));
}

/* From Monday = 0. */
static inline size_t date_weekday(int32_t day) {
    return (size_t)calendar_weekday(day);
}

/* Writes 2020-03-01, without a NUL, and returns the end. */
enum { DATE_SIZE = 10 };
char *date_format(char *text, int32_t day);
