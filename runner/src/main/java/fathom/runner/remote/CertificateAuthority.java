package fathom.runner.remote;

import fathom.report.text.TextFormat;
import fathom.transport.tls.CertificateRole;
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
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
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

/** Makes a cluster's credentials. Its own key is never stored, so nobody can make more of them. */
public final class CertificateAuthority {
  private static final String FILE = "authority.pem";
  private static final Duration LIFE = Duration.ofDays(3650);

  /** Lets a host whose clock is behind use the credentials at once. */
  private static final Duration BACKDATING = Duration.ofDays(1);

  private final SecureRandom random = new SecureRandom();
  private final KeyPair keys = newKeys();
  private final X500Name name = new X500Name("CN=fathom-cluster-" + new BigInteger(48, random));

  private CertificateAuthority() throws GeneralSecurityException {}

  /** Writes a file for each role, and the authority's certificate. It overwrites nothing. */
  public static Set<Path> create(Path directory) throws IOException {
    Map<Path, String> files = new LinkedHashMap<>();
    try {
      var authority = new CertificateAuthority();
      String own = authority.ownCertificate();
      files.put(directory.resolve(FILE), own);
      for (CertificateRole role : CertificateRole.values()) {
        files.put(role.fileIn(directory), authority.issue(role) + own);
      }
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException("every JVM has ECDSA", e);
    }
    for (Path file : files.keySet()) {
      if (Files.exists(file)) {
        throw new IOException(file + " exists already, and a cluster may depend on it");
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

  private String issue(CertificateRole role)
      throws IOException, GeneralSecurityException, OperatorCreationException {
    KeyPair own = newKeys();
    // Fathom goes by the role. The name is for other HTTP clients, which insist on one.
    var host = new GeneralNames(new GeneralName(GeneralName.dNSName, "fathom-" + role.word()));
    return pem("PRIVATE KEY", own.getPrivate().getEncoded())
        + sign(
            certificate(new X500Name(role.subject()), own.getPublic())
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
            new BigInteger(127, random),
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
