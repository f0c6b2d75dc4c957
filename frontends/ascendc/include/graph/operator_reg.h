/* operator_reg.h - an operator's prototype for the graph engine. Its OpDef says the same, so this
 * is only read past. */
#ifndef ASCSIM_GRAPH_OPERATOR_REG_H
#define ASCSIM_GRAPH_OPERATOR_REG_H

#include "graph/operator.h"

namespace ascsim {

struct Prototype {
    constexpr Prototype entry() const { return {}; }
};

} // namespace ascsim

#define REG_OP(type) constexpr ::ascsim::Prototype ascsim_prototype_##type = ::ascsim::Prototype()
#define INPUT(...) entry()
#define OPTIONAL_INPUT INPUT
#define DYNAMIC_INPUT INPUT
#define OUTPUT INPUT
#define DYNAMIC_OUTPUT INPUT
#define ATTR INPUT
#define REQUIRED_ATTR INPUT
#define DATATYPE INPUT
#define OP_END_FACTORY_REG(type) entry();

#endif
