#include "table/jobs.h"

#include "cli/progress.h"
#include "table/relay.h"

#include <stdlib.h>

/* Many small jobs share a ticket, so that threads seldom meet at a lock. */
enum { FEWEST_TICKETS = 512, MOST_PER_TICKET = 256, LARGEST_BACKLOG = 8 << 20 };

enum { ROWS_PER_TICKET = 4096 };

struct slot {
    _Alignas(APART) struct output output; /* first, so that `spill` can find the rest */
    struct relay *relay;
    size_t ticket;
};

struct jobs {
    size_t offset, count, per_ticket, window;
    job_function *job;
    void *context;
    struct slot *slots;
};

static struct slot *slots_create(void) {
    return cli_allocate_apart(relay_window(), sizeof(struct slot));
}

static void slots_free(struct slot *slots) {
    for (size_t i = 0; i < relay_window(); i++)
        free(slots[i].output.buffer.bytes);
    free(slots);
}

static void spill_in_turn(struct output *output) {
    const struct slot *slot = (const struct slot *)output;
    if (output->buffer.size < LARGEST_BACKLOG && !relay_has_turn(slot->relay, slot->ticket))
        return;
    relay_await_turn(slot->relay, slot->ticket);
    output_flush(output);
}

static bool fetch(void *context, size_t ticket) {
    const struct jobs *jobs = context;
    return ticket * jobs->per_ticket < jobs->count;
}

static void work(void *context, size_t ticket, struct relay *relay) {
    const struct jobs *jobs = context;
    struct slot *slot = &jobs->slots[ticket % jobs->window];
    slot->output.spill = spill_in_turn;
    slot->relay = relay;
    slot->ticket = ticket;
    const size_t first = ticket * jobs->per_ticket;
    for (size_t index = first; index < first + jobs->per_ticket && index < jobs->count; index++)
        jobs->job(jobs->context, jobs->offset + index, &slot->output);
}

static void commit(void *context, size_t ticket) {
    const struct jobs *jobs = context;
    output_flush(&jobs->slots[ticket % jobs->window].output);
    if (fetch(context, ticket + 1))
        progress_show((double)((ticket + 1) * jobs->per_ticket) / (double)jobs->count);
}

void jobs_run(size_t count, job_function *job, void *context) {
    jobs_run_shard((struct shard){0}, count, job, context);
}

void jobs_run_shard(struct shard shard, size_t count, job_function *job, void *context) {
    const size_t offset = shard_first(shard, count);
    count = shard_end(shard, count) - offset;
    output_flush(output_standard());
    const size_t share = count / FEWEST_TICKETS + 1;
    struct jobs jobs = {.offset = offset,
                        .count = count,
                        .per_ticket = share < MOST_PER_TICKET ? share : MOST_PER_TICKET,
                        .window = relay_window(),
                        .job = job,
                        .context = context,
                        .slots = slots_create()};
    progress_show(0);
    relay_run(&(struct relay_plan){fetch, work, commit, &jobs, .most_threads = count});
    slots_free(jobs.slots);
}

struct listing {
    size_t count, window;
    rows_function *put;
    const void *context;
    struct slot *slots;
    struct output *output;
};

static bool fetch_rows(void *context, size_t ticket) {
    const struct listing *listing = context;
    return ticket * ROWS_PER_TICKET < listing->count;
}

static void format_rows(void *context, size_t ticket, struct relay *relay) {
    (void)relay;
    const struct listing *listing = context;
    const size_t end = (ticket + 1) * ROWS_PER_TICKET;
    listing->put(listing->context, end - ROWS_PER_TICKET,
                 end < listing->count ? end : listing->count,
                 &listing->slots[ticket % listing->window].output);
}

static void pass_rows_on(void *context, size_t ticket) {
    const struct listing *listing = context;
    output_move(&listing->slots[ticket % listing->window].output, listing->output);
}

void jobs_put_rows(struct output *output, size_t count, rows_function *put, const void *context) {
    if (count <= ROWS_PER_TICKET || relay_window() == 1) {
        put(context, 0, count, output);
        return;
    }
    struct listing listing = {count, relay_window(), put, context, slots_create(), output};
    relay_run(&(struct relay_plan){fetch_rows, format_rows, pass_rows_on, &listing,
                                   .most_threads = count / ROWS_PER_TICKET + 1});
    slots_free(listing.slots);
}
