/* module.h - what clang made of a source file in one pass. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_MODULE_H
#define ASCSIM_FRONTENDS_ASCENDC_MODULE_H

#include "frontends/ascendc/lower/ir.h"
#include "frontends/ascendc/lower/lower.h"

/* A __global__ function. */
typedef struct {
    LLVMValueRef function;
    const char *symbol, *name;
    KernelKind kind; /* as its qualifiers say, or KERNEL_KINDS */
    bool is_half;    /* it was NAME_mix_aic or NAME_mix_aiv, and is now NAME */
    Vec(Param) params;
} Entry;

typedef struct {
    Pool *pool;
    const char *include_directory; /* of our headers */
    const char *source;
    LLVMContextRef context;
    LLVMModuleRef ir;
    LLVMTargetDataRef layout;
    Vec(Entry) entries;
    const Bundle *code;  /* that it was read from */
    Bundle names;        /* see NAME_MEMBER */
    char complaint[256]; /* LLVM's last */
} Module;

/* Reads and optimises bitcode. The module lasts as long as the pool. */
Module *module_load(Pool *pool, const LowerJob *job, CoreKind core);

/* NULL if there is none. */
const Entry *module_entry(const Module *module, const char *symbol);

/* A scope's file: relative to our include directory if it lies there, else as the user named it. */
typedef struct {
    const char *path;
    bool library, tensor_api;
    bool tile_library; /* one of the user's whose calls are each much like an instruction */
} Origin;
Origin module_origin(const Module *module, LLVMMetadataRef scope);

/* signature.c: fills in the entry's parameters from its debug information. */
void signature_read(const Module *module, Entry *entry);

/* workspace.c: `from_end` is that of DeviceSettings. */
void workspace_divide(const Module *module, const Entry *entry, unsigned from_end);

/* divisions.c */
void divisions_sink(const Module *module, LLVMValueRef function);

/* optimize.c */
void optimize(const Module *module);

#endif
