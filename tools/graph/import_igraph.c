#include "import_igraph.h"

#ifndef HAVE_IGRAPH

struct imported_graph import_with_igraph(const struct document *document, enum igraph_format format,
                                         const char *weight, const char *time) {
    (void)format, (void)weight, (void)time;
    cli_fail("%s: GML, GraphML, Pajek, DL and LGL need the igraph library, which this build lacks; "
             "install it (libigraph-dev on Debian), and run make clean and make",
             document->name);
}

#else

#include "cli/list.h"

#include <igraph/igraph.h>
#include <math.h>
#include <stdlib.h>
#include <unistr.h>

/* igraph's handlers get no context. */
static const char *file_name;

static void fail(const char *reason, const char *source, int line, igraph_error_t error) {
    (void)source, (void)line;
    cli_fail("%s: %s", file_name, *reason ? reason : igraph_strerror(error));
}

/* Most warnings are of colours and positions, but some say that a part of the graph is left out. */
static void warn(const char *reason, const char *source, int line) {
    if (strcasestr(reason, "hyperedge") || strcasestr(reason, "nested"))
        fail(reason, source, line, IGRAPH_PARSEERROR);
}

/* A new string. igraph leaves references such as &#233; in GML's strings and GraphML's ids. */
static char *decode_references(const char *text) {
    char *decoded = cli_allocate(strlen(text) + 1, 1);
    for (char *to = decoded; *text;) {
        char *end = NULL;
        const bool marked = text[0] == '&' && text[1] == '#';
        const bool hexadecimal = marked && text[2] == 'x';
        const unsigned long code =
            marked ? strtoul(text + 2 + hexadecimal, &end, hexadecimal ? 16 : 10) : 0;
        const int size = code > 0 && code <= 0x10ffff && *end == ';'
                             ? u8_uctomb((uint8_t *)to, (ucs4_t)code, 4)
                             : 0;
        if (size > 0)
            to += size, text = end + 1;
        else
            *to++ = *text++;
    }
    return decoded;
}

/* The attribute of the nodes or of the edges that has this name, in any letter case. Its `name` is
 * NULL if there is none. */
static struct edge_attribute find_attribute(const igraph_t *graph, bool of_nodes,
                                            const char *wanted) {
    igraph_strvector_t names;
    igraph_vector_int_t types;
    igraph_strvector_init(&names, 0);
    igraph_vector_int_init(&types, 0);
    igraph_cattribute_list(graph, NULL, NULL, of_nodes ? &names : NULL, of_nodes ? &types : NULL,
                           of_nodes ? NULL : &names, of_nodes ? NULL : &types);
    struct edge_attribute found = {0};
    const igraph_integer_t count = of_nodes ? igraph_vcount(graph) : igraph_ecount(graph);
    for (igraph_integer_t k = 0; k < igraph_strvector_size(&names) && !found.name; k++) {
        const char *name = igraph_strvector_get(&names, k);
        if (strcasecmp(name, wanted) != 0 || VECTOR(types)[k] == IGRAPH_ATTRIBUTE_BOOLEAN)
            continue;
        found.name = wanted;
        const bool numeric = VECTOR(types)[k] == IGRAPH_ATTRIBUTE_NUMERIC;
        if (numeric)
            found.numbers = cli_allocate((size_t)count, sizeof *found.numbers);
        else
            found.texts = cli_allocate((size_t)count, sizeof *found.texts);
        for (igraph_integer_t i = 0; i < count; i++)
            if (numeric)
                found.numbers[i] = of_nodes ? VAN(graph, name, i) : EAN(graph, name, i);
            else
                found.texts[i] = of_nodes ? VAS(graph, name, i) : EAS(graph, name, i);
    }
    igraph_strvector_destroy(&names);
    igraph_vector_int_destroy(&types);
    return found;
}

static const char **name_nodes(const igraph_t *graph) {
    const uint32_t nodes = (uint32_t)igraph_vcount(graph);
    const char *unusable = NULL;
    const char **texts = NULL;
    const char *const keys[] = {"name", "label", "id"};
    for (size_t k = 0; k < sizeof keys / sizeof *keys && !texts; k++) {
        const struct edge_attribute attribute = find_attribute(graph, true, keys[k]);
        struct labels *names = cli_allocate(1, sizeof *names);
        for (uint32_t node = 0; (attribute.numbers || attribute.texts) && node < nodes; node++) {
            if (attribute.numbers && isnan(attribute.numbers[node]))
                break;
            char *name = attribute.numbers ? cli_format("%.17g", attribute.numbers[node])
                                           : decode_references(attribute.texts[node]);
            if (*name)
                labels_add(names, name, strlen(name));
            free(name);
        }
        if (names->count == nodes)
            texts = labels_texts(names);
        else if (names->count > 0 && !unusable)
            unusable = keys[k];
    }
    if (unusable)
        cli_note("the nodes are not called by their %s, since some lack or share it", unusable);
    return texts;
}

