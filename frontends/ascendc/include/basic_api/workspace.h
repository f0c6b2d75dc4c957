/* workspace.h - the GM that a launch lends its kernel: the libraries' part, and then the user's. */
#ifndef ASCSIM_BASIC_API_WORKSPACE_H
#define ASCSIM_BASIC_API_WORKSPACE_H

#include "types.h"

/* The lowering stores an argument with this mark in the variable of the same name, and gives the
 * kernel the user's part. */
#define __kfc_workspace__ __attribute__((annotate("ascsim.workspace")))
inline __BLOCK_LOCAL__ GM_ADDR g_sysWorkspaceReserved __asm__("ascsim.workspace");

__aicore__ inline GM_ADDR GetSysWorkSpacePtr()
{
    return g_sysWorkspaceReserved;
}

__aicore__ inline void SetSysWorkSpacePtr(GM_ADDR workspace)
{
    g_sysWorkspaceReserved = workspace;
}

namespace AscendC {

using ::GetSysWorkSpacePtr;

__aicore__ inline void SetSysWorkspaceForce(GM_ADDR workspace)
{
    SetSysWorkSpacePtr(workspace);
}

__aicore__ inline void SetSysWorkspace(GM_ADDR workspace)
{
    if (!GetSysWorkSpacePtr())
        SetSysWorkSpacePtr(workspace);
}

/* The argument counts only for an operator's kernel that runs without its generated entry. */
__aicore__ inline GM_ADDR GetUserWorkspace(GM_ADDR workspace)
{
    return (GetSysWorkSpacePtr() ? GetSysWorkSpacePtr() : workspace) + RESERVED_WORKSPACE;
}

} // namespace AscendC

#endif
