// The operations `server.*`: sockets, under the rules `wire.*`. Each connection is a task.
#include "../scheduler.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#define PATIENCE INT64_C(30000000000)
enum { MOST_CONNECTIONS = 1000, READ_SIZE = 16 << 10 };
// Where each part is in what `server.accept` gives.
enum { TICKET, PROBLEM, METHOD, TARGET, CLIENT, BODY };

typedef struct {
    mochi_link link, connections, arrivals, acceptors;
    mochi_task *listener;
    int64_t number, most_bytes;
    int file, connection_count;
    // A request counts from its arrival until its reply is sent.
    int unanswered;
    bool is_closed;
} server;

typedef struct {
    mochi_link link, queue, awaiting_reply;
    server *home;
    int file;
    char client[INET6_ADDRSTRLEN];
    // What has come. The bytes before `start` have been used.
    mochi_buffer input, body;
    size_t start;
    int64_t deadline, ticket;
    mochi_list *request;
    mochi_any wire;
    mochi_string reply;
} connection;

// A server stays here for good, since its tasks may outlast its closing.
static mochi_link servers, owed;
static int64_t numbers;

static void prepare(int file) {
    fcntl(file, F_SETFD, FD_CLOEXEC);
    fcntl(file, F_SETFL, O_NONBLOCK);
}

static bool should_retry(connection *it, short events) {
    if (errno != EAGAIN && errno != EINTR) return false;
    mochi_await_file(it->file, events, it->deadline, NULL);
    return true;
}

static bool receive(connection *it) {
    char *room = mochi_buffer_room(&it->input, READ_SIZE) - it->start;
    memmove(it->input.bytes, it->input.bytes + it->start, it->input.size -= it->start);
    it->start = 0;
    // A client that never stops sending must not keep the others waiting.
    mochi_pause();
    while (mochi_clock() < it->deadline) {
        ssize_t size = recv(it->file, room, READ_SIZE, 0);
        if (size > 0) it->input.size += (size_t)size;
        if (size >= 0 || !should_retry(it, POLLIN)) return size > 0;
    }
    return false;
}

static bool send_all(connection *it, const char *bytes, size_t size) {
    if (size) it->deadline = mochi_clock() + PATIENCE;
    while (size && mochi_clock() < it->deadline) {
        ssize_t sent = send(it->file, bytes, size, MSG_NOSIGNAL);
        if (sent < 0 && !should_retry(it, POLLOUT)) return false;
        if (sent > 0) bytes += sent, size -= (size_t)sent, it->deadline = mochi_clock() + PATIENCE;
    }
    return !size;
}

// As Latin-1. Null if it does not come, or is longer.
static mochi_string read_line(connection *it, size_t most) {
    char *end;
    while (!(end = memchr(it->input.bytes + it->start, '\n', it->input.size - it->start))) {
        if (it->input.size - it->start >= most || !receive(it)) return (mochi_string){0};
    }
    size_t size = (size_t)(end - it->input.bytes) + 1 - it->start;
    if (size > most) return (mochi_string){0};
    BUFFER(out);
    while (size--) mochi_buffer_add_code_point(&out, (uint8_t)it->input.bytes[it->start++]);
    return mochi_string_of(out.bytes, out.size);
}

static void set_part(connection *it, int position, mochi_string text) {
    mochi_assign_string(mochi_item(it->request, position), text);
}

static bool read_bytes(connection *it, int64_t count) {
    while (count) {
        if (it->start == it->input.size && !receive(it)) return false;
        size_t held = it->input.size - it->start,
               step = held < (uint64_t)count ? held : (size_t)count;
        mochi_buffer_add(&it->body, it->input.bytes + it->start, step);
        it->start += step, count -= (int64_t)step;
    }
    return true;
}

