/* runtime.h - the state behind the AscendCL calls of a user's host program.
 *
 * One lock covers it all, and nothing may fail() outside a guard: the caller is the user's code. */
#ifndef ASCSIM_TOOLS_HOST_RUNTIME_H
#define ASCSIM_TOOLS_HOST_RUNTIME_H

#include "frontends/ascendc/include/acl/acl.h"
#include "tools/session.h"

enum { SYNC_AREA_SIZE = 4096 };

typedef enum {
    OBJECT_CONTEXT,
    OBJECT_STREAM,
    OBJECT_EVENT,
    OBJECT_DEVICE_MEMORY,
    OBJECT_HOST_MEMORY,
    OBJECT_KERNEL,
    OBJECT_BINARY,
    OBJECT_FUNCTION,
    OBJECT_PROGRAM,
    OBJECT_GRAPH,
} ObjectKind;

/* A launch if it has a kernel, a copy if it has a source, or else a fill. */
typedef struct {
    const Kernel *kernel;
    uint32_t blocks;
    const void *const *args;
    void *to;
    const void *from;
    size_t room, size;
    aclrtMemcpyKind kind;
    int32_t value;
} Work;

/* Something that the program holds a pointer to. Each pointer is looked up before it is used. */
typedef struct Object {
    struct Object *next;
    ObjectKind kind;
    const void *handle;
    aclError pending;       /* of a launch, until a stream or event is synchronised */
    Pool *pool;             /* its own, or NULL */
    struct Object *capture; /* the graph that a stream or event is being captured into */
    union {
        size_t size; /* of memory */
        struct {
            bool recorded;
            double time_us;
        } event;
        struct {
            const void *source; /* the bundle of lower.h, inside the program */
            const char *symbol;
            const Kernel *decoded; /* at its first launch */
        } kernel;
        struct {
            const struct Object *binary; /* whose pool has the rest */
            const char *symbol;
            const Kernel *kernel;
            void **args;
            size_t given;
            bool is_final;
        } function;
        struct Program *program;
        Vec(Work) graph;
    };
} Object;

typedef struct {
    Pool *pool, *recordings; /* the second owns their directory */
    const Options *options;
    pid_t process;
    Session *session; /* made by the first call that needs it */
    Object *objects, default_stream;
    bool initialised, finalised;
    unsigned device_users; /* calls of aclrtSetDevice not yet undone, and contexts */
    void *sync_area;
    const Family *family; /* that kernels were last compiled for while the program ran */
} Runtime;

/* Declares the runtime, locked until the end of the block. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration
#define HOLD_RUNTIME(name) Runtime *name __attribute__((cleanup(runtime_unlock))) = runtime_lock()
Runtime *runtime_lock(void);
void runtime_unlock(Runtime **held);

/* Ends the program if its options are bad. */
Session *runtime_session(Runtime *runtime);

/* Records and prints why a call fails, since few programs look, and returns the code. */
aclError runtime_error(const char *call, aclError code, const char *format, ...) PRINTF_LIKE(3);
#define REFUSE(code, ...) runtime_error(__func__, code, __VA_ARGS__)

/* Each returns from the calling function if its condition does not hold. */
#define REQUIRE(condition, code, ...)         \
    do {                                      \
        if (!(condition))                     \
            return REFUSE(code, __VA_ARGS__); \
    } while (0)
#define REQUIRE_POINTER(name) REQUIRE(name, ACL_ERROR_INVALID_PARAM, "%s is null", #name)
#define NO_DEVICE "no device is set; call aclrtSetDevice first"
#define REQUIRE_DEVICE(runtime) \
    REQUIRE((runtime)->device_users, ACL_ERROR_RT_CONTEXT_NULL, NO_DEVICE)
#define REQUIRE_STREAM(object) \
    REQUIRE(object, ACL_ERROR_RT_STREAM_CONTEXT, "the stream was never created, or was destroyed")

#define REQUIRE_UNCAPTURED(object) \
    REQUIRE(!(object)->capture, ACL_ERROR_RT_STREAM_CAPTURED, "the stream is being captured")

/* A NULL handle makes the object its own. Returns NULL if memory has run out. */
Object *object_new(Runtime *runtime, ObjectKind kind, const void *handle);
Object *object_find(const Runtime *runtime, ObjectKind kind, const void *handle);
void object_free(Runtime *runtime, Object *object); /* with the memory that it stands for */

/* The chip that the program's kernels were compiled for, or NULL if it has none. */
const char *runtime_chip(const Runtime *runtime);

/* The options of a program that no `ascsim run` has started include its reports, and it ends with
 * the verdict. */
void verdict_open_session(Runtime *runtime);

/* Launches the kernel; its outcome is returned, and also left on the stream. */
aclError runtime_launch(Runtime *runtime, const Kernel *kernel, uint32_t blocks,
                        const void *const *args, aclrtStream stream);

/* The run can have no verdict. */
void runtime_give_up(Runtime *runtime, const char *reason);

aclError graph_add(Object *graph, Work work);

/* As object_find, but NULL is the default stream. */
Object *stream_find(Runtime *runtime, aclrtStream stream);

#endif
