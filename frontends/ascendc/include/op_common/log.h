/* log.h - the logging and checking macros of operator libraries. Only errors are printed.
 * A project that has its own header of one of the names that lead here gets its own. */
#ifndef ASCSIM_OP_COMMON_LOG_H
#define ASCSIM_OP_COMMON_LOG_H

#include "exe_graph/runtime/tiling_context.h"
#include "toolchain/slog.h"

#ifndef unlikely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

#define OP_LOGD(...) ((void)0)
#define OP_LOGI OP_LOGD
#define OP_LOGW OP_LOGD
#define OP_EVENT OP_LOGD
#define OP_LOGD_FULL OP_LOGD
#define OP_LOGI_IF_RETURN(condition, result, ...) OP_CHECK_IF(condition, , return result)
#define OPS_LOG_D OP_LOGD
#define OPS_LOG_I OP_LOGD
#define OPS_LOG_W OP_LOGD
#define OPS_LOG_D_FULL OP_LOGD
#define OPS_LOG_FULL OP_LOGD

#define OP_LOGE(who, ...) \
    (fprintf(stderr, "%s:%d: ", __FILE__, __LINE__), DlogRecord(0, DLOG_ERROR, __VA_ARGS__))
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OPS_LOG_E OP_LOGE
#define OPS_LOG_E_WITHOUT_REPORT OP_LOGE
#define OPS_REPORT_VECTOR_INNER_ERR OP_LOGE
#define OPS_REPORT_CUBE_INNER_ERR OP_LOGE
#define CUBE_INNER_ERR_REPORT OP_LOGE
#define VECTOR_INNER_ERR_REPORT_TILIING OP_LOGE
#define VECTOR_INNER_ERR_REPORT_TILING OP_LOGE

#define OP_CHECK_IF(condition, log, ...) \
    do {                                 \
        if (condition) {                 \
            log;                         \
            __VA_ARGS__;                 \
        }                                \
    } while (0)
#define OP_TILING_CHECK OP_CHECK_IF
#define OPS_ERR_IF OP_CHECK_IF
#define OPS_CHECK OP_CHECK_IF

#define OP_LOGE_IF(condition, result, ...) \
    OP_CHECK_IF(condition, OP_LOGE(__VA_ARGS__), return result)
#define OPS_LOG_E_IF(condition, who, action, ...) \
    OP_CHECK_IF(condition, OP_LOGE(who, __VA_ARGS__), action)

/* Code is used to leaving out the semicolon after these. */
#define OPS_LOG_E_IF_NULL(who, pointer, action) \
    if ((pointer) == nullptr) {                 \
        OP_LOGE(who, "%s is null", #pointer);   \
        action;                                 \
    }
#define OPS_CHECK_NULL_WITH_CONTEXT_RET(context, pointer, result) \
    OPS_LOG_E_IF_NULL(context, pointer, return result)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OPS_CHECK_NULL_WITH_CONTEXT_RET(context, pointer, ge::GRAPH_FAILED)
#define OPS_CHECK_NULL_WITH_CONTEXT OP_CHECK_NULL_WITH_CONTEXT

/* These take the operator, and then names, values and reasons as strings. */
#define OP_LOGE_FOR_INVALID_VALUE(who, ...) ::ascsim::log_invalid(__FILE__, __LINE__, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_FORMAT OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_SHAPE OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_SHAPEDIM OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_SHAPESIZE OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON OP_LOGE_FOR_INVALID_VALUE

namespace ascsim {

template <typename... Parts> void log_invalid(const char *file, int line, const Parts &...parts)
{
    std::ostringstream text;
    ((text << ": " << parts), ...);
    fprintf(stderr, "%s:%d: invalid%s\n", file, line, text.str().c_str());
}

} // namespace ascsim

namespace Ops::Base {

inline std::string ToString(ge::DataType type)
{
    return ge::TypeUtils::DataTypeToSerialString(type);
}

inline std::string ToString(ge::Format format)
{
    return ge::GetFormatName(format);
}

inline std::string ToString(const gert::Shape &shape)
{
    std::string text;
    for (size_t i = 0; i < shape.GetDimNum(); i++)
        text += (i ? ", " : "") + std::to_string(shape.GetDim(i));
    return "[" + text + "]";
}

} // namespace Ops::Base

#endif
