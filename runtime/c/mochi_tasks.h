// Tasks, channels, streams and agents. A value is passed by its address, and is taken over.
#ifndef MOCHI_TASKS_H
#define MOCHI_TASKS_H

#include "mochi_string.h"

// A subscription is a channel that only its stream sends to.
typedef struct mochi_chan mochi_chan;
typedef struct mochi_chan mochi_sub;
typedef struct mochi_stream mochi_stream;
typedef struct mochi_future mochi_future;
typedef struct mochi_mailbox mochi_mailbox;
typedef struct mochi_supervisor mochi_supervisor;

mochi_chan *mochi_chan_new(const mochi_type *type, int64_t capacity, mochi_site site);
void mochi_chan_send(mochi_chan *channel, void *value, mochi_site site);
void mochi_chan_receive(mochi_chan *channel, void *result, mochi_site site);

mochi_stream *mochi_stream_new(const mochi_type *type, int64_t buffer, int64_t replay,
                               mochi_site site);
void mochi_stream_emit(mochi_stream *stream, void *value, mochi_site site);
mochi_sub *mochi_stream_subscribe(const mochi_type *type, mochi_stream *stream, int64_t limit,
                                  mochi_site site);
void mochi_stream_receive(mochi_sub *subscription, void *result, mochi_site site);

mochi_future *mochi_future_start(const mochi_type *type, mochi_function *body, mochi_site site);
void mochi_future_await(mochi_future *future, void *result, mochi_site site);

// For an agent whose first values something else still holds. No message of its is independent.
mochi_mailbox *mochi_mailbox_sharing(mochi_mailbox *mailbox);
void mochi_mailbox_call(mochi_mailbox *mailbox, mochi_function *body, void *result,
                        mochi_site site);

#endif
