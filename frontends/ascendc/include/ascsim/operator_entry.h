/* operator_entry.h - the function that the vendor's build puts around an operator's kernel.
 * It comes last in a generated source, which defines the macros (frontends/operator/entry.c). */
#include "kernel_operator.h"

extern "C" ASCSIM_QUALIFIERS __attribute__((global)) void ascsim_operator(ASCSIM_PARAMETERS)
{
#ifdef ASCSIM_HAS_TEMPLATE
    ascsim_state_selected_kind();
#endif
    ::SetSysWorkSpacePtr(ascsim_workspace);
    ASCSIM_KERNEL(ASCSIM_TENSORS ::AscendC::GetUserWorkspace(ascsim_workspace), ascsim_tiling);
}