/* Adds the attribute that the user named, or else the first of the usual ones, as `column`. */
static void keep_attribute(const igraph_t *graph, const char *column, const char *given,
                           const char *usual, struct imported_graph *imported) {
    const struct list names = list_split(given ? given : usual, ',');
    struct edge_attribute found = {0};
    for (size_t k = 0; k < names.count && !found.name; k++)
        found = find_attribute(graph, false, names.items[k]);
    if (!found.name && given)
        cli_fail("%s: the edges have no attribute '%s' (--%s names another)", file_name, given,
                 column);
    if (found.name) {
        found.name = column;
        imported->attributes[imported->attribute_count++] = found;
    }
}

/* The length of a line's first words, of which a quoted one may hold spaces. */
static size_t words_length(const char *line, size_t words) {
    size_t length = 0;
    for (size_t word = 0; word < words && line[length]; word++) {
        length += strspn(line + length, " \t");
        const char *quote = line[length] == '"' ? strchr(line + length + 1, '"') : NULL;
        length = quote ? (size_t)(quote - line) : length;
        length += strcspn(line + length, " \t");
    }
    return length;
}

/* igraph refuses a Pajek file with attributes that it does not know, which networkx writes, and a
 * project's partitions and vectors. This leaves the nodes' labels and the edges' weights. */
static struct document plain_pajek(const struct document *document) {
    struct buffer plain = {0};
    char *rest = cli_allocate(document->size + 1, 1);
    memcpy(rest, document->bytes, document->size);
    size_t words = SIZE_MAX;
    const char *line_end = strchr(rest, '\n') ? "\n" : "\r";
    for (char *line; (line = strsep(&rest, line_end));) {
        line += strspn(line, " \t");
        line[strcspn(line, "\r")] = '\0';
        char *first = cli_format("%.*s", (int)words_length(line, 1), line);
        if (list_has("*Partition,*Vector,*Permutation,*Cluster", first))
            words = 0;
        else if (*line == '*' && (words > 0 || list_has("*Network", first)))
            words = list_has("*Vertices", first)      ? 2
                    : list_has("*Edges,*Arcs", first) ? 3
                                                      : SIZE_MAX;
        buffer_append(&plain, line,
                      *line == '*' && words > 0 ? strlen(line) : words_length(line, words));
        buffer_append(&plain, "\n", 1);
        free(first);
    }
    return (struct document){document->name, plain.bytes, plain.size};
}

/* Where only some edges of an LGL file have weights, igraph gives the others 0, and not 1. */
static struct document weighted_lgl(const struct document *document) {
    struct buffer full = {0};
    bool weighted = false;
    char *rest = cli_allocate(document->size + 1, 1);
    memcpy(rest, document->bytes, document->size);
    for (char *line; (line = strsep(&rest, "\r\n"));) {
        const size_t first = words_length(line, 1);
        if (!line[strspn(line, " \t")])
            continue;
        const bool bare = *line != '#' && !line[first + strspn(line + first, " \t")];
        weighted |= *line != '#' && !bare;
        buffer_append(&full, line, strlen(line));
        buffer_append(&full, bare ? " 1\n" : "\n", bare ? 3 : 1);
    }
    return weighted ? (struct document){document->name, full.bytes, full.size} : *document;
}

struct imported_graph import_with_igraph(const struct document *document, enum igraph_format format,
                                         const char *weight, const char *time) {
    const struct document text = format == IGRAPH_PAJEK ? plain_pajek(document)
                                 : format == IGRAPH_LGL ? weighted_lgl(document)
                                                        : *document;
    file_name = document->name;
    igraph_set_error_handler(fail);
    igraph_set_warning_handler(warn);
    igraph_set_attribute_table(&igraph_cattribute_table);
    FILE *file = fmemopen((char *)text.bytes, text.size, "r");
    if (!file)
        cli_check(STATUS_NO_MEMORY);
    static igraph_t graph; /* its strings are used until the tool ends */
    if (format == IGRAPH_GML)
        igraph_read_graph_gml(&graph, file);
    else if (format == IGRAPH_GRAPHML)
        igraph_read_graph_graphml(&graph, file, 0);
    else if (format == IGRAPH_PAJEK)
        igraph_read_graph_pajek(&graph, file);
    else if (format == IGRAPH_LGL)
        igraph_read_graph_lgl(&graph, file, true, IGRAPH_ADD_WEIGHTS_IF_PRESENT, false);
    else
        igraph_read_graph_dl(&graph, file, true);
    if (igraph_vcount(&graph) > MOST_EDGES || igraph_ecount(&graph) > MOST_EDGES)
        cli_fail("%s: more nodes or edges than the limit of %d", file_name, MOST_EDGES);

    struct imported_graph imported = {.names = name_nodes(&graph)};
    cli_check(edges_create((uint32_t)igraph_vcount(&graph), (size_t)igraph_ecount(&graph),
                           &imported.edges));
    for (igraph_integer_t edge = 0; edge < igraph_ecount(&graph); edge++) {
        igraph_integer_t source;
        igraph_integer_t target;
        igraph_edge(&graph, edge, &source, &target);
        edges_add(&imported.edges, (uint32_t)source, (uint32_t)target);
    }
    keep_attribute(&graph, "time", time, "time,timestamp,date,day", &imported);
    keep_attribute(&graph, "weight", weight, "weight,value", &imported);
    return imported;
}

#endif
