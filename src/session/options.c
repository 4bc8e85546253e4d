/* options.c: reads the command line. There are three manners of running:
 *   a FILE or -e        is strict: the first error goes to stderr and ends the run;
 *   --script or --eval  is GNU APL's: errors go to stdout and the input goes on;
 *   anything else       is a conversation, in which errors are explained and suspend. */
#include "session/options.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"
#include "kernel/kernel.h"
#include "session/memory_limit.h"
#include "session/terminal.h"
#include "value/builder.h"
#include "value/text.h"
#include "value/threads.h"

static const char usage[] =
    "Usage: apl [OPTION…]                 start an interactive session\n"
    "       apl [OPTION…] FILE [ARG…]     run a file; stop at the first error\n"
    "       apl [OPTION…] -e EXPR [ARG…]  run an expression; stop at the first error\n"
    "\n"
    "  -e EXPR        run EXPR; may be repeated\n"
    "  -f FILE        read FILE (- for stdin), then the keyboard; may be repeated\n"
    "  -s, --script   as in GNU APL: errors go to stdout and the script goes on\n"
    "  --strict       stop at the first error, with status 1\n"
    "  --eval EXPR    as --script, running EXPR and no more\n"
    "  --OFF          end after the last -f FILE\n"
    "  -L NAME        )LOAD a workspace first\n"
    "  --LX EXPR      run EXPR first\n"
    "  --PW N         start with ⎕PW←N\n"
    "  --mem SIZE     limit the workspace: 500M, 2G or 50%\n"
    "  --threads N    share large arrays among N cores, not all; APL_THREADS does the same\n"
    "  --dyalog       give glyphs and braces the meanings of Dyalog APL\n"
    "  --safe         no ⎕NA, no other programs, no writing of files\n"
    "  -q, --silent   no banner\n"
    "  --noColor      no colour; NO_COLOR in the environment does the same\n"
    "  --noCIN        do not echo the lines of -f FILE; --echoCIN does\n"
    "  -h, --help     show this\n"
    "  -v, --version  show the version, and the kernels that this CPU uses\n"
    "  --             end the options; what follows is for ⎕ARG\n"
    "\n"
    "APL_KERNELS=portable|avx2|avx512|avx512vbmi forces a set of kernels.\n"
    "In a session, )HELP gives an overview, )KEYS shows how to type, and )OFF ends.\n";

enum {
    IGNORED = 256,
    STRICT,
    EVAL,
    OFF,
    LATENT,
    WIDTH,
    MEMORY,
    THREADS,
    SAFE,
    DYALOG,
    NO_COLOUR,
    NO_ECHO,
    TO_STDOUT,
    ECHO
};

static const struct option long_options[] = {
    {"script", 0, NULL, 's'},
    {"silent", 0, NULL, 'q'},
    {"help", 0, NULL, 'h'},
    {"version", 0, NULL, 'v'},
    {"strict", 0, NULL, STRICT},
    {"eval", 1, NULL, EVAL},
    {"OFF", 0, NULL, OFF},
    {"LX", 1, NULL, LATENT},
    {"PW", 1, NULL, WIDTH},
    {"mem", 1, NULL, MEMORY},
    {"dyalog", 0, NULL, DYALOG},
    {"safe", 0, NULL, SAFE},
    {"noColor", 0, NULL, NO_COLOUR},
    {"noCIN", 0, NULL, NO_ECHO},
    {"echoCIN", 0, NULL, ECHO},
    {"Color", 0, NULL, IGNORED},
    {"noSV", 0, NULL, IGNORED},
    {"SV", 0, NULL, IGNORED},
    {"noCONT", 0, NULL, IGNORED},
    {"rawCIN", 0, NULL, IGNORED},
    {"to_COUT", 0, NULL, TO_STDOUT},
    {"emacs", 0, NULL, IGNORED},
    {"emacs_arg", 1, NULL, IGNORED},
    {"id", 1, NULL, IGNORED},
    {"par", 1, NULL, IGNORED},
    {"threads", 1, NULL, THREADS},
    {NULL},
};

typedef struct {
    Session *session;
    char **words; /* The command line, with a #! line's options split. */
    int count;
    const char *workspace, *latent;
    size_t memory;
    bool script, program, off, echo, no_echo, no_colour, to_stdout;
} Options;

static Cell stop(Options *options, int status)
{
    return input_end(&options->session->apl, status);
}

static Cell add_source(Options *options, FILE *file, const char *name, bool last)
{
    Interpreter *apl = &options->session->apl;
    return input_add(apl, file, name, last) ? cell_none() : out_of_memory(&apl->engine);
}

static Cell add_file(Options *options, const char *path)
{
    struct stat status;

    if (!strcmp(path, "-"))
        return add_source(options, NULL, "stdin", true);
    bool is_directory = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    FILE *file = is_directory ? NULL : fopen(path, "re");
    if (file)
        return add_source(options, file, path, true);
    complain(options->session, "cannot read %s: %s", path, strerror(is_directory ? EISDIR : errno));
    return stop(options, STATUS_USAGE);
}

