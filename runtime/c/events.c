// What a parser found, as `json.events` in the compiler's `ir/intrinsics.py` describes it.
#include "private.h"

mochi_events mochi_events_new(void) {
    return (mochi_events){mochi_list_new(&mochi_type_list_string, 0),
                          mochi_list_new(&mochi_type_list_string, 0),
                          mochi_list_new(&mochi_type_list_int, 0), 0};
}

bool mochi_events_add(mochi_events *events, char kind, mochi_string text, size_t line) {
    mochi_list_add_string(events->kinds, mochi_string_of(&kind, 1));
    mochi_list_add_string(events->texts, text);
    mochi_list_add(events->lines, &(int64_t){(int64_t)line});
    events->depth += (kind == '[' || kind == '{') - (kind == ']');
    return events->depth <= MOCHI_TOO_DEEP;
}

mochi_list *mochi_events_end(mochi_events *events) {
    mochi_any lists[] = {mochi_box_object(events->kinds), mochi_box_object(events->texts),
                         mochi_box_object(events->lines)};
    return mochi_list_of(&mochi_type_list_any, COUNT(lists), lists);
}
