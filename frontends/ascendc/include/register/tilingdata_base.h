/* tilingdata_base.h - tilings that the host declares field by field, with BEGIN_TILING_DATA_DEF.
 *
 * The bytes are laid out as the vendor's are: each number at a multiple of its size, and each
 * nested tiling, and the end, at a multiple of 8. The kernel's struct is made from the fields. */
#ifndef ASCSIM_REGISTER_TILINGDATA_BASE_H
#define ASCSIM_REGISTER_TILINGDATA_BASE_H

#include "graph/ascend_string.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <vector>

namespace optiling {

class TilingDef {
public:
    struct Field {
        const char *type, *name;
        size_t offset, size;
        size_t count;     /* of an array; else 0 */
        ptrdiff_t nested; /* of a tiling within this one: how far its object is from this; else 0 */
    };

    virtual ~TilingDef() = default;

    size_t GetDataSize() const { return own_.size(); }
    const char *GetTilingClassName() const { return class_name_; }
    const std::vector<Field> &ascsim_fields() const { return fields_; }
    const TilingDef &ascsim_nested(const Field &field) const
    {
        return *(const TilingDef *)((const char *)this + field.nested);
    }

    /* Like the vendor's, it writes nothing to a buffer that is too small. */
    void SaveToBuffer(void *buffer, size_t capacity) const
    {
        if (capacity < GetDataSize() || !buffer) {
            fprintf(stderr, "ascsim: SaveToBuffer: the %zu bytes of %s do not fit in %zu\n",
                    GetDataSize(), class_name_, buffer ? capacity : 0);
            return;
        }
        if (!own_.empty())
            memmove(buffer, borrowed_ ? borrowed_ : own_.data(), GetDataSize());
        for (const Field &field : fields_)
            if (field.nested)
                ascsim_nested(field).SaveToBuffer((char *)buffer + field.offset, field.size);
    }

    /* From now on, what is set goes straight to this buffer. */
    void SetDataPtr(void *buffer)
    {
        borrowed_ = (uint8_t *)buffer;
        for (const Field &field : fields_)
            if (field.nested)
                const_cast<TilingDef &>(ascsim_nested(field))
                    .SetDataPtr(buffer ? borrowed_ + field.offset : nullptr);
    }

    void CheckAlignAndGenPlaceHolder(const char *, size_t alignment)
    {
        own_.resize((own_.size() + alignment - 1) / alignment * alignment);
    }

protected:
    explicit TilingDef(const char *class_name) : class_name_(class_name) {}

    uint8_t *ascsim_at(size_t offset) const
    {
        return (borrowed_ ? borrowed_ : const_cast<uint8_t *>(own_.data())) + offset;
    }

    /* Each returns the offset of the new field. */
    size_t ascsim_add(const char *type, const char *name, size_t size, size_t count)
    {
        return append({type, name, 0, size * (count ? count : 1), count, 0}, size);
    }

    size_t ascsim_add(const char *name, const TilingDef &nested)
    {
        ptrdiff_t distance = (const char *)&nested - (const char *)this;
        return append({nested.class_name_, name, 0, nested.GetDataSize(), 0, distance}, 8);
    }

private:
    size_t append(Field field, size_t alignment)
    {
        CheckAlignAndGenPlaceHolder(field.name, alignment);
        field.offset = own_.size();
        own_.resize(field.offset + field.size);
        fields_.push_back(field);
        return field.offset;
    }

    const char *class_name_;
    std::vector<Field> fields_;
    std::vector<uint8_t> own_;
    uint8_t *borrowed_ = nullptr;
};

} // namespace optiling

namespace ascsim {

/* An entry of the list that REGISTER_TILING_DATA_CLASS adds to. */
struct TilingClass {
    static inline const TilingClass *newest;

    TilingClass(const char *owner, optiling::TilingDef *(*make)())
        : owner(owner), make(make), older(newest)
    {
        newest = this;
    }

    const char *owner; /* an operator's type, with _KEY if it is for one tiling key */
    optiling::TilingDef *(*make)();
    const TilingClass *older;
};

} // namespace ascsim

#define BEGIN_TILING_DATA_DEF(name)                              \
    class name : public ::optiling::TilingDef {                  \
    public:                                                      \
        name() : name(nullptr) {}                                \
        explicit name(void *data) : ::optiling::TilingDef(#name) \
        {                                                        \
            CheckAlignAndGenPlaceHolder(#name, 8);               \
            SetDataPtr(data);                                    \
        }

#define TILING_DATA_FIELD_DEF(type, name)                              \
private:                                                               \
    type name##_ = {};                                                 \
    size_t name##_offset_ = ascsim_add(#type, #name, sizeof(type), 0); \
                                                                       \
public:                                                                \
    void set_##name(type ascsim_value)                                 \
    {                                                                  \
        name##_ = ascsim_value;                                        \
        memcpy(ascsim_at(name##_offset_), &name##_, sizeof(type));     \
    }                                                                  \
    type get_##name() const                                            \
    {                                                                  \
        return name##_;                                                \
    }

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                               \
private:                                                                           \
    size_t name##_offset_ = ascsim_add(#type, #name, sizeof(type), count);         \
                                                                                   \
public:                                                                            \
    void set_##name(const type *ascsim_values)                                     \
    {                                                                              \
        memmove(ascsim_at(name##_offset_), ascsim_values, sizeof(type) * (count)); \
    }                                                                              \
    type *get_##name() const                                                       \
    {                                                                              \
        return (type *)ascsim_at(name##_offset_);                                  \
    }

#define TILING_DATA_FIELD_DEF_STRUCT(type, name)     \
public:                                              \
    type name;                                       \
                                                     \
private:                                             \
    size_t name##_offset_ = ascsim_add(#name, name); \
                                                     \
public:

#define END_TILING_DATA_DEF \
    }                       \
    ;

#define REGISTER_TILING_DATA_CLASS(owner, name)                     \
    static const ::ascsim::TilingClass ascsim_tiling_##owner##name( \
        #owner, []() -> ::optiling::TilingDef * { return new name; });

#endif
