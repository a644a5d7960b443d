#include "growth/motifs.h"

#include <math.h>
#include <stdlib.h>

struct step {
    uint32_t target, checkpoint;
};

/* The checkpoints by which a pair has its first path and its second. */
struct arrivals {
    uint32_t source_after; /* 1 + the source that they belong to */
    uint32_t paths[2];
};

struct census {
    size_t *starts; /* of each node's steps */
    struct step *steps;
    struct arrivals *arrivals; /* by the pair's last node */
    uint32_t *reached;
    uint64_t (*pairs)[2]; /* that get their first path, and their second, at each checkpoint */
    uint32_t never;
};

static void sort_steps(struct census *census, const struct history *history, const size_t *ends) {
    const struct edges *edges = &history->edges;
    for (size_t i = 0; i < ends[census->never - 1]; i++)
        census->starts[edges->source[i] + 2] += edges->source[i] != edges->target[i];
    for (size_t node = 0; node < history->edges.nodes; node++)
        census->starts[node + 2] += census->starts[node + 1];
    size_t i = 0;
    for (uint32_t k = 0; k < census->never; k++)
        for (; i < ends[k]; i++)
            if (edges->source[i] != edges->target[i])
                census->steps[census->starts[edges->source[i] + 1]++] =
                    (struct step){edges->target[i], k};
}

static void count_from(struct census *census, uint32_t source) {
    size_t count = 0;
    for (size_t i = census->starts[source]; i < census->starts[source + 1]; i++) {
        const struct step first = census->steps[i];
        for (size_t j = census->starts[first.target]; j < census->starts[first.target + 1]; j++) {
            const struct step second = census->steps[j];
            const uint32_t time =
                first.checkpoint > second.checkpoint ? first.checkpoint : second.checkpoint;
            struct arrivals *pair = &census->arrivals[second.target];
            if (pair->source_after != source + 1) {
                *pair = (struct arrivals){source + 1, {time, census->never}};
                census->reached[count] = second.target;
                count += second.target != source;
            } else if (time < pair->paths[1]) {
                pair->paths[1] = time > pair->paths[0] ? time : pair->paths[0];
                pair->paths[0] = time > pair->paths[0] ? pair->paths[0] : time;
            }
        }
    }
    for (size_t i = 0; i < count; i++)
        for (size_t path = 0; path < 2; path++)
            census->pairs[census->arrivals[census->reached[i]].paths[path]][path]++;
}

enum status motifs_trace(const struct history *history, const size_t *ends, size_t checkpoints,
                         double *shares) {
    const size_t room = (size_t)history->edges.nodes + 2;
    struct census census = {.starts = calloc(room, sizeof(size_t)),
                            .steps = calloc(history->edges.count + 1, sizeof(struct step)),
                            .arrivals = calloc(room, sizeof(struct arrivals)),
                            .reached = malloc(room * sizeof(uint32_t)),
                            .pairs = calloc(checkpoints + 1, sizeof *census.pairs),
                            .never = (uint32_t)checkpoints};
    const bool ready =
        census.starts && census.steps && census.arrivals && census.reached && census.pairs;
    if (ready && checkpoints > 0) {
        sort_steps(&census, history, ends);
        for (uint32_t source = 0; source < history->edges.nodes; source++)
            count_from(&census, source);
        uint64_t joined = 0;
        uint64_t twice = 0;
        for (size_t k = 0; k < checkpoints; k++) {
            joined += census.pairs[k][0];
            twice += census.pairs[k][1];
            shares[k] = joined ? (double)twice / (double)joined : NAN;
        }
    }
    free(census.starts);
    free(census.steps);
    free(census.arrivals);
    free(census.reached);
    free(census.pairs);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}
