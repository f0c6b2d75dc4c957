#include "tools/python/library.h"

#include "base/file.h"
#include "isa/number.h"
#include "tools/save.h"
#include "tools/session.h"

#include <string.h>

static struct {
    Pool *pool;
    Session *session;
    Transcript transcript;
} process;

/* The arguments and results of any one call. */
typedef struct Call {
    void (*body)(struct Call *);
    Pool *scope; /* freed when the call ends, unless the body takes it */
    const char *text, *name;
    const Kernel *kernel;
    uint32_t blocks;
    Argument *args;
    size_t count;
    void *result;
} Call;

static void clear(Text *text)
{
    pool_release(text->at);
    *text = (Text){.pool = process.pool};
}

static void enter(void *context)
{
    Call *call = context;
    if (!process.pool)
        process.pool = pool_new(NULL);
    clear(&process.transcript.messages);
    clear(&process.transcript.output);
    clear(&process.transcript.errors);
    if (!process.session) {
        process.session = session_from_environment(process.pool);
        session_transcribe(process.session, &process.transcript);
    }
    call->scope = pool_new(NULL);
    call->body(call);
}

static void serve(Reply *reply, Call call)
{
    guard(&reply->error, enter, &call);
    pool_free(call.scope);
    reply->messages = text_string(&process.transcript.messages);
    reply->output = text_string(&process.transcript.output);
}

static void describe_chip(Call *call)
{
    if (call->text) {
        const Family *family = family_named(call->text);
        if (!family)
            fail(ASC_BAD_INPUT, "there is no family of chips called %s", call->text);
        session_select_family(process.session, family, call->name);
    }
    const Chip *chip = session_chip(process.session);
    ChipFacts *facts = call->result;
    *facts = (ChipFacts){chip->name,
                         chip->family->name,
                         chip_cores(chip, CORE_AIC),
                         chip_cores(chip, CORE_AIV),
                         chip->mhz,
                         chip->l2_mib,
                         chip->gm_gib,
                         {0}};
    for (Memory m = 0; m < MEM_COUNT; m++)
        facts->memory[m] =
            MAX(chip->family->memory[CORE_AIC][m], chip->family->memory[CORE_AIV][m]);
}

void ascsim_chip(Reply *reply, const char *family, const char *who, ChipFacts *facts)
{
    serve(reply, (Call){describe_chip, .text = family, .name = who, .result = facts});
}

typedef struct {
    Kernel *kernel;
    Pool *owner;
} Compiled;

static void compile(Call *call)
{
    Bytes text = {(const uint8_t *)pool_string(call->scope, call->text), strlen(call->text)};
    Kernel *kernel =
        session_compile(process.session, call->scope, text, pool_string(call->scope, call->name));
    *(Compiled *)call->result = (Compiled){kernel, call->scope};
    call->scope = NULL;
}

void ascsim_compile(Reply *reply, const char *text, const char *origin, Kernel **kernel,
                    Pool **owner)
{
    Compiled compiled = {0};
    serve(reply, (Call){compile, .text = text, .name = origin, .result = &compiled});
    *kernel = compiled.kernel;
    *owner = compiled.owner;
}

void ascsim_release(Pool *owner)
{
    pool_free(owner);
}

const char *ascsim_kernel_name(const Kernel *kernel)
{
    return kernel->name;
}

const Param *ascsim_kernel_param(const Kernel *kernel, size_t index, const char **type)
{
    if (index >= kernel->params.len)
        return NULL;
    *type = dtypes[kernel->params.at[index].type].name;
    return &kernel->params.at[index];
}

static void launch(Call *call)
{
    Session *session = process.session;
    const Kernel *kernel = call->kernel;
    session_select_family(session, kernel->family, kernel->name);
    AscDevice *device = session_device(session);
    const Bound *bound = arguments_bind(call->scope, device, kernel, call->args, call->count);
    if (call->name) {
        file_write(call->name, launch_encode(call->scope, &(Options){0}, device, kernel,
                                             call->blocks, bound_values(bound)));
        return;
    }
    session_launch(session, kernel, call->blocks, bound_values(bound));
    arguments_settle(bound);
    session_pass_on_interrupt(session);
    const AscResult *result = vec_last(&session_report(session)->launches);
    *(Launched *)call->result = (Launched){
        result->ending, result->reason, text_string(&process.transcript.errors), result->time_us};
}

void ascsim_launch(Reply *reply, const Kernel *kernel, uint32_t blocks, Argument *args,
                   size_t count, const char *path, Launched *launched)
{
    serve(reply, (Call){launch, .name = path, .kernel = kernel, .blocks = blocks, .args = args,
                        .count = count, .result = launched});
}

static void give_up(Call *call)
{
    session_give_up(process.session, call->text);
}

void ascsim_give_up(Reply *reply, const char *reason)
{
    serve(reply, (Call){give_up, .text = reason});
}

static void hold_findings(Call *call)
{
    (void)call;
    process.transcript.holds_findings = true;
}

void ascsim_hold_findings(Reply *reply)
{
    serve(reply, (Call){.body = hold_findings});
}

void ascsim_mark_unwritten(uint8_t *bytes, uint64_t size, const char *type, LedgerEntry *entries)
{
    ledger_open(&(Ledger){bytes, size, entries}, dtype_named(type, strlen(type)));
}

double ascsim_decode(const char *type, uint8_t bits)
{
    return number_to_double(dtype_named(type, strlen(type)), bits);
}
