/* The Gregorian calendar. A day is a count from 1970-01-01, and a month one from January of year 0.
 * Years are reckoned from 1 March, which puts the leap day last and makes the months regular. */
#pragma once

#include <stdint.h>

enum { DAYS_TO_1970 = 719468, SECONDS_PER_DAY = 86400 };

/* 0001-01-01 and 9999-12-31 */
enum { FIRST_DAY = -719162, LAST_DAY = 2932896 };

/* The first day of a month of the year 1 or later. */
static inline int32_t calendar_month_start(uint32_t month) {
    const uint32_t years = (month - 2) / 12;
    const uint32_t from_march = (month - 2) % 12;
    return (int32_t)(365 * years + years / 4 - years / 100 + years / 400 +
                     (153 * from_march + 2) / 5 - DAYS_TO_1970);
}

static inline uint32_t calendar_month_of(int32_t day) {
    const uint32_t quarter_days = 4 * (uint32_t)(day + DAYS_TO_1970) + 3;
    const uint32_t in_century = quarter_days % 146097 | 3;
    const uint32_t years = 100 * (quarter_days / 146097) + in_century / 1461;
    return 12 * years + 2 + (5 * (in_century % 1461 / 4) + 2) / 153;
}

/* From 1. */
static inline int32_t calendar_day_of_month(int32_t day) {
    return day - calendar_month_start(calendar_month_of(day)) + 1;
}

/* The year in which a day's season began. A season runs from July to June. */
static inline uint32_t calendar_season(int32_t day) {
    return (calendar_month_of(day) - 6) / 12;
}

/* From Monday = 0. */
static inline int32_t calendar_weekday(int32_t day) {
    return (day % 7 + 10) % 7;
}

/* The same day of another month, or its last if it has no such day. A last day stays the last. */
static inline int32_t calendar_move(int32_t day, uint32_t month) {
    const int32_t last = calendar_month_start(month + 1) - 1;
    const int32_t same = calendar_month_start(month) + calendar_day_of_month(day) - 1;
    return same > last || calendar_day_of_month(day + 1) == 1 ? last : same;
}

/* The last day of a year's week, from 1. Week 1 is the one that holds 4 January, both for ISO's
 * weeks, which start on Monday (0), and for the MMWR's, which start on Sunday (6). */
static inline int32_t calendar_week_end(uint32_t year, int32_t week, int32_t first_weekday) {
    const int32_t fourth = calendar_month_start(12 * year) + 3;
    return fourth - (calendar_weekday(fourth) - first_weekday + 7) % 7 + 7 * week - 1;
}
