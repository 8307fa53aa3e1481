package fathom.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands on loopback in front of an S3 server, and makes it seem far away: each request is 50 ms
 * late, and one download in a hundred is cut in its middle. It changes no byte, so signatures hold.
 */
final class SlowProxy implements AutoCloseable {
  private static final long DELAY_MILLIS = 50;
  private static final int DOWNLOADS_PER_CUT = 100;
  private static final int BUFFER_BYTES = 256 << 10;

  /** A client writes a request's head at once, and only after it has read the last answer. */
  private static final Pattern REQUEST = Pattern.compile("(GET|PUT|POST|DELETE|HEAD) /\\S* HTTP/1");

  private static final Pattern RANGE = Pattern.compile("(?im)^Range: bytes=(\\d+)-(\\d+)");

  final AtomicInteger requests = new AtomicInteger();
  final AtomicInteger cuts = new AtomicInteger();

  private final AtomicInteger downloads = new AtomicInteger();
  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final int serverPort;

  SlowProxy(int serverPort) throws IOException {
    this.serverPort = serverPort;
    threads.execute(this::accept);
  }

  String endpoint() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        var server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        for (Socket socket : List.of(client, server)) {
          socket.setTcpNoDelay(true);
          sockets.add(socket);
        }
        var bytesToCut = new AtomicLong(Long.MAX_VALUE);
        threads.execute(() -> passRequests(client, server, bytesToCut));
        threads.execute(() -> passAnswers(server, client, bytesToCut));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void passRequests(Socket client, Socket server, AtomicLong bytesToCut) {
    byte[] buffer = new byte[BUFFER_BYTES];
    try (client;
        server) {
      for (int count; (count = client.getInputStream().read(buffer)) > 0; ) {
        String head = new String(buffer, 0, Math.min(count, 4096), ISO_8859_1);
        if (REQUEST.matcher(head).lookingAt()) {
          requests.incrementAndGet();
          Matcher range = RANGE.matcher(head);
          if (range.find() && downloads.getAndIncrement() % DOWNLOADS_PER_CUT == 0) {
            bytesToCut.set((Long.parseLong(range.group(2)) - Long.parseLong(range.group(1))) / 2);
          }
          Thread.sleep(DELAY_MILLIS);
        }
        server.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException | InterruptedException ended) {
      // Both connections are closed with it.
    }
  }

  private void passAnswers(Socket server, Socket client, AtomicLong bytesToCut) {
    byte[] buffer = new byte[BUFFER_BYTES];
    try (client;
        server) {
      for (int count; (count = server.getInputStream().read(buffer)) > 0; ) {
        long left = bytesToCut.getAndAdd(-count);
        client.getOutputStream().write(buffer, 0, (int) Math.min(count, left));
        if (left < count) {
          cuts.incrementAndGet();
          return;
        }
      }
    } catch (IOException ended) {
      // Both connections are closed with it.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdownNow();
  }
}
