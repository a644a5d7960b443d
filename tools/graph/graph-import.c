#include "import_igraph.h"
#include "import_lists.h"
#include "import_matrix.h"
#include "num/platform.h"
#include "schema/edge_formats.h"
#include "schema/edge_table.h"
#include "schema/series_table.h"

#include <errno.h>
#include <fcntl.h>
#include <regex.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct about about = {
    .purpose = "Turn a network in any common format into an edge list.\n\n"
               "The format is found from the content. A matrix or a list of neighbours that could "
               "also be an edge list is refused or taken for one; --format settles it. Two kinds "
               "of node whose names coincide are called row-NAME and column-NAME.",
    .input =
        "GML, GraphML, Pajek, UCINET's DL, LGL, Matrix Market, METIS, an adjacency list, a square "
        "or two-mode matrix, or an edge list.",
    .output = "source target, then time and weight if the edges have them. An isolated node is a "
              "row without a target. An edge list keeps its other columns.",
    .example = "printf ',ann,bo,cy\\nann,0,2,0\\nbo,2,0,0\\ncy,0,0,0\\n' | graph-import",
    .source = "Csardi and Nepusz (2006), the igraph library, for GML, GraphML, Pajek, DL and LGL.",
};

/* The first five are those of enum igraph_format. */
enum format {
    GML,
    GRAPHML,
    PAJEK,
    DL,
    LGL,
    MATRIX_MARKET,
    METIS,
    ADJACENCY,
    MATRIX,
    EDGES,
    FOREIGN
};

static const char *const formats[] = {"gml",    "graphml",       "pajek", "dl",
                                      "lgl",    "matrix-market", "metis", "adjacency",
                                      "matrix", "edges",         NULL};

enum { HEAD_BYTES = 16384, HEAD_ROWS = 200 };

#define GAP "[[:space:]]*"
#define COMMENTS "^(" GAP "(#|%|//)[^\n]*\n)*" GAP

/* How each format that names itself begins. The first match counts. */
static const struct signature {
    const char *pattern;
    enum format format;
    const char *name; /* of a FOREIGN one */
} signatures[] = {
    {"^%%? ?MatrixMarket", MATRIX_MARKET, NULL},
    {"^" GAP "(<[?!].*)?<graphml", GRAPHML, NULL},
    {"^" GAP "(<[?!].*)?<gexf", FOREIGN, "GEXF"},
    {"^" GAP "<[?]xml", FOREIGN, "XML, but not GraphML"},
    {COMMENTS "[*](Vertices|Network)", PAJEK, NULL},
    {COMMENTS "((Creator|Version|comment)[^\n]*\n" GAP ")*graph" GAP "\\[", GML, NULL},
    {COMMENTS "dl[[:space:],]+(n|nr|format)" GAP "[=0-9]", DL, NULL},
    {COMMENTS "(/[*].*[*]/" GAP ")?(strict +)?(di)?graph( [^\n{]*)?" GAP "[{]", FOREIGN, "DOT"},
    {"^" GAP "(\\[" GAP ")?[{]" GAP "\"", FOREIGN, "JSON"},
    {"^nodedef>", FOREIGN, "GDF"},
    {COMMENTS "[^\n{]+[ \t][0-9]+\r?\n[^\n\t ]+[ \t][{]", FOREIGN, "a multiline adjacency list"},
};

/* Maps the whole input. The reader of edge lists may still have to read it, so what comes from a
 * pipe is first kept in memory as the new standard input, and `*path` becomes NULL. */
