package fathom.transport.tls;

import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Set;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Trusts a certificate of this cluster, for one of the given roles. The authority signs one
 * certificate for each role, and its key is then dropped. So users' certificates are signed by the
 * client's, which can make nothing else: one that it signs for a role is refused.
 */
final class RoleTrustManager extends X509ExtendedTrustManager {
  private final X509Certificate authority;
  private final Set<CertificateRole> roles;

  RoleTrustManager(X509Certificate authority, Set<CertificateRole> roles) {
    this.authority = authority;
    this.roles = roles;
  }

  private void check(X509Certificate[] chain) throws CertificateException {
    if (ClusterUser.namedIn(chain[0]) == null) {
      verify(chain[0], authority);
    } else if (chain.length > 1
        && chain[1].getSubjectX500Principal().getName().equals(CertificateRole.CLIENT.subject())) {
      verify(chain[1], authority);
      verify(chain[0], chain[1]);
    } else {
      throw new CertificateException("its credentials were not made from client.pem");
    }
    CertificateRole role = CertificateRole.of(chain[0]);
    if (!roles.contains(role)) {
      throw new CertificateException("its credentials are a " + role.word() + "'s");
    }
  }

  private static void verify(X509Certificate certificate, X509Certificate issuer)
      throws CertificateException {
    try {
      certificate.verify(issuer.getPublicKey());
    } catch (GeneralSecurityException e) {
      throw new CertificateException("its credentials are another cluster's", e);
    }
    certificate.checkValidity();
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[] {authority};
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
    check(chain);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    check(chain);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    check(chain);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
    check(chain);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    check(chain);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    check(chain);
  }
}
