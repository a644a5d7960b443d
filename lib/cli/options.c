#include "cli/options.h"

#include "cli/manual.h"
#include "cli/option_value.h"
#include "cli/progress.h"
#include "cli/threads.h"
#include "num/platform.h"

#include <argp.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define VERSION "0.2.0"

enum { FIRST_KEY = 256, MOST_OPTIONS = 96 };

static struct option_spec table[MOST_OPTIONS];
static bool given[MOST_OPTIONS];
static const char *texts[MOST_OPTIONS];
static size_t table_size;
static const char *input_path;
static struct list inputs;

static int key_of(size_t index) {
    return table[index].letter ? table[index].letter : FIRST_KEY + (int)index;
}

static error_t take(int key, char *text, struct argp_state *state) {
    const struct about *about = state->input;
    if (key == ARGP_KEY_ARG) {
        if (!about->input || (input_path && !about->many_inputs))
            cli_misuse("unexpected argument '%s': this tool reads %s", text,
                       about->input ? "one file" : "no file");
        inputs.items = cli_resize(inputs.items, inputs.count + 1, sizeof *inputs.items);
        input_path = inputs.items[inputs.count++] = text;
        return 0;
    }
    for (size_t i = 0; i < table_size; i++)
        if (key == key_of(i)) {
            texts[i] = table[i].adds_up && given[i] ? cli_format("%s,%s", texts[i], text) : text;
            option_value_parse(&table[i], texts[i]);
            given[i] = true;
            return 0;
        }
    return ARGP_ERR_UNKNOWN;
}

/* The example stays outside argp, which would fold its lines. */
static void print_help(struct argp *parser, const struct about *about) {
    parser->doc = cli_format("%s\v%s%s%sOutput: %s\n\nSource: %s", about->purpose,
                             about->input ? "Input: " : "", about->input ? about->input : "",
                             about->input ? "\n\n" : "", about->output, about->source);
    argp_help(parser, stdout, ARGP_HELP_STD_HELP & ~ARGP_HELP_EXIT_OK, PLATFORM_PROGRAM);
    struct list lines = list_split(about->example, '\n');
    printf("\nExample:\n");
    for (size_t i = 0; i < lines.count; i++)
        printf("  %s\n", lines.items[i]);
    list_free(&lines);
}

/* make install asks for these with --print-man-page and --print-completion. */
static void print_for_installation(const char *what, const struct about *about,
                                   const struct argp_option *entries) {
    const char *helps[MOST_OPTIONS] = {0};
    for (size_t i = 0; i < table_size; i++)
        helps[i] = entries[i].doc;
    if (strcmp(what, "man-page") == 0)
        manual_print_page(about, table, helps, table_size, VERSION);
    else if (strcmp(what, "completion") == 0)
        manual_print_completion(table, table_size);
    else
        return;
    exit(fflush(stdout) == 0 ? 0 : 1);
}

/* Its place in the table, or the free place after them. */
static size_t find_option(const char *name) {
    size_t i = 0;
    while (i < table_size && strcmp(table[i].name, name) != 0)
        i++;
    return i;
}

static bool has_option(const char *name) {
    return find_option(name) < table_size;
}

static void add_options(const struct option_spec *options) {
    for (; options->name && table_size + 1 < MOST_OPTIONS; options++) {
        if (has_option(options->name))
            continue;
        table[table_size] = *options;
        if (options->kind == OPTION_KIND_DRAW && options->whole)
            table[table_size].argument = "N";
        table_size++;
    }
}

