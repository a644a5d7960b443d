/* The values of options: lists, ranges, draws, shards and origins. */
#include "cli/option_value.h"
#include "harness.h"
#include "schema/origins.h"

#include <stdlib.h>

void fuzz(const char *path, const char *text, size_t size) {
    (void)path;
    if (size < 2 || !*text)
        return;
    struct sweep sweep = {0};
    struct draw draw;
    struct shard shard;
    size_t count;
    const struct option_spec options[] = {OPTION_SWEEP("sweep", &sweep, -50, 50, ""),
                                          OPTION_SWEEP("whole", &sweep, 1, 1000, "", .whole = true),
                                          OPTION_DRAW("draw", &draw, 0, 1e9, ""),
                                          OPTION_SPAN("span", &draw, 0, 1, ""),
                                          OPTION_SHARD(&shard),
                                          OPTION_COUNT("count", &count, 0, 1e15, "")};
    const size_t pick = (unsigned char)*text % 8;
    if (pick < 6) {
        option_value_parse(&options[pick], text + 1);
        for (size_t i = 0; i < sweep.count; i++)
            if (!(sweep.values[i] >= options[pick].low && sweep.values[i] <= options[pick].high))
                abort();
    } else if (text[1]) {
        struct series_table series = {.groups.count = 1,
                                      .clock = {"time", pick == 7},
                                      .width = 1,
                                      .items =
                                          &(struct series){18300, 1, 4, 1, (double[]){1, 2, 3, 4}}};
        origins_choose(&series, text + 1, 2);
    }
}
