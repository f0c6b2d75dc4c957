/* cmake.c - the options that a project's CMake files give its kernels. The files are read, not run,
 * so a word with a variable is skipped, and so is a -D or -I under an if(). */
#include "frontends/operator/project.h"

#include "base/file.h"

#include <string.h>
#include <strings.h>

typedef struct {
    const Project *project;
    const Chip *chip;
    AscendcJob *job;
    const char *directory;
    int depth; /* of if() */
} Reader;

/* The name and the arguments of the next command; none at the end of the text. */
static Strings next_command(Pool *pool, const char **text)
{
    Strings words = {0};
    const char *at = *text;
    for (int depth = 0; *at;) {
        size_t length = strcspn(at, *at == '#' ? "\n" : " \t\r\n\";()#");
        if (length > 0 && *at != '#')
            vec_push(pool, &words, pool_copy(pool, at, length));
        depth += (*at == '(') - (*at == ')');
        bool ends = *at == ')' && depth <= 0;
        at += MAX(length, 1);
        if (ends && words.len > 0)
            break;
    }
    *text = at;
    return words;
}

static bool is_keyword(const char *word)
{
    return word_index("OP_NAME OP_TYPE COMPUTE_UNIT COMPUTE_UNITS OPTIONS AUTO_SYNC KERNEL_SRC",
                      word, strlen(word)) >= 0;
}

/* A command may be for one operator, and for some chips. */
static bool applies(const Reader *r, const Strings *words)
{
    bool names_it = strcmp(words->at[0], "add_kernel_sources") == 0;
    bool lists_chips = false, lists_ours = false;
    const char *keyword = "";
    vec_each (word, words) {
        keyword = is_keyword(*word) ? *word : keyword;
        names_it |= strcmp(*word, "ALL") == 0 || strcmp(*word, r->project->type) == 0;
        if (!starts_with(keyword, "COMPUTE_UNIT") || *word == keyword)
            continue;
        const char *chip = format(r->project->pool, ",%s", *word);
        lists_chips = true;
        lists_ours |= strchr(*word, '$') || strcasestr(chip_config_names(r->chip), chip);
    }
    return names_it && (!lists_chips || lists_ours);
}

static void take_option(Reader *r, const char *previous, const char *word)
{
    static const char here[] = "-I${CMAKE_CURRENT_SOURCE_DIR}";
    Pool *pool = r->project->pool;
    if (starts_with(word, here))
        word = format(pool, "-I.%s", word + strlen(here));
    if (starts_with(word, "--cce-auto-sync"))
        r->job->settings.no_auto_sync = ends_with(word, "=off");
    else if (strcmp(previous, "AUTO_SYNC") == 0)
        r->job->settings.no_auto_sync = !strcasecmp(word, "false") || !strcasecmp(word, "off");
    else if (r->depth > 0 || strchr(word, '$') || strlen(word) <= 2)
        return;
    else if (starts_with(word, "-D"))
        vec_push(pool, &r->job->defines, word + 2);
    else if (starts_with(word, "-I"))
        vec_push(pool, &r->job->include_dirs, path_join(pool, r->directory, word + 2));
}

static void read_file(Reader *r, const char *path)
{
    static const char setters[] =
        "add_ops_compile_options npu_op_kernel_options add_kernel_sources";
    Pool *pool = r->project->pool;
    const char *text = (const char *)file_read(pool, path).at;
    for (Strings words; (words = next_command(pool, &text)).len > 0;) {
        const char *name = words.at[0];
        r->depth += !strcasecmp(name, "if") - !strcasecmp(name, "endif");
        if (word_index(setters, name, strlen(name)) >= 0 && applies(r, &words))
            for (size_t i = 1; i < words.len; i++)
                take_option(r, words.at[i - 1], words.at[i]);
    }
}

void project_kernel_options(const Project *project, const Chip *chip, AscendcJob *job)
{
    static const char *const folders[] = {".", "op_host", "ophost", "op_kernel"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *directory = path_join(project->pool, project->home, folders[i]);
        const char *path = path_join(project->pool, directory, "CMakeLists.txt");
        if (file_exists(path))
            read_file(&(Reader){project, chip, job, directory, 0}, path);
    }
}
