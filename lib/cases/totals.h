/* From running totals to new cases, in spite of bad values and resets.
 *
 * The totals are read in order of time, and a count is made from nothing later than its own date.
 * A later total can only turn the last few counts into NaN, all of them up to its own date. So up
 * to any date that has a count, the result is what the totals up to that date alone would give. */
#pragma once

#include "num/series.h"

#include <stdint.h>

/* Why a count is not the plain difference of two totals. */
enum repair {
    REPAIR_NONE,
    REPAIR_CARRIED,   /* there is no total, so the count is 0 and the next has its cases */
    REPAIR_BAD_TOTAL, /* the total broke from its neighbours, or it comes back here */
    REPAIR_RESET,     /* the total starts again from 0 */
    REPAIR_NEGATIVE,  /* for clean_negatives */
    REPAIRS
};

enum {
    USUAL_ROWS = 14,   /* the counts by which another is judged */
    LONGEST_SPIKE = 3, /* rows for which a total may be too high, and still be withdrawn */
    LONGEST_DIP = 7,   /* rises after which a total that has not come back was corrected */
    SMALL_FIRST_TOTAL = 50
};

/* Whether the first total, which must be finite, is too large for one date: over SMALL_FIRST_TOTAL,
 * and over five times any of the next USUAL_ROWS rises. */
bool totals_start_under_way(const struct series *totals);

/* Gives rows 1 onward the rise since the last total, or 0 where there is none. The first total must
 * be finite; row 0 gets NaN. `repairs` gets REPAIR_CARRIED or REPAIR_NONE for each row. */
void totals_difference(struct series *totals, uint8_t *repairs);

/* Mends those differences, given the first total. A total that dips and comes back has its fall
 * taken from the rise that ends the dip. One that spikes and falls back is withdrawn, and the date
 * of the fall gets the cases since the last good total. Both keep the sum. A fall to about one
 * date's cases is a reset. Other falls stay as negative counts. */
void totals_repair(struct series *cases, double first_total, uint8_t *repairs);