const char *cli_parse(int argc, char **argv, const struct about *about,
                      const struct option_spec *options) {
    static size_t threads = UNSET;
    static bool help;
    static bool usage;
    static bool version;
    /* The reader asks for these by name. */
    static const char *text;
    static bool flag;
    static int choice = -1;
    static const char *const weeks[] = {"iso", "mmwr", NULL};
    static const char *const marks[] = {"point", "comma", NULL};
    const struct option_spec reading[] = {
        OPTION_TEXT("missing", &text, "CODES",
                    "Further spellings of a missing value, such as -999,?", .adds_up = true),
        OPTION_TEXT("date-format", &text, "ORDER",
                    "How to read dates such as 01/02/03: dmy, mdy or ymd (default: as the other "
                    "dates of the column show)"),
        OPTION_CHOICE("weeks", &choice, weeks,
                      "How weeks are numbered, if the file does not show it"),
        OPTION_CHOICE("decimal", &choice, marks, "The decimal mark, if the file does not show it"),
        OPTION_FLAG("header", &flag, "The first row names the columns, though it looks like data"),
        OPTION_FLAG("no-header", &flag, "The first row is data; the columns are called 1, 2, ..."),
        OPTIONS_END};
    const struct option_spec common[] = {
        OPTION_COUNT("threads", &threads, 1, 1024, "Threads (default: all available cores)",
                     .letter = 'j'),
        OPTION_FLAG("quiet", &cli_quiet, "No notes and no progress", .letter = 'q'),
        OPTION_FLAG("help", &help, "Show this help", .letter = 'h'),
        OPTION_FLAG("usage", &usage, "List the options briefly"),
        OPTION_FLAG("version", &version, "Show the version"),
        OPTIONS_END};
    add_options(options);
    if (about->input)
        add_options(reading);
    add_options(common);

    /* argp sorts by name within a group, so a group each keeps the table's order. */
    static struct argp_option entries[MOST_OPTIONS + 1];
    for (size_t i = 0; i < table_size; i++)
        entries[i] = (struct argp_option){.name = table[i].name,
                                          .key = key_of(i),
                                          .arg = table[i].argument,
                                          .doc = option_value_describe(&table[i]),
                                          .group = (int)i + 1};
    if (argc == 2 && strncmp(argv[1], "--print-", 8) == 0)
        print_for_installation(argv[1] + 8, about, entries);
    for (int i = 1; i < argc && !has_option("shard"); i++)
        if (strncmp(argv[i], "--shard", 7) == 0)
            cli_misuse("--shard: this tool takes all its rows together, so it cannot be sharded; "
                       "shard the step before it");
    struct argp parser = {entries, take,
                          .args_doc = about->many_inputs ? "[FILE...]"
                                      : about->input     ? "[FILE]"
                                                         : NULL};
    struct about input = *about;
    argv[0] = PLATFORM_PROGRAM;
    if (argp_parse(&parser, argc, argv, ARGP_NO_HELP | ARGP_NO_EXIT, NULL, &input) != 0)
        exit(2);

    if (help)
        print_help(&parser, about);
    else if (usage)
        argp_help(&parser, stdout, ARGP_HELP_USAGE, PLATFORM_PROGRAM);
    else if (version)
        printf("%s (phasepipe) " VERSION "\n", PLATFORM_PROGRAM);
    if (help || usage || version)
        exit(fflush(stdout) == 0 ? 0 : 1);
    if (about->input && !input_path && isatty(STDIN_FILENO)) {
        argp_help(&parser, stderr, ARGP_HELP_SHORT_USAGE, PLATFORM_PROGRAM);
        cli_misuse("name a file or pipe a table in; --help says more");
    }
    for (size_t i = 0; i < table_size; i++) {
        const struct sweep *sweep = table[i].kind == OPTION_KIND_SWEEP ? table[i].value : NULL;
        if (sweep && sweep->text && !given[i])
            option_value_parse(&table[i], sweep->text);
    }
    threads_choose(threads == UNSET ? 0 : threads);
    platform_keep_freed_memory();
    cli_exclude("header", "no-header");
    if (cli_quiet)
        progress_hide();
    signal(SIGPIPE, SIG_IGN); /* the writer sees EPIPE instead */
    return input_path;
}

bool cli_given(const char *name) {
    return given[find_option(name)];
}

const char *cli_text(const char *name) {
    return texts[find_option(name)];
}

struct list cli_inputs(void) {
    return inputs;
}

bool cli_is_input(const char *path) {
    return path == input_path;
}

void cli_exclude(const char *name, const char *others) {
    for (size_t i = 0; i < table_size && cli_given(name); i++)
        if (given[i] && list_has(others, table[i].name))
            cli_misuse("--%s and --%s do not go together", name, table[i].name);
}

void cli_only_with(const char *option, const char *const *choices, const char *const *settings,
                   size_t chosen) {
    for (size_t i = 0; i < table_size; i++)
        for (size_t other = 0; choices[other] && given[i]; other++)
            if (list_has(settings[other], table[i].name) &&
                !list_has(settings[chosen], table[i].name))
                cli_misuse("--%s is not a setting of --%s %s", table[i].name, option,
                           choices[chosen]);
}
