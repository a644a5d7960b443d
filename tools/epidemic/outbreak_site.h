/* The graphs of an edge list as sites of outbreaks, and the options that describe those. */
#pragma once

#include "epidemic/outbreak.h"
#include "node_choice.h"
#include "schema/weight_table.h"

struct outbreak_request {
    struct draw rate, r0, gamma; /* one of the first two is NaN */
    double latent, waning;
    const char *weight;
    struct node_choice initial, immune;
    bool directed;
    size_t seed;
    struct edge_columns columns;
};

#define OUTBREAK_DEFAULTS                                                                          \
    {                                                                                              \
        .rate = {NAN, NAN}, .r0 = {NAN, NAN}, .gamma = {1, 1}, .initial = {"initial", "1"},        \
        .immune = {"immune"}, .seed = 1                                                            \
    }

/* Each set of options includes those before it. */
#define RATE_OPTIONS(request)                                                                      \
    OPTION_DRAW("rate", &(request)->rate, 0, 1e12, "Rate of infection along an edge of weight 1"), \
        OPTION_DRAW("r0", &(request)->r0, 0, 1e12, "Reproduction number, in place of --rate"),     \
        OPTION_DRAW("gamma", &(request)->gamma, 1e-12, 1e12, "Rate of recovery"),                  \
        OPTION_WEIGHT(&(request)->weight), OPTION_SEED(&(request)->seed),                          \
        EDGE_OPTIONS(&(request)->columns)
#define SPREAD_OPTIONS(request)                                                                    \
    RATE_OPTIONS(request),                                                                         \
        OPTION_REAL("latent", &(request)->latent, 0, 1e12,                                         \
                    "Mean time from infection to being infectious"),                               \
        OPTION_FLAG("directed", &(request)->directed, "Infect only from source to target")
#define OUTBREAK_OPTIONS(request)                                                                  \
    SPREAD_OPTIONS(request),                                                                       \
        OPTION_REAL("waning", &(request)->waning, 0, 1e300,                                        \
                    "Rate at which the recovered become susceptible again, or inf for at once "    \
                    "(SIS); needs --until",                                                        \
                    .word = "inf", .word_value = INFINITY),                                        \
        OPTION_TEXT("initial", &(request)->initial.text, "NODES",                                  \
                    "First cases: " NODE_CHOICE_HELP),                                             \
        OPTION_TEXT("immune", &(request)->immune.text, "NODES",                                    \
                    "Nodes that cannot be infected, in the same forms")

struct outbreak_site {
    struct weighted_graph network;
    struct ranking initial, immune; /* the nodes that were named */
    double branching;
    double ratio, r0; /* rate / gamma and R0, at the low ends of the request */
};

struct outbreak_sites {
    struct outbreak_request request;
    struct edge_table *edges;
    struct outbreak_site *items; /* one for each graph */
};

/* Checks the request, once the options are parsed, and reads the graphs. A request that any of them
 * cannot meet is an error. */
void outbreak_sites_read(struct outbreak_sites *sites, const char *path);

/* Draws the disease of one run. */
struct disease outbreak_sites_disease(const struct outbreak_sites *sites, size_t group,
                                      struct random *random);

double outbreak_sites_r0(const struct outbreak_sites *sites, size_t group,
                         const struct disease *disease);

struct outbreak_run {
    struct outbreak *outbreak; /* the thread's own, until its next run */
    struct disease disease;
    char *keys; /* a new string of the graph's keys and the run's number, for put_cells */
};

/* Begins the run with this number, from 1: draws its disease, its first cases and its immune. */
struct outbreak_run outbreak_sites_begin(const struct outbreak_sites *sites, size_t group,
                                         size_t run);

/* chain_follow, up to `most` cases. Reaching MOST_CASES is an error. */
enum { MOST_CASES = 100000000 };
void outbreak_sites_follow(const struct outbreak_sites *sites, size_t group,
                           const struct outbreak_run *run, double until, size_t most);