static Cell add_text(Options *options, const char *prefix, const char *text, bool last)
{
    FILE *file = fmemopen(NULL, strlen(prefix) + strlen(text) + 2, "w+");

    if (!file)
        return out_of_memory(&options->session->apl.engine);
    fprintf(file, "%s%s\n", prefix, text);
    rewind(file);
    return add_source(options, file, "", last);
}

static Cell reject(Options *options, const char *problem, const char *word)
{
    complain(options->session, "%s %s; try apl --help", problem, word);
    return stop(options, STATUS_USAGE);
}

static Cell set_width(Options *options, const char *text)
{
    Interpreter *apl = &options->session->apl;
    Symbol *symbol = symbol_intern(apl, "⎕PW", strlen("⎕PW"));
    char *end = NULL;
    long width = strtol(text, &end, 10);

    if (!symbol)
        return out_of_memory(&apl->engine);
    symbol_assign(apl, symbol, cell_integer(width));
    options->session->input.window_width = (int)window_of(options->session).columns;
    return *end || apl->engine.pw != width ? reject(options, "⎕PW cannot be", text) : cell_none();
}

static Cell set_threads(Options *options, const char *text, const char *problem)
{
    int count = read_thread_count(text);

    if (count == 0)
        return reject(options, problem, text);
    set_thread_count(count);
    return cell_none();
}

static void print_version(Interpreter *apl)
{
    static const char missing[] = ""
#ifndef HAVE_LIBCSV
                                  " ⎕CSV"
#endif
#ifndef HAVE_PCRE2
                                  " ⎕RE ⎕R ⎕S"
#endif
#ifndef HAVE_YAJL
                                  " ⎕JSON"
#endif
#ifndef HAVE_EXPAT
                                  " XML"
#endif
        ;

    print(apl, "apl (%s) %s\nkernels: %s\n", PACKAGE_NAME, PACKAGE_VERSION,
          kernel_set_name(wide_kernel_set));
    if (*missing)
        print(apl, "without:%s\n", missing);
}

static Cell apply_option(Options *options, int option)
{
    Session *session = options->session;

    options->script |= option == 's' || option == EVAL;
    options->program |= option == 'e';
    options->off |= option == OFF || option == EVAL;
    options->echo |= option == ECHO;
    options->no_echo |= option == NO_ECHO;
    options->to_stdout |= option == TO_STDOUT;
    session->quiet |= option == 'q';
    session->strict |= option == STRICT;
    options->no_colour |= option == NO_COLOUR;
    session->apl.safe |= option == SAFE;

    switch (option) {
    case 'e':
    case EVAL:
        return add_text(options, "", optarg, true);
    case 'f':
        return add_file(options, optarg);
    case 'L':
        options->workspace = optarg;
        return cell_none();
    case LATENT:
        options->latent = optarg;
        return cell_none();
    case WIDTH:
        return set_width(options, optarg);
    case MEMORY:
        options->memory = read_memory_size(optarg);
        return options->memory ? cell_none() : reject(options, "--mem cannot be", optarg);
    case THREADS:
        return set_threads(options, optarg, "--threads takes a number from 1 to 256, not");
    case DYALOG:
        interpreter_set_dialect(&session->apl, DIALECT_DYALOG);
        return cell_none();
    case 'h':
        print(&session->apl, "%s", usage);
        return stop(options, 0);
    case 'v':
        print_version(&session->apl);
        return stop(options, 0);
    default:
        return cell_none();
    }
}

static Cell reject_unknown(Options *options, const char *word)
{
    static const char *const left_out[] = {
        "-C",
        "-d",
        "-T",
        "-u",
        "--cfg",
        "--CPU_limit_secs",
        "--gpl",
        "--show_all_dirs",
        "--show_bin_dir",
        "--show_doc_dir",
        "--show_etc_dir",
        "--show_lib_dir",
        "--show_src_dir",
        "--tcp_port",
        "--TM",
        "--TR",
        "--TS",
    };

    for (size_t i = 0; i < COUNT_OF(left_out); i++) {
        if (strcmp(word, left_out[i]) == 0) {
            complain(options->session, "GNU APL's %s is left out; try apl --help", word);
            return stop(options, STATUS_USAGE);
        }
    }
    return reject(options, "unknown option", word);
}

/* Applies the options, and leaves optind at the first word that is not one. GNU APL passes over
 * +NAME, ++NAME A, +++NAME A B and so on, which are the program's own. */
static Cell read_options(Options *options)
{
    opterr = 0;
    optind = 0; /* Makes getopt start afresh. */
    for (;;) {
        const char *word = options->words[optind ? optind : 1];
        int option =
            getopt_long(options->count, options->words, "+:e:f:sqhvL:l:p:w:", long_options, NULL);
        if (option == '?')
            return reject_unknown(options, word);
        if (option == ':')
            return reject(options, "no value after", word);
        if (option != -1)
            TRY(apply_option(options, option));
        else if (word && *word == '+')
            optind = (int)min_size(optind + strspn(word, "+"), options->count);
        else
            return cell_none();
    }
}

