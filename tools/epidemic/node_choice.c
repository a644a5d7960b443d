#include "node_choice.h"

#include "table/number.h"

static struct list read_names(const char *path) {
    struct table *table = table_open(path);
    const struct column *column = table_column(table, "node", COLUMN_LABEL, NULL);
    table_read(table);
    return (struct list){column->labels->count, (char **)labels_texts(column->labels)};
}

static bool parse_amount(const char *text, struct draw *amount) {
    const char *dots = strstr(text, "..");
    const char *high = dots ? dots + 2 : text;
    return number_parse(text, dots ? (size_t)(dots - text) : strlen(text), false, &amount->low) >
               NUMBER_MISSING &&
           number_parse(high, strlen(high), false, &amount->high) > NUMBER_MISSING;
}

struct node_choice node_choice_parse(const char *option, const char *text) {
    struct node_choice choice = {.option = option};
    struct draw amount;
    if (!text)
        return choice;
    if (parse_amount(text, &amount)) {
        const bool whole = amount.low == floor(amount.low) && amount.high == floor(amount.high);
        if (amount.low < 0 || amount.low > amount.high || amount.high > UINT32_MAX ||
            (amount.high >= 1 && !whole))
            cli_misuse("--%s: '%s' is neither a count nor a share under 1", option, text);
        choice.amount = amount;
    } else if (*text == '@') {
        choice.names = read_names(text + 1);
    } else {
        const struct list items = list_split(text, ',');
        struct labels *names = cli_allocate(1, sizeof *names);
        for (size_t i = 0; i < items.count; i++)
            if (*items.items[i])
                labels_add(names, items.items[i], strlen(items.items[i]));
        choice.names = (struct list){names->count, (char **)labels_texts(names)};
    }
    return choice;
}

uint32_t *node_choice_find(const struct node_choice *choice, const struct edge_table *edges,
                           size_t group) {
    uint32_t *nodes = cli_allocate(choice->names.count, sizeof *nodes);
    for (size_t i = 0; i < choice->names.count; i++) {
        nodes[i] = edge_table_find(edges, group, choice->names.items[i]);
        if (nodes[i] == NO_NODE)
            cli_fail("--%s: there is no node '%s'%s", choice->option, choice->names.items[i],
                     groups_describe(&edges->groups, group));
    }
    return nodes;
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
