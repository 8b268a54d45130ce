/* pred-report: says what went wrong in a recording. */
#include "files.h"
#include "report.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_BAD_INPUT = 2 };

static const char usage[] =
    "Usage: pred-report [--json] [-o FILE.html] FILE.rec\n"
    "Says what is most to blame in a libpredict recording, and what to do about it.\n"
    "  -o, --output FILE.html  also write a page to look into it with\n"
    "      --json              print one JSON object in place of the text\n";

/* The error is about the recording, unless it is a whole sentence. */
static int refuse(const char *recording, const pred_error *error)
{
    if (error->result == PRED_ERROR_ARGUMENT)
        (void)fprintf(stderr, "pred-report: %s\n", error->message);
    else
        (void)fprintf(stderr, "pred-report: %s: %s.\n", recording, error->message);
    return EXIT_BAD_INPUT;
}

static int run(const char *recording, const char *output, report_form form)
{
    mapped_file file;
    pred_error error;
    if (!file_map(recording, &file, &error))
        return refuse(recording, &error);
    char *verdict = report_make(file.bytes, file.size, form, &error);
    char *page = verdict && output ? report_make(file.bytes, file.size, REPORT_PAGE, &error) : NULL;
    const bool good = verdict && (!output || (page && file_write(output, "w", page, &error)));
    const bool printed = good && fputs(verdict, stdout) >= 0 && fflush(stdout) == 0;
    free(page);
    free(verdict);
    file_unmap(&file);
    if (good && !printed)
        perror("pred-report: cannot print");
    if (!good)
        return refuse(recording, &error);
    return printed ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    const char *output = NULL;
    report_form form = REPORT_TEXT;
    int letter;
    while ((letter = getopt_long(argc, argv, "o:h", options, NULL)) == 'o' || letter == 'j') {
        output = letter == 'o' ? optarg : output;
        form = letter == 'j' ? REPORT_JSON : form;
    }
    if (letter != -1 || optind != argc - 1) {
        (void)fputs(usage, letter == 'h' ? stdout : stderr);
        return letter == 'h' ? EXIT_SUCCESS : EXIT_BAD_INPUT;
    }
    if (file_is_same(output, argv[optind])) {
        (void)fputs("pred-report: The page would overwrite the recording.\n", stderr);
        return EXIT_BAD_INPUT;
    }
    return run(argv[optind], output, form);
}
