/* acl.h - the part of AscendCL that a program needs to launch kernels on the simulator. */
#ifndef ASCSIM_ACL_H
#define ASCSIM_ACL_H

#include "acl_rt.h"

#ifdef __cplusplus
extern "C" {
#endif

aclError aclInit(const char *config_path);
aclError aclFinalize(void);

/* Why this thread's last call failed, once; otherwise NULL. */
const char *aclGetRecentErrMsg(void);

#ifdef __cplusplus
}
#endif

#endif
