package fathom.runner.remote;

import fathom.report.text.TextFormat;
import fathom.transport.tls.CertificateRole;
import fathom.transport.tls.ClusterUser;
import fathom.transport.tls.Credentials;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * Makes a cluster's credentials. The authority's own key is never stored, so nobody can make more
 * for a coordinator or a worker. Those of users are signed with the key in {@code client.pem},
 * which has every power that a user can have. So they can be made at any time, and with no word to
 * the cluster.
 */
public final class CertificateAuthority {
  private static final String FILE = "authority.pem";
  private static final Duration LIFE = Duration.ofDays(3650);

  /** Lets a host whose clock is behind use the credentials at once. */
  private static final Duration BACKDATING = Duration.ofDays(1);

  private static final SecureRandom RANDOM = new SecureRandom();

  private final KeyPair keys;
  private final X500Name name;

  private CertificateAuthority(KeyPair keys, String subject) {
    this.keys = keys;
    name = new X500Name(subject);
  }

  /** Writes a file for each role, and the authority's certificate. It overwrites nothing. */
  public static Set<Path> create(Path directory) throws IOException {
    Map<Path, String> files = new LinkedHashMap<>();
    try {
      var authority =
          new CertificateAuthority(newKeys(), "CN=fathom-cluster-" + new BigInteger(48, RANDOM));
      String own = authority.ownCertificate();
      files.put(directory.resolve(FILE), own);
      for (CertificateRole role : CertificateRole.values()) {
        files.put(role.fileIn(directory), authority.issue(role.subject(), role) + own);
      }
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException("every JVM has ECDSA", e);
    }
    return write(directory, files, "a cluster");
  }

  /**
   * Writes a file for each user, from the directory's {@code client.pem}. It overwrites nothing.
   */
  public static Set<Path> addUsers(Path directory, List<ClusterUser> users) throws IOException {
    Path source = CertificateRole.CLIENT.fileIn(directory);
    Credentials client;
    try {
      client = Credentials.read(source);
    } catch (IOException e) {
      throw new IOException(
          "cannot read the credentials " + source + ": " + TextFormat.reason(e), e);
    }
    X509Certificate issuer = client.certificate();
    if (client.role() != CertificateRole.CLIENT || ClusterUser.namedIn(issuer) != null) {
      throw new IOException(
          source + " is not the cluster's own client.pem, which alone adds users");
    }
    var authority =
        new CertificateAuthority(
            new KeyPair(issuer.getPublicKey(), client.key()), CertificateRole.CLIENT.subject());
    Map<Path, String> files = new LinkedHashMap<>();
    try {
      String chain =
          pem("CERTIFICATE", issuer.getEncoded())
              + pem("CERTIFICATE", client.authority().getEncoded());
      for (ClusterUser user : users) {
        files.put(
            user.fileIn(directory),
            authority.issue(user.subject(), CertificateRole.CLIENT) + chain);
      }
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException("every JVM has ECDSA", e);
    }
    return write(directory, files, "its user");
  }

  /** Whether a directory holds any of the files that {@link #create} writes. */
  public static boolean existsIn(Path directory) {
    return Files.exists(directory.resolve(FILE))
        || Stream.of(CertificateRole.values())
            .anyMatch(role -> Files.exists(role.fileIn(directory)));
  }

  private static Set<Path> write(Path directory, Map<Path, String> files, String holder)
      throws IOException {
    for (Path file : files.keySet()) {
      if (Files.exists(file)) {
        throw new IOException(file + " exists already, and " + holder + " may depend on it");
      }
    }
    try {
      Files.createDirectories(directory);
      var ownerOnly =
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
      for (Map.Entry<Path, String> file : files.entrySet()) {
        Files.writeString(Files.createFile(file.getKey(), ownerOnly), file.getValue());
      }
    } catch (IOException e) {
      throw new IOException(
          "cannot write in the directory " + directory + ": " + TextFormat.reason(e), e);
    }
    return files.keySet();
  }

  private String ownCertificate()
      throws IOException, GeneralSecurityException, OperatorCreationException {
    return sign(
        certificate(name, keys.getPublic())
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign)));
  }

  private String issue(String subject, CertificateRole role)
      throws IOException, GeneralSecurityException, OperatorCreationException {
    KeyPair own = newKeys();
    // Fathom goes by the subject. The name is for other HTTP clients, which insist on one.
    var host = new GeneralNames(new GeneralName(GeneralName.dNSName, "fathom-" + role.word()));
    return pem("PRIVATE KEY", own.getPrivate().getEncoded())
        + sign(
            certificate(new X500Name(subject), own.getPublic())
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                .addExtension(Extension.subjectAlternativeName, false, host));
  }

  @SuppressWarnings("JavaUtilDate") // The library takes nothing else.
  private X509v3CertificateBuilder certificate(X500Name subject, PublicKey key)
      throws IOException, GeneralSecurityException {
    Instant now = Instant.now();
    var ids = new JcaX509ExtensionUtils();
    return new JcaX509v3CertificateBuilder(
            name,
            new BigInteger(127, RANDOM),
            Date.from(now.minus(BACKDATING)),
            Date.from(now.plus(LIFE)),
            subject,
            key)
        .addExtension(Extension.subjectKeyIdentifier, false, ids.createSubjectKeyIdentifier(key))
        .addExtension(
            Extension.authorityKeyIdentifier,
            false,
            ids.createAuthorityKeyIdentifier(keys.getPublic()));
  }

  private String sign(X509v3CertificateBuilder certificate)
      throws IOException, OperatorCreationException {
    var signer = new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate());
    return pem("CERTIFICATE", certificate.build(signer).getEncoded());
  }

  private static KeyPair newKeys() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair();
  }

  private static String pem(String label, byte[] bytes) {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
    return "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n";
  }
}
