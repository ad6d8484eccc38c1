// Allocation, the freeing of what has no owner, and the collector of cycles.
#include "private.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

// The sanitizer must see each block come and go.
#if defined(MOCHI_SANITIZED) || defined(MOCHI_SYSTEM_MALLOC)
enum { HAS_FREE_LISTS = false };
#else
enum { HAS_FREE_LISTS = true };
#endif

enum {
    CHUNK = 16 << 10,
    LARGEST_IN_HEAP = 16 << 20,
    // Past this, what is to be freed waits in a list, so that a long chain takes little stack.
    MAX_DEPTH = 100,
    // A few objects can hold much memory, so both are counted between two collections.
    LEAST_WAIT = 256,
    LEAST_BYTES = 4 << 20,
    BYTES_FOR_A_VISIT = 64,
    // A sweep stops every thread, and so is put off for this many more objects.
    WAIT_IN_PARALLEL = 1 << 16,
};

typedef struct {
    mochi_object **objects;
    size_t count, capacity;
} object_list;

MOCHI_LOCAL_DEFINITION void *mochi_free_blocks[MOCHI_SMALL / 8 + 1];
int64_t mochi_nothing[1];
const mochi_type mochi_type_cell = {.references = (const uint32_t[]){sizeof(mochi_object), 0}};

MOCHI_LOCAL_DEFINITION size_t mochi_bytes_taken;
static MOCHI_LOCAL object_list deferred;
static MOCHI_LOCAL size_t visits;
static object_list tracked, found;
static uint16_t tracking_lock;
static size_t sweep_at = LEAST_WAIT, collect_at = LEAST_WAIT, bytes_allowed = LEAST_BYTES;

// By default, a loop that makes and drops a large list takes its pages from the kernel each time.
void mochi_tune_allocator(void) {
#if defined(__GLIBC__) && !defined(MOCHI_SANITIZED)
    mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    mallopt(M_TRIM_THRESHOLD, 4 * LARGEST_IN_HEAP);
#endif
}

void *mochi_reallocate(void *memory, size_t size) {
    memory = size <= PTRDIFF_MAX ? realloc(memory, size ? size : 1) : NULL;
    if (!memory) mochi_out_of_memory();
    return memory;
}

static inline void give_back(void *block, size_t words) {
    if (!HAS_FREE_LISTS || words == 0) {
        free(block);
        return;
    }
    memcpy(block, &mochi_free_blocks[words], sizeof(void *));
    mochi_free_blocks[words] = block;
}

// For a size whose free list is empty.
void *mochi_allocate(size_t size) {
    if (!HAS_FREE_LISTS || size > MOCHI_SMALL) {
        mochi_bytes_taken += size;
        return mochi_reallocate(NULL, size);
    }
    size_t words = (size + 7) / 8;
    char *chunk = mochi_reallocate(NULL, CHUNK);
    for (size_t position = CHUNK / (words * 8) - 1; position > 0; position--) {
        give_back(chunk + position * words * 8, words);
    }
    return chunk;
}

static inline void free_block(void *block, size_t size) {
    if (size) give_back(block, size <= MOCHI_SMALL ? (size + 7) / 8 : 0);
}

void *mochi_resize(void *block, size_t old_size, size_t size) {
    if (old_size > MOCHI_SMALL && size > MOCHI_SMALL) {
        mochi_bytes_taken += size > old_size ? size - old_size : 0;
        return mochi_reallocate(block, size);
    }
    void *fresh = mochi_nothing;
    if (size) {
        void **list = &mochi_free_blocks[size <= MOCHI_SMALL ? (size + 7) / 8 : 0];
        fresh = *list;
        if (fresh) {
            memcpy(list, fresh, sizeof fresh);
        } else {
            fresh = mochi_allocate(size);
        }
    }
    if (old_size) {
        memcpy(fresh, block, size < old_size ? size : old_size);
        free_block(block, old_size);
    }
    return fresh;
}

