package fathom.transport.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/**
 * One role's or user's key and certificate, and the authority of its cluster, from one PEM file.
 */
public final class Credentials {
  private static final int MAX_FILE_BYTES = 64 << 10;
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN (PRIVATE KEY|CERTIFICATE)-----([^-]*)-----END \\1-----");

  private final PrivateKey key;
  private final List<X509Certificate> chain;
  private final X509Certificate authority;
  private final CertificateRole role;

  private Credentials(PrivateKey key, List<X509Certificate> certificates)
      throws GeneralSecurityException {
    this.key = key;
    chain = certificates.subList(0, certificates.size() - 1);
    authority = certificates.get(certificates.size() - 1);
    role = CertificateRole.of(certificate());
    certificate().checkValidity();
  }

  /**
   * Reads a file that holds a key, its certificate and the authority's, in that order. A user's has
   * the client's certificate between the two.
   */
  public static Credentials read(Path file) throws IOException {
    String text;
    try (InputStream in = Files.newInputStream(file)) {
      text = new String(in.readNBytes(MAX_FILE_BYTES), US_ASCII);
    }
    try {
      List<byte[]> blocks =
          BLOCK
              .matcher(text)
              .results()
              .map(m -> Base64.getMimeDecoder().decode(m.group(2)))
              .toList();
      if (blocks.size() != 3 && blocks.size() != 4) {
        throw new IOException("it does not hold a key and two certificates, or three for a user");
      }
      List<X509Certificate> certificates = new ArrayList<>();
      for (byte[] block : blocks.subList(1, blocks.size())) {
        certificates.add(decode(block));
      }
      return new Credentials(
          KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(blocks.get(0))),
          certificates);
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException("it is damaged or out of date (" + e.getMessage() + ")", e);
    }
  }

  private static X509Certificate decode(byte[] bytes) throws CertificateException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(bytes));
  }

  public PrivateKey key() {
    return key;
  }

  public X509Certificate certificate() {
    return chain.get(0);
  }

  public X509Certificate authority() {
    return authority;
  }

  public CertificateRole role() {
    return role;
  }

  /** Makes the TLS of one channel, whose peers must be of this cluster and in one of the roles. */
  public Tls trusting(CertificateRole... peers) {
    try {
      SSLContext context = SSLContext.getInstance(Tls.PROTOCOL);
      context.init(
          new KeyManager[] {new SingleKeyManager(key, chain.toArray(X509Certificate[]::new))},
          new TrustManager[] {new RoleTrustManager(authority, Set.of(peers))},
          null);
      return new Tls(context);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JVM has " + Tls.PROTOCOL, e);
    }
  }
}
