/* Writes to y all that its host code was told. */
#include "register/op_def_registry.h"

namespace ops {

class Echo : public OpDef {
public:
    explicit Echo(const char *name) : OpDef(name)
    {
        Input("x")
            .DataType({ge::DT_FLOAT16, ge::DT_INT4, ge::DT_INT8, ge::DT_BF16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_FRACTAL_NZ, ge::FORMAT_ND});
        Input("bias").ParamType(OPTIONAL).DataTypeList({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
        Input("lengths").DataTypeList({ge::DT_INT64}).ValueDepend(REQUIRED);
        Output("y").DataTypeList({ge::DT_INT32, ge::DT_INT64}).InitValue({ScalarType::INT64, -1});
        Attr("depth").Int();
        Attr("scale").AttrType(OPTIONAL).Float(0.5);
        Attr("flip").AttrType(OPTIONAL).Bool(false);
        Attr("layout").AttrType(OPTIONAL).String("BSH");
        Attr("axes").AttrType(OPTIONAL).ListInt({4, 5});
        Attr("pairs").AttrType(OPTIONAL).ListListInt({{1}, {2, 3}});
        OpAICoreConfig config;
        config.ExtendCfgInfo("opInterface.value", "echo_kernel");
        AICore().AddConfig("ascend910b", config);
    }
};

OP_ADD(Echo);

} // namespace ops
