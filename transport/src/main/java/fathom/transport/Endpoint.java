package fathom.transport;

import fathom.transport.tls.Tls;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Where one channel of a process listens.
 *
 * @param host the address to bind
 * @param port 0 for any free one
 * @param advertised the host that the others are told
 * @param tls null for plain TCP
 */
public record Endpoint(String host, int port, String advertised, @Nullable Tls tls) {
  /** A free port that only this machine can reach. */
  public static Endpoint loopback() {
    return new Endpoint("127.0.0.1", 0, "127.0.0.1", null);
  }

  /** A host as it is written before a port, where an IPv6 address needs brackets. */
  public static String bracketed(String host) {
    return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
  }

  /** Says that the port could not be opened, with the reason that the system gave. */
  public IOException cannotListen(Throwable fault) {
    Throwable cause = fault;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new IOException(
        "cannot listen on " + bracketed(host) + ":" + port + ": " + cause.getMessage(), fault);
  }
}
