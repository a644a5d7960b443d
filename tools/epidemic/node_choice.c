#include "node_choice.h"

#include "table/number.h"

static bool parse_amount(const char *text, struct draw *amount) {
    const char *dots = strstr(text, "..");
    const char *high = dots ? dots + 2 : text;
    return number_parse(text, dots ? (size_t)(dots - text) : strlen(text), false, &amount->low) >
               NUMBER_MISSING &&
           number_parse(high, strlen(high), false, &amount->high) > NUMBER_MISSING;
}

bool node_choice_parse(struct node_choice *choice) {
    struct draw amount;
    if (!choice->text || !parse_amount(choice->text, &amount))
        return false;
    const bool whole = amount.low == floor(amount.low) && amount.high == floor(amount.high);
    if (amount.low < 0 || amount.low > amount.high || amount.high > UINT32_MAX ||
        (amount.high >= 1 && !whole))
        cli_misuse("--%s: '%s' is neither a count nor a share under 1", choice->option,
                   choice->text);
    choice->amount = amount;
    return choice->is_amount = true;
}

struct ranking *node_choice_find(const struct node_choice *choice, const struct edge_table *edges) {
    if (choice->text && *choice->text == '@')
        return rank_table_read(choice->text + 1, edges);
    struct list names = list_split(choice->is_amount ? NULL : choice->text, ',');
    struct ranking *named = cli_allocate(edges->groups.count, sizeof *named);
    for (size_t group = 0; group < edges->groups.count; group++) {
        uint32_t *nodes = named[group].nodes = cli_allocate(names.count, sizeof *nodes);
        for (size_t i = 0; i < names.count; i++) {
            const uint32_t node = edge_table_find(edges, group, names.items[i]);
            if (node == NO_NODE && *names.items[i])
                cli_fail("--%s: there is no node '%s'%s", choice->option, names.items[i],
                         groups_describe(&edges->groups, group));
            if (node != NO_NODE && !nodes_find(nodes, named[group].count, node))
                nodes[named[group].count++] = node;
        }
    }
    list_free(&names);
    return named;
}

size_t node_choice_count(const struct node_choice *choice, uint32_t nodes, struct random *random) {
    const struct draw amount = choice->amount;
    if (amount.high >= 1)
        return random ? (size_t)amount.low +
                            random_below(random, (uint64_t)(amount.high - amount.low) + 1)
                      : (size_t)amount.high;
    const double share = random ? random_between(random, amount.low, amount.high) : amount.high;
    return share > 0 ? (size_t)fmax(round(share * nodes), 1) : 0;
}
