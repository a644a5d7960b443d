/* An outbreak followed case by case, in order of time. That tells who infected whom, can stop
 * early, and lets a node be infected again. Without waning it is the very outbreak of
 * outbreak_spread.
 *
 * A case draws all its periods at once, so it is known when it will be susceptible again. Each
 * arc's next contact is drawn from that time on, and a high rate wastes no events. */
#pragma once

#include "epidemic/outbreak.h"

/* Runs an outbreak that has begun, up to the time `until` or to `most` cases, which is under 2^32.
 * It fills the whole course, in which times after `until` are infinity. */
enum status chain_follow(struct outbreak *outbreak, const struct weighted_graph *network,
                         const struct disease *disease, double until, size_t most);
