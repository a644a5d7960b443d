/* Weeks, months and quarters, such as 2020-W01, 202445, 2022-01, Jan 2022 and 2022Q3. A week is
 * dated by its last day, and a month or a quarter by its first. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum date_unit { DATE_ANY_UNIT, DATE_DAYS, DATE_WEEKS, DATE_MONTHS, DATE_QUARTERS };
enum week_system { WEEKS_UNKNOWN, WEEKS_ISO, WEEKS_MMWR };

/* What a column's name or a known layout says. All zero is nothing. */
struct date_hints {
    enum date_unit unit; /* of a bare number beside a year; --weeks also makes that a week */
    enum week_system weeks;
};

/* What a column's name says. */
struct date_hints period_hints(const char *name);

/* Whether the text is spelt as a period. Six bare digits are one only if a unit is known. */
bool period_is(const char *text, struct date_hints hints);

/* Reads all the periods of a column. Weeks are numbered as --weeks says, else as the hints do, else
 * as a week 53 shows, else as the MMWR's for six digits and as ISO's otherwise. Returns NULL, or a
 * complaint to follow texts[*culprit]. */
const char *period_parse_all(const char *const *texts, size_t count, struct date_hints hints,
                             int32_t *days, size_t *culprit);
