package fathom.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/**
 * An S3 server on loopback with the faults that a real one cannot be made to have. While it lives,
 * the SDK in this process takes it for every service, and asks no instance for its metadata.
 */
final class MockS3 implements AutoCloseable {
  /** What the server makes of {@code If-None-Match}. */
  enum Conditions {
    HONOURED,
    IGNORED,
    NOT_IMPLEMENTED
  }

  /** No two servers share it, since a process remembers the buckets that it has probed. */
  final String bucket = "b" + UUID.randomUUID();

  final Map<String, byte[]> objects = new ConcurrentHashMap<>();

  /** Each request's method and its range, if it has one. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  final Set<Integer> clientPorts = ConcurrentHashMap.newKeySet();

  /** After how many bytes each of the next downloads is cut. */
  final Queue<Integer> cuts = new ConcurrentLinkedQueue<>();

  volatile Conditions conditions = Conditions.HONOURED;
  volatile boolean deletesBatches = true;
  volatile boolean honoursRanges = true;
  volatile String undeletable = "";
  volatile String authorization = "";
  volatile Runnable beforeDownload = () -> {};

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, String> properties;

  /** Starts to serve, with TLS unless its context is null. */
  MockS3(Path dir, SSLContext tls) throws IOException {
    var address = new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0);
    server = tls == null ? HttpServer.create(address, 100) : HttpsServer.create(address, 100);
    if (server instanceof HttpsServer secure) {
      secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    }
    server.setExecutor(threads);
    serve("/" + bucket, this::answer);
    server.start();
    String none = dir.resolve("no such file").toString();
    properties =
        Map.of(
            "aws.endpointUrl", endpoint(),
            "aws.accessKeyId", "test-key",
            "aws.secretAccessKey", "test-secret",
            "aws.disableEc2Metadata", "true",
            "aws.configFile", none,
            "aws.sharedCredentialsFile", none,
            "aws.caBundle", "");
    properties.forEach(System::setProperty);
  }

  String endpoint() {
    String scheme = server instanceof HttpsServer ? "https" : "http";
    return scheme + "://127.0.0.1:" + server.getAddress().getPort();
  }

  String location() {
    return "s3://" + bucket;
  }

  /** Adds the route of another service. */
  void serve(String path, HttpHandler handler) {
    server.createContext(path, handler);
  }

  private void answer(HttpExchange call) throws IOException {
    String key = call.getRequestURI().getPath().replaceFirst("^/[^/]*/?", "");
    String range = call.getRequestHeaders().getFirst("Range");
    byte[] body = call.getRequestBody().readAllBytes();
    requests.add(call.getRequestMethod() + (range == null ? "" : " " + range));
    clientPorts.add(call.getRemoteAddress().getPort());
    authorization = call.getRequestHeaders().getFirst("Authorization");
    switch (call.getRequestMethod()) {
      case "PUT" -> put(call, key, body);
      case "POST" -> deleteBatch(call, new String(body, UTF_8));
      case "DELETE" -> {
        objects.remove(key);
        reply(call, 204, "");
      }
      default -> download(call, key, range);
    }
  }

  private void put(HttpExchange call, String key, byte[] body) throws IOException {
    boolean isConditional = "*".equals(call.getRequestHeaders().getFirst("If-None-Match"));
    if (isConditional && conditions == Conditions.NOT_IMPLEMENTED) {
      refuse(call, 501, "NotImplemented");
    } else if (isConditional && conditions == Conditions.HONOURED && objects.containsKey(key)) {
      refuse(call, 412, "PreconditionFailed");
    } else {
      objects.put(key, body);
      reply(call, 200, "");
    }
  }

  private void deleteBatch(HttpExchange call, String xml) throws IOException {
    List<String> keys =
        Pattern.compile("<Key>(.*?)</Key>").matcher(xml).results().map(m -> m.group(1)).toList();
    if (!deletesBatches) {
      refuse(call, 501, "NotImplemented");
    } else if (keys.size() > 1000 || !call.getRequestHeaders().containsKey("Content-MD5")) {
      refuse(call, 400, "InvalidRequest");
    } else {
      keys.stream().filter(key -> !key.equals(undeletable)).forEach(objects::remove);
      String error =
          "<Error><Key>%s</Key><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"
              .formatted(undeletable);
      reply(
          call,
          200,
          "<DeleteResult>" + (keys.contains(undeletable) ? error : "") + "</DeleteResult>");
    }
  }

  private void download(HttpExchange call, String key, String range) throws IOException {
    beforeDownload.run();
    byte[] object = objects.get(key);
    if (object == null) {
      refuse(call, 404, "NoSuchKey");
      return;
    }
    String[] ends = (honoursRanges ? range : "bytes=0-").split("[=-]");
    int from = Integer.parseInt(ends[1]);
    int to = Math.min(object.length, ends.length > 2 ? Integer.parseInt(ends[2]) + 1 : 1 << 30);
    if (from >= to) {
      refuse(call, 416, "InvalidRange");
      return;
    }
    if (honoursRanges) {
      call.getResponseHeaders()
          .add("Content-Range", "bytes %s-%s/%s".formatted(from, to - 1, object.length));
    }
    call.getResponseHeaders().add("ETag", "\"" + Arrays.hashCode(object) + "\"");
    // The JVM would drop a connection after five idle seconds, which a busy machine may take.
    call.getResponseHeaders().add("Connection", "keep-alive");
    call.getResponseHeaders().add("Keep-Alive", "timeout=60, max=100");
    call.sendResponseHeaders(honoursRanges ? 206 : 200, to - from);
    Integer cut = cuts.poll();
    call.getResponseBody().write(object, from, cut == null ? to - from : cut);
    call.getResponseBody().flush();
    if (cut != null) {
      throw new IOException("this makes the server close the connection");
    }
    call.close();
  }

  private static void refuse(HttpExchange call, int status, String code) throws IOException {
    reply(call, status, "<Error><Code>%s</Code><Message>No.</Message></Error>".formatted(code));
  }

  static void reply(HttpExchange call, int status, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    call.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    if (bytes.length > 0) {
      call.getResponseBody().write(bytes);
    }
    call.close();
  }

  @Override
  public void close() {
    properties.keySet().forEach(System::clearProperty);
    server.stop(0);
    threads.shutdownNow();
  }
}
