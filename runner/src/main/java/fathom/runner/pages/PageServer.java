package fathom.runner.pages;

import fathom.model.Explorer;
import fathom.transport.Endpoint;
import java.io.IOException;
import java.net.URI;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * Serves a command's pages on loopback, to whoever has their address.
 *
 * <p>The address ends in a random token, and the pages use only relative links. A cookie would not
 * do for the token, since a browser sends one to every port of a host.
 */
public final class PageServer implements AutoCloseable {
  static final int MAX_BODY_BYTES = 32 << 20;

  private static final String HOST = "127.0.0.1";
  private static final int TOKEN_BYTES = 16;
  private static final int MAX_THREADS = 32;
  private static final int MIN_THREADS = 4;
  private static final int MAX_CONNECTIONS = 128;
  private static final long IDLE_MILLIS = 30_000;

  private final Server server;
  private final URI url;

  /**
   * Starts to serve. Routes are called on several threads at once, each with a stack that is deep
   * enough to run a spec.
   *
   * @param home the class beside which {@code index.html} and its files are kept
   * @param port 0 for any free one
   */
  public PageServer(Class<?> home, int port, List<PageRoute> routes) throws IOException {
    var token = new byte[TOKEN_BYTES];
    new SecureRandom().nextBytes(token);
    String root = "/" + HexFormat.of().formatHex(token) + "/";
    server = new Server(threads());
    var http = new HttpConfiguration();
    http.setSendServerVersion(false);
    var connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
    connector.setHost(HOST);
    connector.setPort(port);
    connector.setIdleTimeout(IDLE_MILLIS);
    server.addConnector(connector);
    server.addBean(new NetworkConnectionLimit(MAX_CONNECTIONS, server));
    server.setErrorHandler(PageRouter::handleError);
    server.setHandler(new PageRouter(root, new PageFiles(home), routes));
    try {
      server.start();
    } catch (Exception e) {
      throw new Endpoint(HOST, port, HOST, null).cannotListen(e);
    }
    url = URI.create("http://" + HOST + ":" + connector.getLocalPort() + root);
  }

  private static QueuedThreadPool threads() {
    var threads =
        new QueuedThreadPool(MAX_THREADS, MIN_THREADS) {
          @Override
          public Thread newThread(Runnable task) {
            var thread = new Thread(null, task, "fathom-pages", Explorer.STACK_BYTES);
            thread.setDaemon(true);
            return thread;
          }
        };
    threads.setStopTimeout(0);
    return threads;
  }

  /** The address of the first page, with the token. */
  public URI url() {
    return url;
  }

  /** Prints the address alone on standard output, and returns only once the server is closed. */
  public void announceAndServe() throws InterruptedException {
    System.out.println(url);
    System.out.flush();
    System.err.println("Open that address in a browser on this machine. Ctrl-C stops serving it.");
    server.join();
  }

  @Override
  public void close() throws IOException {
    try {
      server.stop();
    } catch (Exception e) {
      throw new IOException("cannot close the pages: " + e.getMessage(), e);
    }
  }
}
