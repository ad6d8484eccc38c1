package dev.mochi.runtime.net;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mochi.runtime.LongList;
import dev.mochi.runtime.Panic;
import dev.mochi.runtime.RefList;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.Type;
import dev.mochi.runtime.concurrent.Outside;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** The operations {@code server.*} of ir/intrinsics.py, on the JDK's own server. */
public final class Server {
  private static final int PATIENCE_SECONDS = 30;
  private static final int MOST_CONNECTIONS = 1000;
  private static final List<String> NO_MORE = List.of();
  private static final AtomicLong NUMBERS = new AtomicLong();
  private static final Map<Long, Server> OPEN = new ConcurrentHashMap<>();
  private static final Map<Long, CompletableFuture<Reply>> OWED = new ConcurrentHashMap<>();

  static {
    // The JDK has no other way to set these, and by default no limit of time or connections.
    Map.of(
            "sun.net.httpserver.maxReqTime", PATIENCE_SECONDS,
            "sun.net.httpserver.maxReqHeaderSize", 64 << 10,
            "sun.net.httpserver.nodelay", true,
            "jdk.httpserver.maxConnections", MOST_CONNECTIONS)
        .forEach((name, value) -> System.getProperties().putIfAbsent(name, value.toString()));
  }

  private record Reply(int status, List<String> headers, byte[] body) {}

  private final HttpServer platform;
  private final int mostBytes;
  private final BlockingQueue<List<String>> arrivals = new LinkedBlockingQueue<>();

  /** A request holds one from its arrival until its reply is sent. */
  private final Semaphore places = new Semaphore(Integer.MAX_VALUE);

  private final ReentrantLock door = new ReentrantLock();
  private boolean isClosed;

  private Server(InetSocketAddress address, int mostBytes) throws IOException {
    this.platform = HttpServer.create(address, MOST_CONNECTIONS);
    this.mostBytes = mostBytes;
  }

  public static LongList listen(Str host, long port, long mostBytes) {
    Server server;
    try {
      server = new Server(new InetSocketAddress(host.toString(), (int) port), (int) mostBytes);
    } catch (IOException e) {
      throw new Panic(Panic.GENERAL, "cannot listen on " + host + ":" + port + ": " + e.getMessage());
    }
    server.platform.createContext("/", server::handle);
    server.platform.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    // Its own thread is a daemon, and so lets the process end, only if its starter is one.
    CompletableFuture.runAsync(server.platform::start, Thread::startVirtualThread).join();
    long number = NUMBERS.incrementAndGet();
    OPEN.put(number, server);
    return LongList.of(new long[] {number, server.platform.getAddress().getPort()});
  }

  public static RefList<Str> accept(long number) {
    Server server = OPEN.get(number);
    RefList<Str> parts = RefList.of(Type.STRING);
    for (String part : server == null ? NO_MORE : Outside.await(() -> server.next(number))) {
      parts = parts.append(Str.of(part));
    }
    return parts;
  }

  private List<String> next(long number) throws InterruptedException {
    List<String> arrival = arrivals.take();
    if (arrival.isEmpty()) {
      arrivals.add(NO_MORE);
      if (OPEN.remove(number) != null) {
        places.tryAcquire(Integer.MAX_VALUE, PATIENCE_SECONDS, TimeUnit.SECONDS);
        platform.stop(0);
      }
    }
    return arrival;
  }

  public static void reply(long ticket, long status, RefList<Str> headers, Str body) {
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < headers.size(); i++) {
      texts.add(headers.at(i).toString());
    }
    byte[] bytes = body.toString().getBytes(StandardCharsets.UTF_8);
    OWED.remove(ticket).complete(new Reply((int) status, texts, bytes));
  }

  public static void close(long number) {
    Server server = OPEN.get(number);
    if (server != null) {
      server.admit(NO_MORE);
    }
  }

  /** False if it comes too late. */
  private boolean admit(List<String> arrival) {
    door.lock();
    try {
      if (isClosed) {
        return false;
      }
      isClosed = arrival.isEmpty();
      return (isClosed || places.tryAcquire()) && arrivals.add(arrival);
    } finally {
      door.unlock();
    }
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      long ticket = NUMBERS.incrementAndGet();
      List<String> arrival = read(exchange, ticket);
      CompletableFuture<Reply> reply = new CompletableFuture<>();
      OWED.put(ticket, reply);
      if (!admit(arrival)) {
        OWED.remove(ticket);
        return;
      }
      try {
        write(exchange, reply.join());
      } finally {
        places.release();
      }
      // To close with bytes unread would reset the connection, and lose the reply.
      exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
    }
  }

  private List<String> read(HttpExchange exchange, long ticket) throws IOException {
    byte[] bytes = exchange.getRequestBody().readNBytes(mostBytes + 1);
    String problem = bytes.length > mostBytes ? "too large" : "";
    String body = "";
    try {
      if (problem.isEmpty()) {
        body = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      }
    } catch (CharacterCodingException e) {
      problem = "undecodable";
    }
    String client = exchange.getRemoteAddress().getAddress().getHostAddress();
    String target = exchange.getRequestURI().toString();
    List<String> parts = new ArrayList<>();
    parts.addAll(List.of(Long.toString(ticket), problem, exchange.getRequestMethod(), target, client, body));
    exchange
        .getRequestHeaders()
        .forEach((name, values) -> values.forEach(value -> parts.addAll(List.of(name, value))));
    return parts;
  }

  private static void write(HttpExchange exchange, Reply reply) throws IOException {
    for (int i = 0; i < reply.headers.size(); i += 2) {
      exchange.getResponseHeaders().add(reply.headers.get(i), reply.headers.get(i + 1));
    }
    boolean isHead = exchange.getRequestMethod().equals("HEAD");
    if (isHead && reply.body.length > 0) {
      exchange.getResponseHeaders().set("content-length", Integer.toString(reply.body.length));
    }
    boolean hasBody = !isHead && reply.body.length > 0;
    exchange.sendResponseHeaders(reply.status, hasBody ? reply.body.length : -1);
    if (hasBody) {
      exchange.getResponseBody().write(reply.body);
      exchange.getResponseBody().flush();
    }
  }
}
