#include "frontends/ascendc/bundle.h"

#include <string.h>
#include <zlib.h>

/* Each member follows as its name, a NUL, a 64-bit size and the content. */
typedef struct {
    char magic[16];
    uint64_t size, checksum; /* of the members */
} Header;

static const Header blank = {.magic = "ascsim bundle 1"};

static uint64_t checksum(const void *members, size_t size)
{
    return crc32_z(0, members, size);
}

Bytes bundle_encode(Pool *pool, const Bundle *bundle)
{
    Text file = {.pool = pool};
    Header header = blank;
    text_append(&file, &header, sizeof header);
    vec_each (member, bundle) {
        uint64_t size = member->content.len;
        text_append(&file, member->name, strlen(member->name) + 1);
        text_append(&file, &size, sizeof size);
        if (size)
            text_append(&file, member->content.at, size);
    }
    header.size = file.len - sizeof header;
    header.checksum = checksum(file.at + sizeof header, header.size);
    memcpy(file.at, &header, sizeof header);
    return text_bytes(&file);
}

Bundle bundle_decode(Pool *pool, Bytes bytes)
{
    Bundle bundle = {0};
    Header header;
    if (bytes.len < sizeof header)
        return bundle;
    memcpy(&header, bytes.at, sizeof header);
    const uint8_t *at = bytes.at + sizeof header;
    if (memcmp(header.magic, blank.magic, sizeof blank.magic) != 0 ||
        header.size > bytes.len - sizeof header || header.checksum != checksum(at, header.size))
        return bundle;
    for (const uint8_t *end = at + header.size; at < end;) {
        const uint8_t *nul = memchr(at, '\0', (size_t)(end - at));
        uint64_t size;
        if (!nul || (size_t)(end - nul) <= sizeof size)
            return (Bundle){0};
        memcpy(&size, nul + 1, sizeof size);
        const uint8_t *content = nul + 1 + sizeof size;
        if (size > (size_t)(end - content))
            return (Bundle){0};
        vec_push(pool, &bundle, (Member){(const char *)at, {content, size}});
        at = content + size;
    }
    return bundle;
}

Bytes bundle_at(const void *start)
{
    Header header;
    memcpy(&header, start, sizeof header);
    return (Bytes){start, sizeof header + header.size};
}

Bytes bundle_search(Pool *pool, Bytes *rest)
{
    const uint8_t *end = rest->at + rest->len;
    for (const uint8_t *at = rest->at;
         (at = memmem(at, (size_t)(end - at), blank.magic, sizeof blank.magic)); at++) {
        if (bundle_decode(pool, (Bytes){at, (size_t)(end - at)}).len == 0)
            continue;
        Bytes found = bundle_at(at);
        *rest = (Bytes){at + found.len, (size_t)(end - at) - found.len};
        return found;
    }
    return (Bytes){0};
}

Bytes bundle_member(const Bundle *bundle, const char *name)
{
    vec_each (member, bundle)
        if (strcmp(member->name, name) == 0)
            return member->content;
    return (Bytes){0};
}
