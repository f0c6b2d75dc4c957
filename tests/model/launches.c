#include "tests/model/launches.h"

#include "base/file.h"
#include "tests/support/test.h"

#include <glob.h>

Strings paths_matching(const char *pattern)
{
    Strings paths = {0};
    glob_t found = {0};
    if (glob(pattern, GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            vec_push(pool, &paths, pool_string(pool, found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

Strings quoted_options(const char *path)
{
    Strings options = {0};
    const char *command = format(pool, "ascsim run %s", path);
    char *text = strstr((const char *)file_read(pool, path).at, command);
    if (!text || ends_with(path, ".s"))
        return options;
    char *lines, *words;
    bool continued = true;
    for (char *line = strtok_r(text, "\n", &lines); line && continued;
         line = strtok_r(NULL, "\n", &lines)) {
        continued = ends_with(line, "\\");
        line += line == text ? strlen(command) : strspn(line, " *#/");
        for (char *word = strtok_r(line, " '\\", &words); word;
             word = strtok_r(NULL, " '\\", &words))
            vec_push(pool, &options, word);
    }
    return options;
}

Strings clean_launches(Pool *scope, const char *name, const char *file, const Strings *options)
{
    const char *saved = directory_temporary(scope);
    Strings argv = {0};
    vec_push(pool, &argv, BUILD_DIR "/ascsim");
    strings_add(pool, &argv, "run", file, "--save", saved, "--python", "/usr/bin/python3");
    vec_each (option, options)
        vec_push(pool, &argv, *option);
    vec_push(pool, &argv, NULL);
    Run run = run_program(argv.at);
    ck_assert_msg(run.status <= 1, "%s: status %d:\n%.2000s", name, run.status, run.err);

    Strings launches = paths_matching(path_join(pool, saved, "*.bin"));
    ck_assert_msg(launches.len > 0, "%s saves no launch", name);
    return run.status == 0 ? launches : (Strings){0};
}