/* After --, a word is the script only if a #! line put it there. */
static bool starts_with_shebang(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;

    if (!file)
        return false;
    int first = getc(file);
    bool found = first == '#' && getc(file) == '!';
    fclose(file);
    return found;
}

static Cell set_arguments(Options *options)
{
    Interpreter *apl = &options->session->apl;
    BUILDER z = builder_exact(&apl->engine, RPT_CELLS, options->count);

    for (int i = 0; i < options->count; i++)
        builder_add(&z, text_from_string(&apl->engine, options->words[i]));
    Cell arguments = builder_finish(&z, NULL);
    TRY(arguments);
    apl->system->arguments = arguments;
    return cell_none();
}

static Cell add_sources(Options *options)
{
    Input *input = &options->session->input;
    const char *operand = options->words[optind];
    bool after_dashes = operand && !strcmp(options->words[optind - 1], "--");

    if (operand && !input->source && (!after_dashes || starts_with_shebang(operand))) {
        TRY(add_file(options, operand));
        options->program = true;
    }
    bool echoes = !options->script && !options->program && !options->no_echo;
    bool has_keyboard = false;
    for (Source *source = input->source; source; source = source->below) {
        source->echoed = options->echo || (echoes && source->file);
        has_keyboard |= !source->file;
    }
    bool ends = options->off || (options->program && !options->script);
    if (!input->source || (!ends && !has_keyboard))
        TRY(add_source(options, NULL, "", true));
    if (options->latent)
        TRY(add_text(options, "", options->latent, false));
    if (options->workspace)
        TRY(add_text(options, ")LOAD ", options->workspace, false));
    return cell_none();
}

/* Whether lines will come from someone at a terminal. */
static bool is_conversation(const Input *input)
{
    const Source *source = input->source;

    while (source && source->file)
        source = source->below;
    return source && input->keyboard && isatty(fileno(input->keyboard)) &&
           isatty(fileno(input->screen));
}

static Cell configure(Options *options)
{
    Session *session = options->session;
    Interpreter *apl = &session->apl;

    if (!kernel_set_choose(getenv("APL_KERNELS")))
        return reject(options, "this CPU has no kernels named", getenv("APL_KERNELS"));
    const char *threads = getenv("APL_THREADS");
    if (threads && *threads)
        TRY(set_threads(options, threads, "APL_THREADS must be a number from 1 to 256, not"));
    TRY(set_arguments(options));
    TRY(read_options(options));
    TRY(add_sources(options));
    apl->engine.heap.limit = options->memory ? options->memory : default_memory_limit();
    session->quiet |= options->script;
    session->detailed = !options->script;
    session->strict |= options->program && !options->script;
    session->input.terse = options->program && !options->script;
    apl->suspends = !session->strict;
    apl->keeps_mistakes = options->script && !session->strict;
    if (apl->keeps_mistakes)
        session->input.asides = options->to_stdout ? session->input.screen : session->errors;
    if (!is_conversation(&session->input))
        return cell_none();
    session->colour = !options->no_colour && !options->script && terminal_has_colour();
    return terminal_open(session);
}

/* The system passes all the options of a #! line as the first argument, so that one is split at its
 * blanks. But in '--eval=1 + 2' or '-e1 + 2' from a shell, the blanks are part of a value. */
static bool holds_several_options(int argc, char **argv)
{
    if (argc < 2 || argv[1][0] != '-')
        return false;
    if (argc > 2 && starts_with_shebang(argv[2]))
        return true;
    const char *first = argv[1];
    if (first[1] == '-')
        return first[strcspn(first, "= \t")] != '=';
    return first[1] != 'e' && strcspn(first, " \t") == strlen("-s");
}

/* `copy` is one of the first argument, to be cut up. */
static void split_words(Options *options, int argc, char **argv, char *copy)
{
    bool splits = holds_several_options(argc, argv);

    for (int i = 0; i < argc; i++) {
        if (i != 1 || !splits) {
            options->words[options->count++] = argv[i];
            continue;
        }
        char *rest = NULL;
        for (char *word = strtok_r(copy, " \t\r", &rest); word;
             word = strtok_r(NULL, " \t\r", &rest))
            options->words[options->count++] = word;
    }
}

void apply_command_line(Session *session, int argc, char **argv)
{
    Engine *engine = &session->apl.engine;
    const char *first = argc > 1 ? argv[1] : "";
    size_t size = strlen(first) + 1;
    SCRATCH char *copy = memory_new(engine, size, 1);
    SCRATCH char **words = memory_zeroed(engine, argc + size + 1, sizeof *words);
    Options options = {session, words};
    Cell outcome = cell_error(WS_FULL);

    if (copy && words) {
        split_words(&options, argc, argv, memcpy(copy, first, size));
        outcome = configure(&options);
    }
    if (cell_failed(&outcome) && !session->input.ended) {
        complain(session, "not enough memory to start");
        stop(&options, STATUS_ERROR);
    }
}
