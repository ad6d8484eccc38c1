package dev.mochi.runtime.net;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.Console;
import dev.mochi.runtime.MochiMap;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.Type;
import dev.mochi.runtime.concurrent.Turn;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;

/** One request and its response: {@code http.exchange} in ir/intrinsics.py. */
public final class Http {
  private static final int MAX_BODY_BYTES = 1 << 30;
  private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset=\"?(\\w[\\w.:-]*)");

  private record Request(
      String method, URI uri, MochiMap<Str, Str> headers, Str body, long millis) {}

  private record Response(int status, Map<String, List<String>> headers, byte[] body) {}

  private Http() {}

  public static MochiMap<Str, Object> exchange(
      Str method, Str url, MochiMap<Str, Str> headers, Str body, double seconds) {
    Console.flush();
    Turn lent = Turn.lendToGuests();
    try {
      return attempt(method, url, headers, body, seconds);
    } finally {
      Turn.reclaim(lent);
    }
  }

  static MochiMap<Str, Object> attempt(
      Str method, Str url, MochiMap<Str, Str> headers, Str body, double seconds) {
    long start = System.nanoTime();
    MochiMap<Str, Object> reply = new MochiMap<>(Type.map(Type.STRING, Type.ANY));
    try {
      long millis = (long) Math.ceil(Math.min(seconds * 1e3, Integer.MAX_VALUE));
      URI uri = new URI(url.toString());
      Request request = new Request(method.toString(), uri, headers, body, millis);
      fill(reply, request.uri.getHost() == null ? sendToOddHost(request) : send(request));
    } catch (IOException | URISyntaxException e) {
      reply.put(Str.of("problem"), Str.of(describe(e)));
    }
    reply.put(Str.of("seconds"), Any.of((System.nanoTime() - start) / 1e9));
    return reply;
  }

  private static void fill(MochiMap<Str, Object> reply, Response response) throws IOException {
    MochiMap<Str, Str> headers = new MochiMap<>(Type.map(Type.STRING, Type.STRING));
    for (Map.Entry<String, List<String>> header : response.headers.entrySet()) {
      if (header.getKey() != null) {
        String name = header.getKey().toLowerCase(Locale.ROOT);
        headers.put(Str.of(name), Str.of(header.getValue().get(0)));
      }
    }
    InputStream body = new ByteArrayInputStream(response.body);
    String coding = headers.get(Str.of("content-encoding"), Str.EMPTY).toString();
    if (coding.equalsIgnoreCase("gzip") && response.body.length > 0) {
      body = new GZIPInputStream(body);
    }
    byte[] bytes = body.readNBytes(MAX_BODY_BYTES);
    if (body.read() >= 0) {
      throw new IOException("the body is over 1 GiB");
    }
    Matcher named = CHARSET.matcher(headers.get(Str.of("content-type"), Str.EMPTY).toString());
    String label = named.find() ? named.group(1) : "UTF-8";
    Charset charset = Charset.forName(label, StandardCharsets.UTF_8);
    reply.put(Str.of("status"), Any.of((long) response.status));
    reply.put(Str.of("headers"), headers);
    reply.put(Str.of("body"), Str.of(new String(bytes, charset)));
  }

  private static Response send(Request request) throws IOException {
    CompletableFuture<HttpResponse<byte[]>> pending =
        Client.shared().sendAsync(prepared(request), HttpResponse.BodyHandlers.ofByteArray());
    try {
      HttpResponse<byte[]> response = pending.get(request.millis, TimeUnit.MILLISECONDS);
      return new Response(response.statusCode(), response.headers().map(), response.body());
    } catch (TimeoutException e) {
      throw new SocketTimeoutException();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted");
    } catch (ExecutionException e) {
      throw new IOException(describe(e.getCause()));
    } finally {
      pending.cancel(true);
    }
  }

  private static HttpRequest prepared(Request request) throws IOException {
    HttpRequest.Builder built = HttpRequest.newBuilder(request.uri);
    // Without TLS, asking for HTTP/2 means an upgrade that many servers get wrong.
    boolean isSecure = request.uri.getScheme().equals("https");
    built.version(isSecure ? HttpClient.Version.HTTP_2 : HttpClient.Version.HTTP_1_1);
    String part = "the method " + request.method;
    try {
      built.method(
          request.method,
          request.body == null
              ? HttpRequest.BodyPublishers.noBody()
              : HttpRequest.BodyPublishers.ofString(request.body.toString()));
      for (int i = 0; i < request.headers.size(); i++) {
        String name = request.headers.boxedKey(i).toString();
        part = "the header " + name + " with that value";
        built.header(name, request.headers.boxedValue(i).toString());
      }
    } catch (IllegalArgumentException quotesTheValue) {
      throw new IOException("cannot send " + part);
    }
    return built.build();
  }

  /** The JDK's newer client refuses a name such as {@code order_service}, which RFC 3986 allows. */
  private static Response sendToOddHost(Request request) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) request.uri.toURL().openConnection();
    if (connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(Client.shared().sslContext().getSocketFactory());
    }
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout((int) request.millis);
    connection.setReadTimeout((int) request.millis);
    connection.setRequestMethod(request.method);
    for (int i = 0; i < request.headers.size(); i++) {
      String name = request.headers.boxedKey(i).toString();
      connection.setRequestProperty(name, request.headers.boxedValue(i).toString());
    }
    if (request.body != null) {
      connection.setDoOutput(true);
      connection.getOutputStream().write(request.body.toString().getBytes(StandardCharsets.UTF_8));
    }
    int status = connection.getResponseCode();
    try (InputStream body =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      byte[] bytes = body == null ? new byte[0] : body.readAllBytes();
      return new Response(status, connection.getHeaderFields(), bytes);
    }
  }

  /** It never holds the URL, whose query may have a key. */
  private static String describe(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    if (root instanceof UnresolvedAddressException || root instanceof UnknownHostException) {
      return "the host's name is not known";
    } else if (failure instanceof SocketTimeoutException) {
      return "timed out";
    } else if (failure instanceof ConnectException) {
      return "cannot connect";
    } else if (failure instanceof URISyntaxException syntax) {
      return "this is not a URL: " + syntax.getReason();
    }
    String reason = root.getMessage() == null ? root.toString() : root.getMessage();
    return failure instanceof SSLException ? "TLS failed: " + reason : reason;
  }
}
