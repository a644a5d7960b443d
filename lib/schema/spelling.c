#include "schema/spelling.h"

#include "table/number.h"

#include <stdlib.h>
#include <unicase.h>
#include <unistr.h>

static uint32_t add_folded(struct labels *folded, const char *text, size_t size) {
    const uint8_t *bytes = (const uint8_t *)text;
    if (strspn(text, "0123456789") == size || u8_check(bytes, size))
        return labels_add(folded, text, size);
    char *plain = (char *)u8_casefold(bytes, size, NULL, UNINORM_NFKC, NULL, &size);
    if (!plain)
        cli_fail("%s", status_text(STATUS_NO_MEMORY));
    while (size > 1 && (plain[size - 1] == '.' || plain[size - 1] == ' '))
        size--;
    const uint32_t id = labels_add(folded, plain, size);
    free(plain);
    return id;
}

static bool share_a_date(const struct table *table, const struct column *region,
                         const struct column *date, uint32_t one, uint32_t other) {
    struct labels seen[2] = {0};
    bool shared = false;
    for (size_t row = 0; row < table->rows && !shared; row++) {
        if (region->ids[row] != one && region->ids[row] != other)
            continue;
        char day[NUMBER_ROOM];
        *number_format(day, date->numbers[row], RESULT_DIGITS) = '\0';
        labels_add(&seen[region->ids[row] == one], day, strlen(day));
        shared = labels_find(&seen[region->ids[row] != one], day) != NO_LABEL;
    }
    labels_free(&seen[0]);
    labels_free(&seen[1]);
    return shared;
}

/* Replaces each label's family by the label that its rows should get. */
static void elect(const struct table *table, const struct column *region, const struct column *date,
                  uint32_t *family) {
    const uint32_t count = region->labels->count;
    size_t *uses = cli_allocate(count, sizeof *uses);
    uint32_t *favourite = cli_allocate(count, sizeof *favourite);
    for (size_t row = 0; row < table->rows; row++)
        uses[region->ids[row]]++;
    for (uint32_t id = count; id-- > 0;)
        favourite[family[id]] = id;
    for (uint32_t id = 0; id < count; id++)
        if (uses[id] > uses[favourite[family[id]]])
            favourite[family[id]] = id;
    for (uint32_t id = 0; id < count; id++) {
        const uint32_t best = favourite[family[id]];
        const bool apart = best != id && date && share_a_date(table, region, date, id, best);
        family[id] = apart ? id : best;
    }
    free(favourite);
    free(uses);
}

void spelling_unify_regions(const struct table *table, struct column *region,
                            const struct column *date) {
    const struct labels *labels = region->labels;
    struct labels folded = {0};
    uint32_t *target = cli_allocate(labels->count, sizeof *target);
    for (uint32_t id = 0; id < labels->count; id++)
        target[id] = add_folded(&folded, labels_text(labels, id), labels_size(labels, id));
    if (folded.count < labels->count) {
        elect(table, region, date, target);
        size_t changed = 0;
        uint32_t example = 0;
        for (size_t row = 0; row < table->rows; row++) {
            const uint32_t id = region->ids[row];
            if (target[id] != id && changed++ == 0)
                example = id;
            region->ids[row] = target[id];
        }
        if (changed > 0)
            cli_note("respelt the region of %zu row%s, such as '%s' as '%s'", changed,
                     plural(changed), labels_text(labels, example),
                     labels_text(labels, target[example]));
    }
    labels_free(&folded);
    free(target);
}

bool spelling_find_twins(const struct labels *labels, uint32_t twins[2]) {
    struct labels folded = {0};
    bool found = false;
    for (twins[1] = 0; twins[1] < labels->count && !found; twins[1] += !found) {
        twins[0] =
            add_folded(&folded, labels_text(labels, twins[1]), labels_size(labels, twins[1]));
        found = twins[0] != twins[1];
    }
    labels_free(&folded);
    return found;
}