// Tells whether one has come.
static bool read_request(connection *it) {
    it->deadline = mochi_clock() + PATIENCE;
    it->body.size = 0;
    for (mochi_owned mochi_string line = mochi_short(""); line.bits;) {
        mochi_owned mochi_list *step = mochi_wire_step(it->wire, line, NULL);
        mochi_any *orders = step->items;
        mochi_string output = mochi_known_string(orders[0]);
        if (!send_all(it, BYTES(output)) || !read_bytes(it, orders[1].integer)) return false;
        if (!orders[2].integer) {
            mochi_assign(&it->request, mochi_known_object(mochi_take_any(&orders[3])));
            return it->request->length;
        }
        mochi_assign_string(&line, read_line(it, (size_t)orders[2].integer));
    }
    return false;
}

// Serves one request, and tells whether there may be another.
static bool answer(connection *it) {
    if (!read_request(it) || it->home->is_closed) return false;
    if (mochi_valid_prefix(it->body.bytes, it->body.size) == it->body.size) {
        set_part(it, BODY, mochi_string_of(it->body.bytes, it->body.size));
    } else if (!mochi_string_size(*(mochi_string *)mochi_item(it->request, PROBLEM))) {
        set_part(it, PROBLEM, mochi_string_from_c("undecodable"));
    }
    set_part(it, CLIENT, mochi_string_from_c(it->client));
    set_part(it, TICKET, mochi_int_str(it->ticket = ++numbers));
    it->home->unanswered++;
    mochi_insert(&it->queue, &it->home->arrivals);
    mochi_wake_all(&it->home->acceptors);
    while (!it->reply.bits) mochi_await_work(&it->awaiting_reply, NULL);
    bool is_sent = send_all(it, BYTES(it->reply));
    mochi_assign_string(&it->reply, (mochi_string){0});
    it->home->unanswered--;
    return is_sent;
}

static void converse(void *context) {
    connection *it = context;
    it->wire = mochi_wire_open(it->home->most_bytes, NULL);
    mochi_buffer_room(&it->input, READ_SIZE);
    while (answer(it)) {
    }
    // To close with bytes unread would reset the connection, and lose the reply.
    shutdown(it->file, SHUT_WR);
    do {
        it->start = it->input.size;
    } while (receive(it));
    close(it->file);
    it->home->connection_count--;
    mochi_unlink(&it->link);
    mochi_release(it->request);
    mochi_assign_any(&it->wire, mochi_none);
    free(it->input.bytes), free(it->body.bytes), free(it);
}

static void name_client(connection *it, const struct sockaddr_storage *address) {
    const struct in6_addr *wide = &((const struct sockaddr_in6 *)address)->sin6_addr;
    if (address->ss_family == AF_INET) {
        inet_ntop(AF_INET, &((const struct sockaddr_in *)address)->sin_addr, it->client,
                  sizeof it->client);
    } else if (IN6_IS_ADDR_V4MAPPED(wide)) {
        inet_ntop(AF_INET, wide->s6_addr + 12, it->client, sizeof it->client);
    } else {
        inet_ntop(AF_INET6, wide, it->client, sizeof it->client);
    }
}

