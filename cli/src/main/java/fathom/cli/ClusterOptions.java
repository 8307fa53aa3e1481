package fathom.cli;

import static fathom.cli.Arguments.flag;
import static fathom.cli.Arguments.option;

import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Json;
import fathom.report.text.TextFormat;
import fathom.runner.remote.ClusterClient;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.transport.NodeConfig;
import fathom.transport.http.ApiConnection;
import fathom.transport.tls.CertificateRole;
import fathom.transport.tls.Credentials;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** The arguments that say how to reach a standing cluster, or how to be a part of one. */
final class ClusterOptions {
  static final int MAX_PORT = 65_535;

  private static final Option CLUSTER =
      option("cluster", "URL", "The coordinator. Default: $FATHOM_CLUSTER.");
  private static final Option CREDENTIALS =
      option("credentials", "PATH", "A file or folder of them. Default: $FATHOM_CREDENTIALS.");
  private static final Option DIR = option("dir", "DIR", "A folder for this process alone.");
  private static final Option ADVERTISE =
      option("advertise", "HOST", "How other hosts reach this one, if not at the bound address.");
  private static final Option CONTROL_PORT =
      option("control-port", "PORT", "For membership and commands. Default: any free port.");
  private static final Option INSECURE =
      flag("insecure", "Listen beyond loopback with no credentials.");

  /** What a client takes. */
  static final List<Option> CLIENT = List.of(CLUSTER, CREDENTIALS);

  /** What a coordinator takes. */
  static final List<Option> COORDINATOR =
      List.of(DIR, CREDENTIALS, INSECURE, ADVERTISE, CONTROL_PORT);

  /** What a worker takes. */
  static final List<Option> WORKER = Arguments.join(List.of(CLUSTER), COORDINATOR);

  private static final Pattern HOST = Pattern.compile("[\\w.-]{1,253}|\\[?[\\p{XDigit}:.]{2,45}]?");

  private ClusterOptions() {}

  static boolean namesCluster(Arguments arguments) {
    return given(arguments, CLUSTER, "FATHOM_CLUSTER") != null;
  }

  static ClusterClient client(Arguments arguments) throws ParseException, IOException {
    // Jackson takes as long to start as TLS does, so the two start side by side.
    var warmUp = new Thread(() -> Json.prepare(JobStatus.class), "fathom-warm-up");
    warmUp.setDaemon(true);
    warmUp.start();
    return new ClusterClient(connection(arguments, credentials(arguments, CertificateRole.CLIENT)));
  }

  static ApiConnection connection(Arguments arguments, @Nullable Credentials credentials)
      throws ParseException {
    URI url = url(arguments);
    if (url.getScheme().equals("https") && credentials == null) {
      throw new ParseException(url + " needs --credentials, or FATHOM_CREDENTIALS");
    } else if (url.getScheme().equals("http") && credentials != null) {
      throw new ParseException("with credentials, the cluster's URL starts with https://");
    }
    return new ApiConnection(url, credentials);
  }

  private static URI url(Arguments arguments) throws ParseException {
    String text = given(arguments, CLUSTER, "FATHOM_CLUSTER");
    if (text == null) {
      throw new ParseException("--cluster URL is needed, or FATHOM_CLUSTER");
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
    throw new ParseException("a cluster's URL is like http://HOST:PORT, not '" + text + "'");
  }

  static NodeConfig premises(Arguments arguments, CertificateRole role)
      throws ParseException, IOException {
    Path dir = arguments.path(DIR);
    if (dir == null) {
      throw new ParseException("--dir DIR is needed");
    }
    return new NodeConfig(
        dir,
        host(arguments, ADVERTISE),
        arguments.count(CONTROL_PORT, MAX_PORT, 0),
        credentials(arguments, role),
        arguments.has(INSECURE));
  }

  /** The value of an option that names a host, with no port. */
  static @Nullable String host(Arguments arguments, Option option) throws ParseException {
    String text = arguments.text(option);
    if (text != null && (!HOST.matcher(text).matches() || text.matches("[^:]*:[^:]*"))) {
      throw new ParseException(
          "--%s needs a host with no port, not '%s'".formatted(option.getLongOpt(), text));
    }
    return text;
  }

  /** The store that a user has named. The caller closes it. */
  static Store store(String location) throws ParseException {
    try {
      return Stores.at(location);
    } catch (IllegalArgumentException e) {
      throw new ParseException(e.getMessage());
    }
  }

  private static @Nullable Credentials credentials(Arguments arguments, CertificateRole role)
      throws IOException {
    String text = given(arguments, CREDENTIALS, "FATHOM_CREDENTIALS");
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

  private static @Nullable String given(Arguments arguments, Option option, String variable) {
    String text = arguments.has(option) ? arguments.text(option) : System.getenv(variable);
    return text == null || text.isEmpty() ? null : text;
  }
}
