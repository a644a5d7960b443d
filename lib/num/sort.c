/* A radix sort from the highest digit, which looks only at the bits in which the values differ. */
#include "num/sort.h"

#include "num/large.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { FEW = 24, WIDEST_DIGIT = 11, MOST_COUNTED = 1 << 14 };

struct __attribute__((packed)) entry {
    uint64_t key;
    uint32_t item;
};

/* A whole number that orders as the value does. */
static uint64_t key_of(double value) {
    uint64_t bits;
    memcpy(&bits, &(double){value + 0.0}, sizeof bits); /* makes -0 the same as 0 */
    return bits >> 63 ? -bits : bits | 1ULL << 63;
}

static void insert_each(struct entry *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const struct entry entry = entries[i];
        size_t place = i;
        for (; place > 0 && entries[place - 1].key > entry.key; place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

/* Leaves no entry further than FEW from its place. `spare` has room for as many entries. */
static void sort_roughly(struct entry *entries, struct entry *spare, size_t count) {
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    for (size_t i = 0; i < count; i++) {
        low = entries[i].key < low ? entries[i].key : low;
        high = entries[i].key > high ? entries[i].key : high;
    }
    if (low == high)
        return;
    const int span = 64 - __builtin_clzll(high - low);
    const int width = count >> WIDEST_DIGIT ? WIDEST_DIGIT : 64 - __builtin_clzll(count);
    const int shift = span > width ? span - width : 0;
    const size_t digits = (size_t)((high - low) >> shift) + 1;
    size_t ends[(1 << WIDEST_DIGIT) + 1];
    memset(ends, 0, (digits + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[((entries[i].key - low) >> shift) + 1]++;
    for (size_t digit = 1; digit < digits; digit++)
        ends[digit] += ends[digit - 1];
    for (size_t i = 0; i < count; i++)
        spare[ends[(entries[i].key - low) >> shift]++] = entries[i];
    memcpy(entries, spare, count * sizeof *entries);
    for (size_t digit = 0, first = 0; digit < digits; first = ends[digit++])
        if (ends[digit] - first > FEW)
            sort_roughly(entries + first, spare, ends[digit] - first);
}

/* Days, layers and the like need only be counted. False if the values are not whole steps, up to
 * MOST_COUNTED, from the first, or if memory is short. */
static bool sort_by_counting(uint32_t *items, size_t count, const double *values) {
    const double lowest = values[items[0]] - MOST_COUNTED;
    uint16_t *keys = malloc(count * sizeof *keys);
    uint32_t *unsorted = large_calloc(count + 2 * (size_t)MOST_COUNTED + 1, sizeof *unsorted);
    bool fits = keys && unsorted;
    uint32_t *starts = fits ? unsorted + count : NULL;
    for (size_t i = 0; i < count && fits; i++) {
        const double key = values[items[i]] - lowest;
        keys[i] = 0;
        if (key >= 0 && key < 2 * MOST_COUNTED)
            keys[i] = (uint16_t)key;
        fits = lowest + keys[i] == values[items[i]];
        unsorted[i] = items[i];
        starts[keys[i] + 1]++;
    }
    for (size_t key = 1; key < 2 * (size_t)MOST_COUNTED && fits; key++)
        starts[key] += starts[key - 1];
    for (size_t i = 0; i < count && fits; i++)
        items[starts[keys[i]]++] = unsorted[i];
    free(keys);
    free(unsorted);
    return fits;
}

enum status sort_by_value(uint32_t *items, size_t count, const double *values) {
    size_t ordered = 1;
    while (ordered < count && values[items[ordered - 1]] <= values[items[ordered]])
        ordered++;
    if (ordered >= count || (count > MOST_COUNTED && sort_by_counting(items, count, values)))
        return STATUS_OK;
    struct entry *entries = large_calloc(2 * count, sizeof *entries);
    if (!entries)
        return STATUS_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        entries[i] = (struct entry){key_of(values[items[i]]), items[i]};
    if (count > FEW)
        sort_roughly(entries, entries + count, count);
    insert_each(entries, count);
    for (size_t i = 0; i < count; i++)
        items[i] = entries[i].item;
    free(entries);
    return STATUS_OK;
}

static int compare_values(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

enum status sort_in_newcomers(double *values, size_t sorted, size_t count) {
    size_t left = count - sorted;
    double *newcomers = malloc((left + 1) * sizeof *newcomers);
    if (!newcomers)
        return STATUS_NO_MEMORY;
    qsort(memcpy(newcomers, values + sorted, left * sizeof *values), left, sizeof *values,
          compare_values);
    for (; left > 0; left--) {
        size_t place = 0;
        for (size_t span = sorted; span > 0; span /= 2)
            place += values[place + span / 2] <= newcomers[left - 1] ? span - span / 2 : 0;
        memmove(values + place + left, values + place, (sorted - place) * sizeof *values);
        values[place + left - 1] = newcomers[left - 1];
        sorted = place;
    }
    free(newcomers);
    return STATUS_OK;
}