static void take_connections(void *context) {
    server *home = context;
    while (!home->is_closed) {
        struct sockaddr_storage address;
        int file = accept(home->file, (struct sockaddr *)&address, &(socklen_t){sizeof address});
        if (file < 0) {
            // Otherwise the process most likely has no file descriptor to spare just now.
            bool is_idle = errno == EAGAIN;
            mochi_await_file(is_idle ? home->file : -1, POLLIN,
                             is_idle ? INT64_MAX : mochi_clock() + 10000000, NULL);
        } else if (home->connection_count == MOST_CONNECTIONS) {
            close(file);
        } else {
            prepare(file);
            setsockopt(file, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
            connection *it = mochi_reallocate(NULL, sizeof *it);
            *it = (connection){.home = home, .file = file};
            name_client(it, &address);
            home->connection_count++;
            mochi_insert(&it->link, &home->connections);
            mochi_task_enqueue(mochi_task_new(converse, it));
        }
    }
}

// Gives a file, or -1 with `errno`.
static int listen_on(const struct addrinfo *address) {
    int file = socket(address->ai_family, SOCK_STREAM, 0);
    if (file < 0) return -1;
    prepare(file);
    setsockopt(file, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (!bind(file, address->ai_addr, address->ai_addrlen) && !listen(file, SOMAXCONN)) return file;
    int error = errno;
    close(file);
    errno = error;
    return -1;
}

mochi_list *mochi_server_listen(mochi_string host, int64_t port, int64_t most_bytes,
                                mochi_site site) {
    mochi_come_home();
    mochi_owned mochi_string place = mochi_format("%.*s:%" PRId64, SHOWN(host), port);
    char *name FREED = mochi_path(host),
               *service FREED = mochi_string_to_c(mochi_int_str(port & 0xffff));
    struct addrinfo *found;
    int error = getaddrinfo(name, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found),
        file = -1;
    if (error)
        mochi_raise(CODE_OTHER, site, "cannot listen on %.*s: %s", SHOWN(place),
                    gai_strerror(error));
    for (const struct addrinfo *each = found; each && file < 0; each = each->ai_next)
        file = listen_on(each);
    error = errno;
    freeaddrinfo(found);
    if (errno = error, file < 0) mochi_cannot("listen on", place, site);
    // Both kinds of address have the port in one place.
    struct sockaddr_in6 address;
    getsockname(file, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    server *home = mochi_reallocate(NULL, sizeof *home);
    *home = (server){.number = ++numbers, .most_bytes = most_bytes, .file = file};
    mochi_insert(&home->link, &servers);
    mochi_task_enqueue(home->listener = mochi_task_new(take_connections, home));
    return mochi_list_of(&mochi_type_list_int, 2,
                         (int64_t[]){home->number, ntohs(address.sin6_port)});
}

static server *server_for(int64_t number) {
    for (mochi_link *link = servers.previous; link && link != &servers; link = link->previous) {
        if (OWNER_OF(link, server, link)->number == number) return OWNER_OF(link, server, link);
    }
    return NULL;
}

mochi_list *mochi_server_accept(int64_t number, mochi_site site) {
    AT_HOME;
    server *home = server_for(number);
    while (home && mochi_is_empty(&home->arrivals) && !home->is_closed)
        mochi_await_work(&home->acceptors, site);
    if (home && !mochi_is_empty(&home->arrivals)) {
        connection *it = OWNER_OF(home->arrivals.next, connection, queue);
        mochi_unlink(&it->queue);
        mochi_insert(&it->queue, &owed);
        return mochi_take(&it->request);
    }
    for (int64_t end = mochi_clock() + PATIENCE; home && home->unanswered && mochi_clock() < end;) {
        mochi_sleep(1000000, site);
    }
    for (mochi_link *link = home ? home->connections.next : NULL;
         link && link != &home->connections; link = link->next) {
        shutdown(OWNER_OF(link, connection, link)->file, SHUT_RDWR);
    }
    return mochi_list_new(&mochi_type_list_string, 0);
}

void mochi_server_reply(int64_t ticket, int64_t status, mochi_list *headers, mochi_string body) {
    mochi_come_home();
    mochi_link *link = owed.next;
    while (link && link != &owed && OWNER_OF(link, connection, queue)->ticket != ticket)
        link = link->next;
    if (!link || link == &owed) return;
    connection *it = OWNER_OF(link, connection, queue);
    mochi_unlink(link);
    it->reply =
        mochi_wire_reply(it->wire, status, headers, body, (int64_t)mochi_string_size(body), NULL);
    mochi_wake_all(&it->awaiting_reply);
}

void mochi_server_close(int64_t number) {
    mochi_come_home();
    server *home = server_for(number);
    if (!home || home->is_closed) return;
    home->is_closed = true;
    mochi_task_wake(home->listener);
    close(home->file);
    mochi_wake_all(&home->acceptors);
}
