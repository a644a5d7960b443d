#include "table/relay.h"

#include "cli/memory.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

/* These are plain threads that sleep while they wait. OpenMP's would spin, and take the cores from
 * the other tools of a pipe. */
struct relay {
    const struct relay_plan *plan;
    size_t window;
    int inner_threads;

    pthread_mutex_t fetching; /* guards the next two */
    size_t fetched;
    bool exhausted;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t advanced;
    size_t committed;
    bool committing;
    bool *finished;
};

size_t relay_window(void) {
    const size_t threads = (size_t)omp_get_max_threads();
    return threads == 1 ? 1 : 4 * threads;
}

bool relay_has_turn(struct relay *relay, size_t ticket) {
    pthread_mutex_lock(&relay->lock);
    const bool has_turn = relay->committed >= ticket;
    pthread_mutex_unlock(&relay->lock);
    return has_turn;
}

void relay_await_turn(struct relay *relay, size_t ticket) {
    pthread_mutex_lock(&relay->lock);
    while (relay->committed < ticket)
        pthread_cond_wait(&relay->advanced, &relay->lock);
    pthread_mutex_unlock(&relay->lock);
}

static bool take_ticket(struct relay *relay, size_t *ticket) {
    pthread_mutex_lock(&relay->fetching);
    *ticket = relay->fetched;
    if (!relay->exhausted) {
        if (*ticket >= relay->window)
            relay_await_turn(relay, *ticket - relay->window + 1);
        relay->exhausted = !relay->plan->fetch(relay->plan->context, *ticket);
        relay->fetched++;
    }
    const bool taken = !relay->exhausted;
    pthread_mutex_unlock(&relay->fetching);
    return taken;
}

/* Whoever finishes the oldest ticket commits it, and all finished ones behind it. */
static void hand_in(struct relay *relay, size_t ticket) {
    pthread_mutex_lock(&relay->lock);
    relay->finished[ticket % relay->window] = true;
    while (!relay->committing && relay->finished[relay->committed % relay->window]) {
        const size_t oldest = relay->committed;
        relay->committing = true;
        pthread_mutex_unlock(&relay->lock);
        relay->plan->commit(relay->plan->context, oldest);
        pthread_mutex_lock(&relay->lock);
        relay->finished[oldest % relay->window] = false;
        relay->committed++;
        relay->committing = false;
        pthread_cond_broadcast(&relay->advanced);
    }
    pthread_mutex_unlock(&relay->lock);
}

static void *run_worker(void *shared) {
    struct relay *relay = shared;
    omp_set_num_threads(relay->inner_threads);
    for (size_t ticket; take_ticket(relay, &ticket);) {
        relay->plan->work(relay->plan->context, ticket, relay);
        hand_in(relay, ticket);
    }
    return NULL;
}

void relay_run(const struct relay_plan *plan) {
    const int available = omp_get_max_threads();
    const size_t wanted = plan->most_threads > 0 ? plan->most_threads : 1;
    const int threads = wanted < (size_t)available ? (int)wanted : available;
    struct relay relay = {.plan = plan,
                          .window = relay_window(),
                          .inner_threads = available / threads,
                          .fetching = PTHREAD_MUTEX_INITIALIZER,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .advanced = PTHREAD_COND_INITIALIZER,
                          .finished = cli_allocate(relay_window(), sizeof(bool))};
    pthread_t *helpers = cli_allocate((size_t)threads, sizeof *helpers);
    int started = 0;
    while (started < threads - 1 && !pthread_create(&helpers[started], NULL, run_worker, &relay))
        started++;
    run_worker(&relay);
    for (int i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
    omp_set_num_threads(available);
    free(helpers);
    free(relay.finished);
}
