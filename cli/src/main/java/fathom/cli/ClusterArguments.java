package fathom.cli;

import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Json;
import fathom.protocol.api.Scheduling;
import fathom.protocol.api.Submission;
import fathom.report.text.TextFormat;
import fathom.runner.remote.ClusterClient;
import fathom.transport.NodeConfig;
import fathom.transport.http.ApiConnection;
import fathom.transport.tls.CertificateRole;
import fathom.transport.tls.Credentials;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The arguments that say how to reach a standing cluster, or how to be a part of one. */
final class ClusterArguments {
  static final int MAX_PORT = 65_535;

  private static final Pattern HOST = Pattern.compile("[\\w.-]{1,253}|\\[?[\\p{XDigit}:.]{2,45}]?");

  private ClusterArguments() {}

  static boolean namesCluster(ParsedArguments arguments) {
    return given(arguments, CliOption.CLUSTER, "FATHOM_CLUSTER") != null;
  }

  static ClusterClient client(ParsedArguments arguments) throws UsageException, IOException {
    // Jackson takes as long to start as TLS does, so the two start side by side.
    var warmUp = new Thread(() -> Json.prepare(JobStatus.class), "fathom-warm-up");
    warmUp.setDaemon(true);
    warmUp.start();
    return new ClusterClient(connection(arguments, credentials(arguments, CertificateRole.CLIENT)));
  }

  static ApiConnection connection(ParsedArguments arguments, @Nullable Credentials credentials)
      throws UsageException {
    URI url = url(arguments);
    if (url.getScheme().equals("https") && credentials == null) {
      throw new UsageException(url + " needs --credentials, or FATHOM_CREDENTIALS");
    } else if (url.getScheme().equals("http") && credentials != null) {
      throw new UsageException("with credentials, the cluster's URL starts with https://");
    }
    return new ApiConnection(url, credentials);
  }

  private static URI url(ParsedArguments arguments) throws UsageException {
    String text = given(arguments, CliOption.CLUSTER, "FATHOM_CLUSTER");
    if (text == null) {
      throw new UsageException("--cluster URL is needed, or FATHOM_CLUSTER");
    }
    Matcher parts = Pattern.compile("(https?://[^/?#@]+)/?").matcher(text.strip());
    try {
      URI url = parts.matches() ? new URI(parts.group(1)) : null;
      if (url != null && url.getHost() != null && url.getPort() > 0 && url.getPort() <= MAX_PORT) {
        return url;
      }
    } catch (URISyntaxException e) {
      // It gets the same message as any other that is not a cluster's URL.
    }
    throw new UsageException("a cluster's URL is like http://HOST:PORT, not '" + text + "'");
  }

  static NodeConfig node(ParsedArguments arguments, CertificateRole role)
      throws UsageException, IOException {
    Path dir = arguments.path(CliOption.NODE_DIR);
    if (dir == null) {
      throw new UsageException("--dir DIR is needed");
    }
    return new NodeConfig(
        dir,
        host(arguments, CliOption.ADVERTISE),
        arguments.count(CliOption.CONTROL_PORT, MAX_PORT, 0),
        credentials(arguments, role),
        arguments.has(CliOption.INSECURE));
  }

  /** The value of an option that names a host, with no port. */
  static @Nullable String host(ParsedArguments arguments, CliOption option) throws UsageException {
    String text = arguments.text(option);
    if (text != null && (!HOST.matcher(text).matches() || text.matches("[^:]*:[^:]*"))) {
      throw new UsageException(
          "%s needs a host with no port, not '%s'".formatted(option.flag, text));
    }
    return text;
  }

  static int priority(ParsedArguments arguments) throws UsageException {
    return (int)
        arguments.number(CliOption.PRIORITY, -Scheduling.MAX_PRIORITY, Scheduling.MAX_PRIORITY, 0);
  }

  static Scheduling scheduling(ParsedArguments arguments, int minWorkers) throws UsageException {
    int maxWorkers = arguments.count(CliOption.MAX_WORKERS, Integer.MAX_VALUE, 0);
    if (maxWorkers != 0 && maxWorkers < minWorkers) {
      throw new UsageException("--max-workers cannot be less than --min-workers");
    }
    try {
      return new Scheduling(
          priority(arguments),
          arguments.text(CliOption.LABEL),
          maxWorkers == 0 ? null : maxWorkers);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  /** The value of {@code --idempotency-key}. */
  static @Nullable String key(ParsedArguments arguments) throws UsageException {
    String key = arguments.text(CliOption.KEY);
    if (key != null && !Submission.KEY.matcher(key).matches()) {
      throw new UsageException(Submission.BAD_KEY);
    }
    return key;
  }

  private static @Nullable Credentials credentials(ParsedArguments arguments, CertificateRole role)
      throws IOException {
    String text = given(arguments, CliOption.CREDENTIALS, "FATHOM_CREDENTIALS");
    if (text == null) {
      return null;
    }
    Path file = Files.isDirectory(Path.of(text)) ? role.fileIn(Path.of(text)) : Path.of(text);
    Credentials credentials;
    try {
      credentials = Credentials.read(file);
    } catch (IOException e) {
      throw new IOException("cannot read the credentials " + file + ": " + TextFormat.reason(e), e);
    }
    if (credentials.role() != role) {
      throw new IOException(
          "%s holds a %s's credentials, and a %s's are needed"
              .formatted(file, credentials.role().word(), role.word()));
    }
    return credentials;
  }

  private static @Nullable String given(
      ParsedArguments arguments, CliOption option, String variable) {
    String text = arguments.has(option) ? arguments.text(option) : System.getenv(variable);
    return text == null || text.isEmpty() ? null : text;
  }
}
