package fathom.transport.tls;

import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Locale;

/** What a certificate lets its holder be. Roles stand in for host names, which may change. */
public enum CertificateRole {
  COORDINATOR,
  WORKER,
  CLIENT;

  /** The role's word in messages and in the names of files. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The role's file in a directory of credentials. */
  public Path fileIn(Path dir) {
    return dir.resolve(word() + ".pem");
  }

  /** The subject of a certificate for this role. */
  public String subject() {
    return "CN=fathom-" + word();
  }

  /** The role that a certificate claims. It counts only once its signature is checked. */
  public static CertificateRole of(X509Certificate certificate) throws CertificateException {
    if (ClusterUser.namedIn(certificate) != null) {
      return CLIENT;
    }
    String subject = certificate.getSubjectX500Principal().getName();
    for (CertificateRole role : values()) {
      if (role.subject().equals(subject)) {
        return role;
      }
    }
    throw new CertificateException("the certificate of " + subject + " names no role");
  }
}
