package fathom.transport;

import fathom.transport.tls.CertificateRole;
import fathom.transport.tls.Credentials;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * The directory, addresses and credentials of a coordinator or a worker.
 *
 * @param advertised the host that the others are told, if it is not the one that is bound
 * @param controlPort 0 for any free one
 * @param isInsecure whether it may listen beyond loopback with no credentials
 */
public record NodeConfig(
    Path dir,
    @Nullable String advertised,
    int controlPort,
    @Nullable Credentials credentials,
    boolean isInsecure) {

  /** The endpoint of one channel, whose peers must have one of the roles. */
  public Endpoint endpoint(String host, int port, CertificateRole... peers) throws IOException {
    InetAddress bound;
    try {
      bound = InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new IOException("cannot listen on " + host + ": there is no such host", e);
    }
    if (!bound.isLoopbackAddress() && credentials == null && !isInsecure) {
      throw new IOException(
          "other machines can reach %s, so listening there needs --credentials, or else --insecure"
              .formatted(host));
    }
    String known = advertised;
    if (known == null) {
      known = bound.isAnyLocalAddress() ? firstAddress() : bound.getHostAddress();
    }
    return new Endpoint(
        host, port, known, credentials == null ? null : credentials.trusting(peers));
  }

  /** The IPv4 address of the first interface that has one, apart from loopback. */
  private static String firstAddress() throws SocketException {
    return NetworkInterface.networkInterfaces()
        .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
        .flatMap(NetworkInterface::inetAddresses)
        .filter(address -> address instanceof Inet4Address && !address.isLoopbackAddress())
        .findFirst()
        .orElse(InetAddress.getLoopbackAddress())
        .getHostAddress();
  }
}
