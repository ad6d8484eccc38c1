// What lists do whatever their elements are.
#include "private.h"

// Room that is only asked for, and may never be used, is given up to this many bytes.
enum { MOST_RESERVED = 1 << 28 };

static size_t bytes_for(const mochi_list *list, int64_t count) {
    size_t size;
    if (__builtin_mul_overflow(count, mochi_element_type(list)->size, &size)) mochi_out_of_memory();
    return size;
}

mochi_list *mochi_list_new(const mochi_type *type, int64_t capacity) {
    mochi_list *list = mochi_new(type, sizeof *list, MOCHI_ITEMS, 0);
    list->length = 0;
    list->capacity = capacity;
    list->items = list->block =
        capacity ? mochi_resize(NULL, 0, bytes_for(list, capacity)) : mochi_nothing;
    return list;
}

mochi_list *mochi_list_of(const mochi_type *type, int64_t count, const void *items) {
    mochi_list *list = mochi_list_new(type, count);
    if (count) mochi_move(list->items, items, bytes_for(list, count));
    list->length = count;
    return list;
}

void mochi_list_grow(mochi_list *list, int64_t more) {
    if (more <= list->capacity - list->length) return;
    if (more > INT64_MAX / 4) mochi_out_of_memory();
    size_t size = mochi_element_type(list)->size, used = bytes_for(list, list->length);
    size_t passed = (size_t)((char *)list->items - (char *)list->block);
    if (passed) {
        // A queue goes back to the start of its block, and has only to grow if that frees little.
        list->items = memmove(list->block, list->items, used);
        list->capacity += (long long)(passed / size);
        if (passed >= used && more <= list->capacity - list->length) return;
    }
    int64_t capacity = list->length + (more > list->length ? more : list->length);
    if (capacity < 4) capacity = 4;
    if (capacity <= list->capacity) return;
    size_t old_size = bytes_for(list, list->capacity);
    list->items = list->block = mochi_resize(list->block, old_size, bytes_for(list, capacity));
    list->capacity = capacity;
}

static void share_items(const mochi_list *list, int64_t start, int64_t end) {
    if (!mochi_element_type(list)->is_counted) return;
    for (; start < end; start++) mochi_share(mochi_object_at(mochi_item(list, start)));
}

static void drop_items(const mochi_list *list, int64_t start, int64_t end) {
    if (!mochi_element_type(list)->is_counted) return;
    for (; start < end; start++) mochi_drop(mochi_item(list, start));
}

// The list has room.
static void extend(mochi_list *list, const mochi_list *source, int64_t start, int64_t end) {
    share_items(source, start, end);
    mochi_move(mochi_item(list, list->length), mochi_item(source, start),
               bytes_for(list, end - start));
    list->length += end - start;
}

mochi_list *mochi_list_unshare(mochi_list *list, int64_t more) {
    if (mochi_has_one_owner(list)) {
        mochi_list_grow(list, more);
        return list;
    }
    if (more > INT64_MAX / 4) mochi_out_of_memory();
    mochi_list *copy = mochi_list_new(list->object.type, list->length + more);
    extend(copy, list, 0, list->length);
    mochi_release(list);
    return copy;
}

mochi_list *mochi_list_reserve(mochi_list *list, int64_t more) {
    int64_t most = MOST_RESERVED / (int64_t)mochi_element_type(list)->size;
    if (mochi_has_one_owner(list) && more > 0) mochi_list_grow(list, more < most ? more : most);
    return list;
}

mochi_list *mochi_list_fill(mochi_list *list, const void *item, int64_t count) {
    if (count <= 0) return list;
    list = mochi_list_unshare(list, count);
    char *start = mochi_item(list, list->length);
    size_t done = mochi_element_type(list)->size, all = bytes_for(list, count);
    mochi_move(start, item, done);
    // Each step copies from the start, and no more than stays in the cache.
    for (size_t step; done < all; done += step) {
        step = done < 8192 ? done : 8192;
        memcpy(start + done, start, step = step < all - done ? step : all - done);
    }
    share_items(list, list->length, list->length + count);
    list->length += count;
    return list;
}

mochi_list *mochi_list_concat(mochi_list *start, mochi_list *end) {
    start = mochi_list_unshare(start, end->length);
    extend(start, end, 0, end->length);
    return start;
}

mochi_list *mochi_list_slice(mochi_list *list, int64_t start, int64_t end) {
    start = mochi_clamp(start, list->length), end = mochi_clamp(end, list->length);
    if (start > end) start = end;
    if (!mochi_has_one_owner(list)) {
        mochi_list *copy = mochi_list_new(list->object.type, end - start);
        extend(copy, list, start, end);
        mochi_release(list);
        return copy;
    }
    drop_items(list, 0, start);
    drop_items(list, end, list->length);
    list->items = mochi_item(list, start);
    list->capacity -= start;
    list->length = end - start;
    return list;
}

void mochi_list_truncate(mochi_list *list, int64_t length) {
    int64_t old = list->length;
    list->length = length;
    drop_items(list, length, old);
}

mochi_list *mochi_list_reverse(mochi_list *list) {
    mochi_list *reversed = mochi_list_new(list->object.type, list->length);
    for (int64_t at = list->length; at--;) {
        mochi_copy(mochi_element_type(list), mochi_item(reversed, reversed->length++),
                   mochi_item(list, at));
    }
    mochi_release(list);
    return reversed;
}

int64_t mochi_list_find(mochi_list *list, const void *item) {
    const mochi_type *type = mochi_element_type(list);
    for (int64_t at = 0; at < list->length; at++) {
        bool is_it = type->kind == MOCHI_INT
                         ? ((int64_t *)list->items)[at] == *(const int64_t *)item
                         : mochi_equal(type, mochi_item(list, at), item);
        if (is_it) return at;
    }
    return -1;
}

void mochi_list_add(mochi_list *list, const void *item) {
    mochi_list_grow(list, 1);
    mochi_move(mochi_item(list, list->length++), item, mochi_element_type(list)->size);
}

void mochi_list_add_string(mochi_list *list, mochi_string text) {
    if (list->length == list->capacity) mochi_list_grow(list, 8);
    ((mochi_string *)list->items)[list->length++] = text;
}

void mochi_list_shift(mochi_list *list, void *result) {
    mochi_move(result, list->items, mochi_element_type(list)->size);
    list->items = mochi_item(list, 1);
    list->capacity--;
    list->length--;
}

mochi_list *mochi_list_of_bytes(const void *bytes, size_t size) {
    mochi_list *list = mochi_list_new(&mochi_type_list_int, (int64_t)size);
    for (size_t at = 0; at < size; at++)
        ((int64_t *)list->items)[at] = ((const uint8_t *)bytes)[at];
    list->length = (long long)size;
    return list;
}

void mochi_buffer_add_list(mochi_buffer *buffer, const mochi_list *bytes) {
    char *out = mochi_buffer_room(buffer, (size_t)bytes->length);
    for (int64_t at = 0; at < bytes->length; at++) out[at] = (char)((int64_t *)bytes->items)[at];
    buffer->size += (size_t)bytes->length;
}
