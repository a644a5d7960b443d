#include "cli/manual.h"

#include "cli/list.h"
#include "num/platform.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Writes text for roff, in which an empty line starts a paragraph. */
static void print_text(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        const bool starts_line = i == 0 || text[i - 1] == '\n';
        if (starts_line)
            fputs(text[i] == '\n' ? ".PP" : "\\&", stdout);
        if (text[i] == '\\' || text[i] == '-' || text[i] == '\'')
            fputs(text[i] == '\\' ? "\\e" : text[i] == '-' ? "\\-" : "\\(aq", stdout);
        else
            putchar(text[i]);
    }
    putchar('\n');
}

static void print_section(const char *heading, const char *text) {
    if (!text || !*text)
        return;
    printf("%s\n", heading);
    print_text(text, strlen(text));
}

void manual_print_page(const struct about *about, const struct option_spec *options,
                       const char *const *helps, size_t count, const char *version) {
    const char *name = PLATFORM_PROGRAM;
    const size_t summary = strcspn(about->purpose, "\n");
    printf(".TH %s 1 \"\" \"phasepipe %s\"\n.SH NAME\n%s \\- %c", name, version, name,
           tolower((unsigned char)*about->purpose));
    print_text(about->purpose + 1, summary - 2);
    printf(".SH SYNOPSIS\n.B %s\n[\\fIOPTION\\fR...]%s\n", name,
           about->input ? " [\\fIFILE\\fR]" : "");
    print_section(".SH DESCRIPTION",
                  about->purpose + summary + strspn(about->purpose + summary, "\n"));
    print_section(".SH INPUT", about->input);
    print_section(".SH OUTPUT", about->output);
    puts(".SH OPTIONS");
    for (size_t i = 0; i < count; i++) {
        fputs(".TP\n", stdout);
        if (options[i].letter)
            printf("\\fB\\-%c\\fR, ", options[i].letter);
        printf("\\fB\\-\\-%s\\fR \\fI%s\\fR\n", options[i].name,
               options[i].argument ? options[i].argument : "");
        print_text(helps[i], strlen(helps[i]));
    }
    print_section(".SH EXAMPLE\n.nf", about->example);
    print_section(".fi\n.SH SOURCE", about->source);
    puts(".SH SEE ALSO\n.BR phasepipe (1)");
}

/* Where it offers nothing, bash falls back on the names of files. */
void manual_print_completion(const struct option_spec *options, size_t count) {
    const char *name = PLATFORM_PROGRAM;
    printf("_%s() {\n    local words=\n    case $3 in\n", name);
    for (size_t i = 0; i < count; i++) {
        if (options[i].kind != OPTION_KIND_CHOICE)
            continue;
        printf("    --%s) words='", options[i].name);
        for (const char *const *choice = options[i].choices; *choice; choice++)
            printf(" %s", *choice);
        puts("' ;;");
    }
    fputs("    *) [[ $2 != -* ]] || words='", stdout);
    for (size_t i = 0; i < count; i++)
        printf(" --%s", options[i].name);
    puts("' ;;\n    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}");
    printf("complete -o default -F _%s %s\n", name, name);
}
