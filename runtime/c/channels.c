// Channels, which are bounded queues between tasks, and streams, which copy to every subscriber.
#include "scheduler.h"

struct mochi_chan {
    mochi_holder holder;
    // A list that has its handle's type, whose part is the same.
    mochi_list *values;
    int64_t capacity;
    uint64_t received;
    // The offerer is the sender whose value is in a channel without a buffer.
    mochi_link receivers, senders, offerer;
};

struct mochi_stream {
    mochi_holder holder;
    mochi_list *recent, *subscribers;
    int64_t replay;
};

static const mochi_type SUBSCRIBER = HANDLE(0, "sub");
static const mochi_type SUBSCRIBERS = {.kind = MOCHI_LIST, PARTS({.type = &SUBSCRIBER})};

static void check_size(const char *what, int64_t size, mochi_site site) {
    if (size < 0)
        mochi_raise(CODE_OTHER, site, "the %s must not be negative, but is %" PRId64, what, size);
}

mochi_chan *mochi_chan_new(const mochi_type *type, int64_t capacity, mochi_site site) {
    static const uint32_t references[] = {offsetof(mochi_chan, values), 0};
    check_size("capacity of a channel", capacity, site);
    mochi_chan *channel = mochi_new_handle(type, sizeof *channel, references);
    channel->values = mochi_list_new(type, 0);
    channel->capacity = capacity;
    return channel;
}

static void add_copy(mochi_list *queue, const void *value) {
    const mochi_type *type = mochi_element_type(queue);
    if (type->is_counted) mochi_track_store(queue, value);
    mochi_list_grow(queue, 1);
    mochi_copy(type, mochi_item(queue, queue->length++), value);
}

// What a panic must drop of a value that has been taken over.
static mochi_object *counted_part(const void *handle, const void *value) {
    return mochi_element_type(handle)->is_counted ? mochi_object_at(value) : NULL;
}

void mochi_chan_send(mochi_chan *channel, void *value, mochi_site site) {
    AT_HOME;
    static const char never[] = "the channel is full, and nothing is left to receive from it";
    mochi_owned mochi_object *given = counted_part(channel, value);
    while (channel->values->length >= (channel->capacity ? channel->capacity : 1)) {
        mochi_await_exchange(&channel->senders, never, site);
    }
    add_copy(channel->values, value);
    mochi_clear(&given);
    mochi_wake_one(&channel->receivers);
    for (uint64_t before = channel->received; !channel->capacity && channel->received == before;) {
        mochi_await_exchange(&channel->offerer, never, site);
    }
}

static void receive(mochi_chan *channel, void *result, const char *never, mochi_site site) {
    while (!channel->values->length) mochi_await_exchange(&channel->receivers, never, site);
    mochi_list_shift(channel->values, result);
    channel->received++;
    mochi_wake_one(&channel->offerer);
    mochi_wake_one(&channel->senders);
}

void mochi_chan_receive(mochi_chan *channel, void *result, mochi_site site) {
    AT_HOME;
    receive(channel, result, "the channel is empty, and nothing is left to send to it", site);
}

void mochi_stream_receive(mochi_sub *subscription, void *result, mochi_site site) {
    AT_HOME;
    receive(subscription, result, "the subscription is empty, and nothing is left to emit to it",
            site);
}

mochi_stream *mochi_stream_new(const mochi_type *type, int64_t buffer, int64_t replay,
                               mochi_site site) {
    static const uint32_t references[] = {offsetof(mochi_stream, recent),
                                          offsetof(mochi_stream, subscribers), 0};
    check_size("buffer of a stream", buffer, site);
    check_size("replay of a stream", replay, site);
    mochi_stream *stream = mochi_new_handle(type, sizeof *stream, references);
    stream->recent = mochi_list_new(type, 0);
    stream->subscribers = mochi_list_new(&SUBSCRIBERS, 0);
    stream->replay = replay;
    return stream;
}

void mochi_stream_emit(mochi_stream *stream, void *value, mochi_site site) {
    AT_HOME;
    (void)site;
    mochi_owned mochi_object *given = counted_part(stream, value);
    mochi_list *all = stream->subscribers;
    mochi_sub **subscribers = all->items;
    int64_t kept = 0;
    // Those that only the stream holds go to the end, and are dropped.
    for (int64_t at = 0; at < all->length; at++) {
        mochi_sub *each = subscribers[at];
        if (mochi_has_one_owner(each)) continue;
        subscribers[at] = subscribers[kept];
        subscribers[kept++] = each;
        if (each->values->length >= each->capacity) continue;
        add_copy(each->values, value);
        mochi_wake_one(&each->receivers);
    }
    mochi_list_truncate(all, kept);
    if (!stream->replay) return;
    add_copy(stream->recent, value);
    if (stream->recent->length > stream->replay)
        stream->recent = mochi_list_slice(stream->recent, 1, INT64_MAX);
}

mochi_sub *mochi_stream_subscribe(const mochi_type *type, mochi_stream *stream, int64_t limit,
                                  mochi_site site) {
    mochi_come_home();
    mochi_sub *subscription = mochi_chan_new(type, limit > 0 ? limit : INT64_MAX, site);
    for (int64_t at = 0; at < stream->recent->length && at < subscription->capacity; at++) {
        add_copy(subscription->values, mochi_item(stream->recent, at));
    }
    mochi_list_add(stream->subscribers, MOCHI_ADDRESS(void *, mochi_share(subscription)));
    return subscription;
}
