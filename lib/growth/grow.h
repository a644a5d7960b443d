/* Competitive growth of a directed network: Alexander (2021), section 2.2 and appendix A.2. */
#pragma once

#include "growth/link_lists.h"
#include "num/random.h"
#include "num/status.h"

/* A source's score is 1, its sensitivity q, |IN| or q |IN|. A target's has |OUT| in place of |IN|.
 */
enum growth_rule { RULE_RANDOM, RULE_SENSITIVITY, RULE_STRUCTURE, RULE_HYBRID };

enum { ALL_CHOICES = 0 };

/* A directed network with its links in order of arrival, none of them repeated. */
struct history {
    struct edges edges;
    double *sensitivity; /* per node; this and the next may be NULL */
    bool *damaged;
};

void history_free(struct history *history);

/* Draws each node's bias b, which gives q = 2 b (1 - b), and its damage, with probability q. Then,
 * for each link, it draws `choices` sources and as many targets and joins the two with the lowest
 * score, the earliest on a tie. After a loop or a repeat it draws them all again.
 *
 * With ALL_CHOICES every node competes, and ties are broken at random. The history has fewer links
 * than asked for if the rule gets stuck, which includes wasting over 100 draws per link for long.
 * The caller frees it, whatever the status. */
enum status grow(enum growth_rule rule, size_t choices, uint32_t nodes, size_t links,
                 struct random *random, struct history *history);