static struct document load(const char **path) {
    const bool named = *path && strcmp(*path, "-") != 0;
    struct document document = {named ? *path : "stdin", "", 0};
    int file = named ? open(*path, O_RDONLY) : STDIN_FILENO;
    struct stat status = {0};
    bool good = file >= 0 && fstat(file, &status) == 0;
    if (good && (!named || !S_ISREG(status.st_mode))) {
        const int copy = platform_memory_file();
        static char block[1 << 16];
        for (ssize_t size; good && (size = read(file, block, sizeof block)) != 0;)
            good = size > 0 && write(copy, block, (size_t)size) == size;
        good = good && fstat(copy, &status) == 0 && lseek(copy, 0, SEEK_SET) == 0 &&
               (file = dup2(copy, STDIN_FILENO)) >= 0;
        *path = NULL;
    }
    document.size = (size_t)status.st_size;
    if (good && document.size > 0)
        document.bytes = mmap(NULL, document.size, PROT_READ, MAP_PRIVATE, file, 0);
    if (!good || document.bytes == MAP_FAILED)
        cli_fail("%s: %s", document.name, strerror(errno));
    const size_t mark =
        document.size >= 3 && memcmp(document.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (struct document){document.name, document.bytes + mark, document.size - mark};
}

/* EDGES if the file does not name its format. */
static enum format signed_format(const char *name, const char *head) {
    for (size_t k = 0; k < sizeof signatures / sizeof *signatures; k++) {
        regex_t regex;
        if (regcomp(&regex, signatures[k].pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
            cli_check(STATUS_NO_MEMORY);
        const bool matches = regexec(&regex, head, 0, NULL, 0) == 0;
        regfree(&regex);
        if (matches && signatures[k].name)
            cli_fail("%s: this is %s, which cannot be read; save the network as GraphML, GML or an "
                     "edge list",
                     name, signatures[k].name);
        if (matches)
            return signatures[k].format;
    }
    return EDGES;
}

static enum format shaped_format(const struct grid *grid) {
    return looks_like_matrix(grid)      ? MATRIX
           : looks_like_metis(grid)     ? METIS
           : looks_like_adjacency(grid) ? ADJACENCY
                                        : EDGES;
}

/* The columns that an edge list keeps: the time and the weight under those names, then the others
 * as they are. */
static size_t choose_attributes(const struct edge_table *edges, const char *time,
                                const char *weight, struct column **columns) {
    struct table *table = edges->table;
    size_t count = 0;
    if ((time || cli_given("date-format") || cli_given("weeks")) &&
        (columns[count] = roles_time(table, time))) {
        columns[count]->may_be_missing = columns[count]->keeps_clock = true;
        columns[count++]->name = "time";
    }
    const char *taken =
        count ? "graph,source,target,weight," TIME_NAMES : "graph,source,target,weight";
    const size_t usual = table_find(table, "weight");
    if (weight || (usual != NO_FIELD && table_is_numeric(table, usual))) {
        columns[count] = table_column(table, weight ? weight : "weight", COLUMN_NUMBER, "--weight");
        columns[count++]->name = "weight";
    }
    for (size_t field = 0; field < table->width && count < MOST_ATTRIBUTES; field++) {
        const char *name = table->names[field];
        if (*name && !table_is_taken(table, field) && !list_has(taken, name) &&
            !list_has(edges->by, name))
            columns[count++] = table_column_at(table, field, COLUMN_TEXT);
    }
    return count;
}

/* Whatever tells the graphs apart is written as the key `graph`, which every tool knows. */
static char *graph_key(const struct groups *groups, size_t group) {
    const char **parts = cli_allocate(groups->key_count, sizeof *parts);
    for (size_t k = 0; k < groups->key_count; k++)
        parts[k] = labels_text(groups->keys[k]->labels,
                               groups->keys[k]->ids[groups_rows(groups, group)[0]]);
    struct output cells = {0};
    if (groups->key_count > 0)
        put_text(&cells, list_join(parts, groups->key_count, "/"));
    free(parts);
    return output_take_cells(&cells);
}

static void pass_edge_list(const char *path, const struct edge_columns *given, const char *weight,
                           bool two_mode) {
    struct edge_table *edges = edge_table_open(path, given);
    struct column *columns[MOST_ATTRIBUTES];
    const size_t count = choose_attributes(edges, given->time, weight, columns);
    struct imported_graph graph = {.attribute_count = count};
    edge_table_read(edges);
    for (size_t k = 0; k < count; k++)
        graph.attributes[k] =
            (struct edge_attribute){.name = columns[k]->name, .is_date = columns[k]->is_date};
    if (edges->groups.key_count > 0)
        put_text(output_standard(), "graph");
    put_imported_header(&graph);
    for (size_t group = 0; group < edges->groups.count; group++) {
        const struct network *network = &edges->networks[group];
        graph.edges = network->edges;
        graph.row_nodes = two_mode ? graph.edges.nodes : 0;
        graph.names = cli_resize(graph.names, graph.edges.nodes, sizeof *graph.names);
        for (uint32_t node = 0; node < graph.edges.nodes; node++)
            graph.names[node] = labels_text(edges->source->labels, network_label(network, node));
        for (size_t k = 0; k < count; k++) {
            struct edge_attribute *attribute = &graph.attributes[k];
            if (columns[k]->type != COLUMN_TEXT) {
                free(attribute->numbers);
                attribute->numbers = network_numbers(network, columns[k]);
                continue;
            }
            attribute->texts = cli_resize(attribute->texts, graph.edges.count, sizeof(char *));
            for (size_t edge = 0; edge < graph.edges.count; edge++)
                attribute->texts[edge] = column_text(columns[k], network_row(network, edge));
        }
        put_imported(output_standard(), graph_key(&edges->groups, group), &graph);
    }
}

int main(int argc, char **argv) {
    struct edge_columns columns = {0};
    const char *weight = NULL;
    bool two_mode = false;
    int chosen = -1;
    const struct option_spec options[] = {
        OPTION_CHOICE("format", &chosen, formats, "The format, where the content does not show it"),
        OPTION_FLAG("two-mode", &two_mode,
                    "The rows and columns of a matrix, or the sources and targets of an edge list, "
                    "are two kinds of node"),
        OPTION_TEXT("weight", &weight, "COL",
                    "Column or attribute of the edges to write as weight (default: weight, or "
                    "GML's value)"),
        OPTION_TEXT("time", &columns.time, "COL", "Column or attribute to write as time"),
        EDGE_OPTIONS(&columns),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);

    const struct document document = load(&path);
    const size_t head_size = document.size < HEAD_BYTES ? document.size : HEAD_BYTES;
    char *head = cli_format("%.*s", (int)head_size, document.bytes);
    struct grid grid = grid_split(&document, HEAD_ROWS);
    const bool is_text = strlen(head) == head_size;
    enum format format = chosen >= 0 ? (enum format)chosen : signed_format(document.name, head);
    if (!is_text || (format > LGL && grid.row_count == 0))
        format = EDGES; /* whose reader explains binary and empty files */
    /* Whoever names a column has an edge list. Most of those show in their first rows. */
    const bool has_columns =
        columns.source || columns.target || columns.by || columns.time || weight;
    const bool by_shape =
        chosen < 0 && format == EDGES && !has_columns && is_text && shaped_format(&grid) != EDGES;
    if (by_shape && !columns.header && !columns.no_header)
        edge_formats_refuse_lines(document.name,
                                  &(struct buffer){.bytes = head, .size = head_size});
    if (!grid.whole && (by_shape || (format > LGL && format < EDGES)))
        grid = grid_split(&document, SIZE_MAX);
    format = by_shape ? shaped_format(&grid) : format;
    if (format == EDGES) {
        pass_edge_list(path, &columns, weight, two_mode);
        return output_finish();
    }
    if (two_mode && format != MATRIX && format != MATRIX_MARKET)
        cli_misuse("--two-mode does not apply to the format %s", formats[format]);
    if (columns.source || columns.target || columns.by || (has_columns && format > LGL))
        cli_misuse("the format %s has no columns to name", formats[format]);
    if (format > LGL && grid.open_quote)
        cli_fail("%s:%zu: a quote is not closed on its line", document.name, grid.open_quote);
    if (by_shape && format != MATRIX)
        cli_note("read the file as --format %s", formats[format]);

    head[strcspn(head, "\r\n")] = '\0';
    const struct matrix_options matrix = {columns.header, columns.no_header, two_mode};
    const struct imported_graph graph =
        format == MATRIX          ? import_matrix(&grid, matrix)
        : format == MATRIX_MARKET ? import_matrix_market(&grid, head, two_mode)
        : format == METIS         ? import_metis(&grid)
        : format == ADJACENCY
            ? import_adjacency(&grid)
            : import_with_igraph(&document, (enum igraph_format)format, weight, columns.time);
    put_imported_header(&graph);
    put_imported(output_standard(), "", &graph);
    return output_finish();
}
