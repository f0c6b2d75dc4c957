/* view.c - ascsim view, which hands over to the viewer's own program. */
#include "base/file.h"
#include "tools/command/commands.h"
#include "tools/command/input.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

ExitStatus command_view(Pool *pool, const Options *options)
{
    const char *viewer = path_join(pool, own_directory(pool), "libexec/ascsim-view");
    if (!file_exists(viewer))
        fail(ASC_BAD_INPUT,
             "ascsim was built without its viewer (%s is missing): install the Debian packages "
             "libsdl2-dev, libsdl2-ttf-dev and fonts-dejavu-core, and run make again",
             viewer);
    Strings argv = {0};
    strings_add(pool, &argv, viewer);
    strings_append(pool, &argv, &options->words);
    vec_push(pool, &argv, NULL);
    execv(viewer, (char *const *)argv.at);
    fail(ASC_BAD_INPUT, "cannot run %s: %s", viewer, strerror(errno));
}
