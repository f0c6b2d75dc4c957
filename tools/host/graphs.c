/* graphs.c - work that is captured from streams, to be done later and as often as is wanted. The
 * order in which it was submitted keeps every order that streams and events ask for. */
#include "base/file.h"
#include "isa/container.h"
#include "tools/host/runtime.h"

#include <string.h>

#define REQUIRE_GRAPH(object) \
    REQUIRE(object, ACL_ERROR_RT_PARAM_INVALID, "the model was never captured, or was destroyed")

typedef struct {
    Object *graph;
    Work work;
} Addition;

/* A kernel's arguments are taken now, and memory is read when the work is done. */
static void add(void *context)
{
    Addition *a = context;
    Pool *pool = a->graph->pool = a->graph->pool ? a->graph->pool : pool_new(NULL);
    const Kernel *kernel = a->work.kernel;
    if (kernel) {
        const void **args = NEW_ARRAY(pool, const void *, kernel->params.len);
        for (size_t i = 0; i < kernel->params.len; i++)
            args[i] = pool_copy(pool, a->work.args[i], param_size(&kernel->params.at[i]));
        a->work.args = args;
        a->work.kernel = kernel_decode(pool, kernel_encode(pool, kernel), kernel->name);
    }
    vec_push(pool, &a->graph->graph, a->work);
}

aclError graph_add(Object *graph, Work work)
{
    AscError error;
    REQUIRE(guard(&error, add, &(Addition){graph, work}) == ASC_OK, ACL_ERROR_BAD_ALLOC, "%s",
            error.message);
    return ACL_SUCCESS;
}

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode)
{
    (void)mode; /* it says which other calls are refused meanwhile, and here none is */
    REQUIRE_POINTER(stream);
    HOLD_RUNTIME(runtime);
    Object *object = stream_find(runtime, stream);
    REQUIRE_STREAM(object);
    REQUIRE(!object->capture, ACL_ERROR_RT_STREAM_CAPTURED, "the stream is being captured already");
    object->capture = object_new(runtime, OBJECT_GRAPH, NULL);
    REQUIRE(object->capture, ACL_ERROR_BAD_ALLOC, "out of memory");
    return ACL_SUCCESS;
}

static void end_capture(const Runtime *runtime, const Object *graph)
{
    for (Object *object = runtime->objects; object; object = object->next)
        object->capture = object->capture == graph ? NULL : object->capture;
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI *model)
{
    REQUIRE_POINTER(model);
    HOLD_RUNTIME(runtime);
    const Object *object = stream_find(runtime, stream);
    REQUIRE_STREAM(object);
    REQUIRE(object->capture, ACL_ERROR_RT_STREAM_NOT_CAPTURED, "the stream is not being captured");
    *model = object->capture;
    end_capture(runtime, object->capture);
    return ACL_SUCCESS;
}

static aclError perform(Runtime *runtime, const Work *work, aclrtStream stream)
{
    if (work->kernel) {
        runtime_launch(runtime, work->kernel, work->blocks, work->args, stream);
        return ACL_SUCCESS;
    }
    return work->from ? aclrtMemcpy(work->to, work->room, work->from, work->size, work->kind)
                      : aclrtMemset(work->to, work->room, work->value, work->size);
}

aclError aclmdlRIExecuteAsync(aclmdlRI model, aclrtStream stream)
{
    HOLD_RUNTIME(runtime);
    const Object *graph = object_find(runtime, OBJECT_GRAPH, model);
    const Object *queue = stream_find(runtime, stream);
    REQUIRE_GRAPH(graph);
    REQUIRE_STREAM(queue);
    REQUIRE_UNCAPTURED(queue);
    aclError error = ACL_SUCCESS;
    vec_each (work, &graph->graph)
        error = error ? error : perform(runtime, work, stream);
    return error;
}

aclError aclmdlRIDestroy(aclmdlRI model)
{
    HOLD_RUNTIME(runtime);
    Object *graph = object_find(runtime, OBJECT_GRAPH, model);
    REQUIRE_GRAPH(graph);
    object_free(runtime, graph);
    return ACL_SUCCESS;
}

typedef struct {
    Pool *pool;
    const Object *graph;
    const char *path;
} Listing;

static void list(void *context)
{
    Listing *l = context;
    Text text = {.pool = l->pool = pool_new(NULL)};
    text_puts(&text, "[");
    vec_each (work, &l->graph->graph)
        text_printf(&text, "%s\n {\"name\": \"%s\"}", work == l->graph->graph.at ? "" : ",",
                    work->kernel ? work->kernel->name
                    : work->from ? "memcpy"
                                 : "memset");
    text_puts(&text, "\n]\n");
    file_write(l->path, text_bytes(&text));
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI model, const char *path, uint32_t flags)
{
    (void)flags;
    REQUIRE_POINTER(path);
    HOLD_RUNTIME(runtime);
    Listing listing = {NULL, object_find(runtime, OBJECT_GRAPH, model), path};
    REQUIRE_GRAPH(listing.graph);
    AscError error;
    guard(&error, list, &listing);
    pool_free(listing.pool);
    return error.status == ASC_OK ? ACL_SUCCESS
                                  : REFUSE(ACL_ERROR_INVALID_FILE, "%s", error.message);
}
