package fathom.coordinator.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.coordinator.jobs.JobQueue;
import fathom.coordinator.jobs.JobStore;
import fathom.protocol.api.Submission;
import fathom.transport.Endpoint;
import fathom.transport.tls.CertificateRole;
import fathom.transport.tls.Tls;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jdk.net.ExtendedSocketOptions;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The coordinator's HTTP server. */
public final class ApiServer implements AutoCloseable {
  /** One for each watcher, one for each file that a worker can have open, and some to spare. */
  private static final int MAX_THREADS = JobRoutes.MAX_WATCHERS + 32 * Submission.MAX_WORKERS;

  private static final int MIN_THREADS = 8;

  /** How long a connection may be silent, unless it is an upload to the {@link CheckpointRelay}. */
  private static final long IDLE_MILLIS = 120_000;

  /** A NAT gateway drops a connection that is silent for some minutes. */
  private static final int KEEP_ALIVE_SECONDS = 60;

  private final Server server;
  private final ServerConnector connector;
  private final List<Route> routes = new ArrayList<>();

  /** Starts to serve. */
  public ApiServer(
      Endpoint endpoint,
      JobQueue queue,
      JobStore stores,
      WorkerRegistry registry,
      RevokedUsers revoked)
      throws IOException {
    var access = new AccessControl(revoked);
    routes.addAll(new JobRoutes(queue, stores, registry, access).routes());
    routes.addAll(new UserRoutes(access).routes());
    routes.addAll(new CheckpointRelay(queue, stores).routes());
    routes.addAll(clusterRoutes(queue, registry));
    var threads = new QueuedThreadPool(MAX_THREADS, MIN_THREADS);
    threads.setName("fathom-api");
    threads.setDaemon(true);
    threads.setStopTimeout(0);
    server = new Server(threads);
    connector = connector(server, endpoint);
    server.addConnector(connector);
    server.setErrorHandler(ApiRouter::handleError);
    try {
      boolean isLocal = InetAddress.getByName(endpoint.host()).isLoopbackAddress();
      server.setHandler(
          new ApiRouter(
              routes, access, isLocal && endpoint.tls() == null ? endpoint.host() : null));
      server.start();
    } catch (Exception e) {
      throw endpoint.cannotListen(e);
    }
  }

  private static List<Route> clusterRoutes(JobQueue queue, WorkerRegistry registry)
      throws IOException {
    String description;
    try (InputStream in = ApiServer.class.getResourceAsStream("openapi.yaml")) {
      description = new String(in.readAllBytes(), UTF_8);
    }
    CertificateRole[] anyone = CertificateRole.values();
    Route.Action health = call -> call.reply(200, Map.of("version", registry.version()));
    Route.Action readiness =
        call -> {
          registry.transport();
          health.take(call);
        };
    return List.of(
        Route.of("POST", "/v1/workers", registry::serve, CertificateRole.WORKER),
        Route.of(
            "GET",
            "/v1/workers",
            call -> call.reply(200, new WorkerLoads(queue).list(registry)),
            CertificateRole.CLIENT),
        Route.of("GET", "/v1/health", health, anyone),
        Route.of("GET", "/v1/ready", readiness, anyone),
        Route.of("GET", "/v1/metrics", new Metrics(queue, registry)::serve, anyone),
        Route.of(
            "GET",
            "/v1/openapi.yaml",
            call -> call.reply(200, "application/yaml", description),
            anyone));
  }

  private static ServerConnector connector(Server server, Endpoint endpoint) {
    var http = new HttpConfiguration();
    http.setSendServerVersion(false);
    SslContextFactory.Server ssl = null;
    Tls tls = endpoint.tls();
    if (tls != null) {
      ssl = new SslContextFactory.Server();
      ssl.setSslContext(tls.context());
      ssl.setIncludeProtocols(Tls.PROTOCOL);
      ssl.setNeedClientAuth(true);
      // The certificate names a role, not a host.
      http.addCustomizer(new SecureRequestCustomizer(false));
    }
    var connector =
        new ServerConnector(
            server,
            1,
            1,
            AbstractConnectionFactory.getFactories(ssl, new HttpConnectionFactory(http))) {
          @Override
          protected void configure(Socket socket) {
            super.configure(socket);
            keepAlive(socket);
          }
        };
    connector.setHost(endpoint.host());
    connector.setPort(endpoint.port());
    connector.setIdleTimeout(IDLE_MILLIS);
    return connector;
  }

  private static void keepAlive(Socket socket) {
    try {
      socket.setKeepAlive(true);
      socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEP_ALIVE_SECONDS);
    } catch (IOException closed) {
      // The first read finds that out too.
    }
  }

  /** Sets how long the connections that are open now may be silent. */
  public void setIdleTimeout(Duration timeout) {
    connector.getConnectedEndPoints().forEach(open -> open.setIdleTimeout(timeout.toMillis()));
  }

  public int port() {
    return connector.getLocalPort();
  }

  /** Each operation, as its method and its path. */
  public List<String> operations() {
    return routes.stream().map(route -> route.method() + " " + route.template()).toList();
  }

  @Override
  public void close() throws IOException {
    try {
      server.stop();
    } catch (Exception e) {
      throw new IOException("cannot close the API: " + e.getMessage(), e);
    }
  }
}