static void add(object_list *list, mochi_object *object) {
    if (list->count == list->capacity) {
        list->capacity = list->capacity * 2 + 64;
        list->objects = mochi_reallocate(list->objects, list->capacity * sizeof object);
    }
    list->objects[list->count++] = object;
}

typedef void visitor(mochi_object *child, int depth);

MOCHI_INLINE void visit_each(const char *first, size_t count, size_t stride, visitor *visit,
                             int depth) {
    for (size_t position = 0; position < count; position++) {
        mochi_object *child = mochi_object_at(first + position * stride);
        if (child) visit(child, depth);
    }
    visits += count;
}

MOCHI_INLINE void visit_children(mochi_object *object, visitor *visit, int depth) {
    int layout = object->layout & MOCHI_LAYOUTS;
    if (layout == MOCHI_FIELDS || layout == MOCHI_HOLDER) {
        const uint32_t *offset = layout == MOCHI_FIELDS ? object->type->references
                                                        : ((mochi_holder *)object)->references;
        for (; *offset; offset++) {
            mochi_object *child = mochi_object_at((char *)object + *offset);
            if (child) visit(child, depth);
        }
    } else if (layout == MOCHI_ITEMS && mochi_element_type(object)->is_counted) {
        mochi_list *list = (mochi_list *)object;
        visit_each(list->items, (size_t)list->length, mochi_element_type(list)->size, visit, depth);
    } else if (layout == MOCHI_ENTRIES) {
        mochi_table *table = (mochi_table *)object;
        for (uint32_t side = 0; side < object->type->count && table->used; side++) {
            if (!object->type->parts[side].type->is_counted) continue;
            const char *first = table->entries + side * mochi_value_offset(table);
            visit_each(first, table->used, table->stride, visit, depth);
        }
    }
}

MOCHI_INLINE void free_storage(mochi_object *object) {
    int layout = object->layout & MOCHI_LAYOUTS;
    if (layout == MOCHI_ITEMS) {
        mochi_list *list = (mochi_list *)object;
        free_block(list->block,
                   (size_t)((char *)mochi_item(list, list->capacity) - (char *)list->block));
    } else if (layout == MOCHI_TEXT) {
        mochi_text *text = (mochi_text *)object;
        if (text->index) free(text->index);
        mochi_release(text->owner);
    } else if (layout == MOCHI_ENTRIES) {
        mochi_table *table = (mochi_table *)object;
        free_block(table->entries, (size_t)table->capacity * table->stride);
        if (table->slots) free_block(table->slots, ((size_t)table->mask + 1) * sizeof(uint32_t));
        if (table->gaps) free(table->gaps);
        mochi_free_order(table->order);
    } else if (layout == MOCHI_FINISHED) {
        object->type->methods->finish(object);
    }
}

static void destroy(mochi_object *object, int depth);

MOCHI_INLINE void release_child(mochi_object *child, int depth) {
    if (!mochi_was_last(child)) return;
    if (mochi_likely(depth < MAX_DEPTH)) {
        destroy(child, depth + 1);
    } else {
        add(&deferred, child);
    }
}

static void destroy_any_layout(mochi_object *object, int depth) {
    visit_children(object, release_child, depth);
    free_storage(object);
    // The list of those that are tracked still has its address.
    if (!(object->layout & MOCHI_TRACKED)) give_back(object, object->words);
}

static void destroy(mochi_object *object, int depth) {
    if (object->layout == MOCHI_FIELDS) {
        visit_children(object, release_child, depth);
    } else if (object->layout != MOCHI_LEAF) {
        destroy_any_layout(object, depth);
        return;
    }
    give_back(object, object->words);
}

void mochi_destroy(mochi_object *object) {
    destroy(object, 0);
    while (mochi_unlikely(deferred.count)) destroy(deferred.objects[--deferred.count], 0);
}

static void sweep(void) {
    size_t kept = 0;
    for (size_t position = 0; position < tracked.count; position++) {
        mochi_object *object = tracked.objects[position];
        if (object->owners) {
            tracked.objects[kept++] = object;
        } else {
            give_back(object, object->words);
        }
    }
    tracked.count = kept;
}

