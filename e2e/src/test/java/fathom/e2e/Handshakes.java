package fathom.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.transport.tls.SingleKeyManager;
import fathom.transport.tls.Tls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** Connects to a port on loopback as a TLS client that takes any server and offers what it has. */
final class Handshakes {
  private Handshakes() {}

  /** A context with the key in a file of credentials, or with none. */
  private static SSLContext context(Path file) throws Exception {
    KeyManager[] keys = null;
    if (file != null) {
      List<byte[]> blocks =
          Pattern.compile("-\n([^-]+)-")
              .matcher(Files.readString(file))
              .results()
              .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
              .toList();
      PrivateKey key =
          KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(blocks.get(0)));
      List<X509Certificate> chain = new ArrayList<>();
      for (byte[] block : blocks.subList(1, blocks.size() - 1)) {
        chain.add(
            (X509Certificate)
                CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(block)));
      }
      keys = new KeyManager[] {new SingleKeyManager(key, chain.toArray(X509Certificate[]::new))};
    }
    SSLContext context = SSLContext.getInstance(Tls.PROTOCOL);
    context.init(keys, new TrustManager[] {new Credulous()}, null);
    return context;
  }

  /** In TLS 1.3 a server judges a client's certificate after the handshake, and then hangs up. */
  static boolean isRefusedWithin(int millis, Path credentials, int port) throws Exception {
    SSLSocketFactory sockets = context(credentials).getSocketFactory();
    try (var socket = (SSLSocket) sockets.createSocket("127.0.0.1", port)) {
      socket.startHandshake();
      socket.setSoTimeout(millis);
      return socket.getInputStream().read() == -1;
    } catch (SocketTimeoutException stillOpen) {
      return false;
    } catch (SSLException | SocketException refused) {
      return true;
    }
  }

  /** Sends what is not TLS, and waits until the server hangs up. */
  static void babble(int port) throws IOException {
    try (var socket = new Socket("127.0.0.1", port)) {
      socket.getOutputStream().write("this is not a frame\r\n\r\n".repeat(10).getBytes(UTF_8));
      socket.getInputStream().readAllBytes();
    } catch (SocketException reset) {
      // That is one way to hang up.
    }
  }

  private static final class Credulous implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
