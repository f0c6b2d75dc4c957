#include "missing.h"
OP_ADD(Broken);