static bool can_hold(const mochi_object *object) {
    return (object->layout & MOCHI_LAYOUTS) >= MOCHI_FIELDS;
}

static void mark(mochi_object *object) {
    if (object->layout & MOCHI_MARKED) return;
    object->layout |= MOCHI_MARKED;
    add(&found, object);
}

static void discount(mochi_object *child, int depth) {
    (void)depth;
    if (!can_hold(child)) return;
    child->owners--;
    mark(child);
}

// With `is_alive`, the child is so too, and waits its turn.
static void recount(mochi_object *child, int is_alive) {
    if (!can_hold(child)) return;
    child->owners++;
    if (is_alive && child->layout & MOCHI_MARKED) {
        child->layout &= ~MOCHI_MARKED;
        add(&deferred, child);
    }
}

static void trace(mochi_object *object, visitor *visit, int argument) {
    visits++;
    visit_children(object, visit, argument);
}

static void release_part(mochi_object *child, int depth) {
    (void)depth;
    mochi_release(child);
}

// Takes away the references among all that tracked objects lead to. What then has an owner has one
// elsewhere, and keeps alive all that it leads to. Gives the work of tracing what is alive.
static size_t collect(void) {
    for (size_t at = 0; at < tracked.count; at++) mark(tracked.objects[at]);
    for (size_t at = 0; at < found.count; at++) trace(found.objects[at], discount, 0);
    visits = 0;
    for (size_t at = 0; at < found.count; at++) {
        mochi_object *object = found.objects[at];
        if (!object->owners || !(object->layout & MOCHI_MARKED)) continue;
        object->layout &= ~MOCHI_MARKED;
        trace(object, recount, true);
        while (deferred.count) trace(deferred.objects[--deferred.count], recount, true);
    }
    size_t work = visits, dead = 0;
    for (size_t at = 0; at < found.count; at++) {
        if (found.objects[at]->layout & MOCHI_MARKED) found.objects[dead++] = found.objects[at];
    }
    // With one more owner each, none is freed by another while they are taken apart.
    for (size_t at = 0; at < dead; at++) {
        found.objects[at]->owners++;
        trace(found.objects[at], recount, false);
    }
    for (size_t at = 0; at < dead; at++) trace(found.objects[at], release_part, 0);
    for (size_t at = 0; at < dead; at++) {
        mochi_object *object = found.objects[at];
        object->owners = 0;
        free_storage(object);
        if (!(object->layout & MOCHI_TRACKED)) give_back(object, object->words);
    }
    found.count = 0;
    sweep();
    return work;
}

static bool is_heavy;

// Each wait is as long as the work that it ends in, so the cost of an object stays constant.
__attribute__((noinline)) static void tidy(void) {
    if (!is_heavy && tracked.count < sweep_at) return;
    sweep();
    if (is_heavy || tracked.count >= collect_at) {
        size_t work = collect();
        collect_at = tracked.count + (work > LEAST_WAIT ? work : LEAST_WAIT);
        bytes_allowed = work * BYTES_FOR_A_VISIT + LEAST_BYTES;
        is_heavy = false;
        mochi_bytes_taken = 0;
    }
    sweep_at = 2 * tracked.count + LEAST_WAIT;
}

void mochi_start_tracking(mochi_object *object) {
    mochi_lock(&tracking_lock);
    mochi_store(object->layout, object->layout | MOCHI_TRACKED);
    add(&tracked, object);
    if (mochi_here(mochi_bytes_taken) > bytes_allowed) {
        is_heavy = true;
        mochi_here(mochi_bytes_taken) = 0;
    }
    bool is_due = is_heavy || tracked.count >= sweep_at + mochi_is_parallel * WAIT_IN_PARALLEL;
    mochi_store(tracking_lock, 0);
    if (is_due) mochi_run_alone(tidy);
}
