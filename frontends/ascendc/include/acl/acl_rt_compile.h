/* acl_rt_compile.h - compiling kernels while the program runs. The options are ascsim-cc's. */
#ifndef ASCSIM_ACL_RT_COMPILE_H
#define ASCSIM_ACL_RT_COMPILE_H

#include "acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void *aclrtcProg;

aclError aclrtcCreateProg(aclrtcProg *program, const char *source, const char *name,
                          int header_count, const char **headers, const char **include_names);
aclError aclrtcDestroyProg(aclrtcProg *program);
aclError aclrtcCompileProg(aclrtcProg handle, int option_count, const char **options);

/* An expression such as "add<float>" is added before compiling, and looked up afterwards. */
aclError aclrtcAddNameExpr(aclrtcProg handle, const char *expression);
aclError aclrtcGetLoweredName(aclrtcProg handle, const char *expression, const char **symbol);

aclError aclrtcGetBinDataSize(aclrtcProg program, size_t *size);
aclError aclrtcGetBinData(aclrtcProg program, char *binary);
aclError aclrtcGetCompileLogSize(aclrtcProg program, size_t *size); /* with its NUL */
aclError aclrtcGetCompileLog(aclrtcProg program, char *log);

#ifdef __cplusplus
}
#endif

#endif
