#include "import_lists.h"

#include <math.h>
#include <stdlib.h>

/* Every node has one row, and no row has a neighbour twice. Rows that all have three cells are
 * weighted edges. */
bool looks_like_adjacency(const struct grid *grid) {
    bool *has_row = cli_allocate(grid->texts.count, sizeof *has_row);
    size_t *seen_in = cli_allocate(grid->texts.count, sizeof *seen_in); /* a row, from 1 */
    bool fits = grid->width >= 3;
    bool ragged = false;
    for (size_t row = 0; row < grid->row_count && fits; row++) {
        fits = !has_row[grid_cell(grid, row, 0)];
        has_row[grid_cell(grid, row, 0)] = true;
        ragged |= grid->rows[row].width < grid->width;
    }
    for (size_t row = 0; row < grid->row_count && fits; row++)
        for (size_t field = 1; field < grid->rows[row].width; field++) {
            const uint32_t neighbor = grid_cell(grid, row, field);
            fits &= (has_row[neighbor] || !grid->whole) && seen_in[neighbor] != row + 1;
            seen_in[neighbor] = row + 1;
        }
    free(has_row);
    free(seen_in);
    return fits && (ragged || grid->width > 3);
}

struct imported_graph import_adjacency(const struct grid *grid) {
    struct imported_graph graph = {0};
    struct labels *names = cli_allocate(1, sizeof *names);
    for (size_t row = 0; row < grid->row_count; row++) {
        const char *text = grid_text(grid, row, 0);
        if (!*text)
            cli_fail("%s:%zu: the node's name is empty", grid->name, grid->rows[row].line);
        const size_t size = strlen(text);
        const uint32_t node = labels_add(names, text, size - (size > 1 && text[size - 1] == ':'));
        for (size_t field = 1; field < grid->rows[row].width; field++) {
            text = grid_text(grid, row, field);
            if (*text)
                imported_add(&graph, node, labels_add(names, text, strlen(text)), 1);
        }
    }
    graph.edges.nodes = names->count;
    graph.names = labels_texts(names);
    return graph;
}

struct metis {
    size_t skipped; /* cells at the start of a row that hold the node's size and weights */
    size_t stride;  /* 2 if a weight follows each neighbour */
    size_t ends;    /* of edges, over all rows */
};

/* The three digits of the format say whether nodes have sizes, nodes weights and edges weights. */
static struct metis metis_layout(const struct grid *grid) {
    const size_t format = grid_is_count(grid, 0, 2, 0, 111) ? (size_t)grid_number(grid, 0, 2) : 0;
    const size_t weights = grid_is_count(grid, 0, 3, 1, 1e6) ? (size_t)grid_number(grid, 0, 3) : 1;
    struct metis metis = {(format >= 100) + (format / 10 % 10 ? weights : 0), 1 + format % 2, 0};
    for (size_t row = 1; row < grid->row_count; row++)
        if (grid->rows[row].width > metis.skipped)
            metis.ends += (grid->rows[row].width - metis.skipped) / metis.stride;
    return metis;
}

/* The first row's counts hold, and the rows are not all as wide as it is. */
bool looks_like_metis(const struct grid *grid) {
    if (grid->row_count < 3 || grid->rows[0].width > 4 || grid->width < 3 ||
        !grid_is_count(grid, 0, 0, (double)grid->row_count - 1, MOST_EDGES) ||
        !grid_is_count(grid, 0, 1, 1, MOST_EDGES))
        return false;
    bool ragged = false;
    for (size_t row = 1; row < grid->row_count; row++)
        ragged |= grid->rows[row].width != grid->rows[0].width;
    return ragged &&
           (!grid->whole || (double)metis_layout(grid).ends == 2 * grid_number(grid, 0, 1));
}

struct imported_graph import_metis(const struct grid *grid) {
    const uint32_t nodes = grid_count(grid, 0, 0, 0, MOST_EDGES);
    const size_t promised = grid_count(grid, 0, 1, 0, MOST_EDGES);
    const struct metis metis = metis_layout(grid);
    struct imported_graph graph = {.edges.nodes = nodes};
    for (size_t row = 1; row < grid->row_count; row++) {
        const size_t node = grid->rows[row].place - grid->rows[0].place - 1;
        if (node >= nodes)
            cli_fail("%s:%zu: the first row of this METIS file promises only %u nodes", grid->name,
                     grid->rows[row].line, nodes);
        for (size_t field = metis.skipped; field < grid->rows[row].width; field += metis.stride) {
            const uint32_t other = grid_count(grid, row, field, 1, nodes) - 1;
            if (other > node)
                imported_add(&graph, (uint32_t)node, other,
                             metis.stride == 2 ? grid_real(grid, row, field + 1) : 1);
        }
    }
    if (graph.edges.count != promised || metis.ends != 2 * promised)
        cli_fail("%s: the first row of this METIS file promises %zu edges, each listed at both its "
                 "ends, but the rows have %zu ends of %zu edges",
                 grid->name, promised, metis.ends, graph.edges.count);
    graph.attribute_count = metis.stride == 2 && promised > 0;
    return graph;
}
