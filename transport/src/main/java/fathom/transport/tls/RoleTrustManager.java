package fathom.transport.tls;

import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Set;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Trusts a certificate that the cluster's authority signed itself, for one of the given roles. The
 * authority signs three certificates and its key is then dropped, so there is no chain to follow.
 */
final class RoleTrustManager extends X509ExtendedTrustManager {
  private final X509Certificate authority;
  private final Set<CertificateRole> roles;

  RoleTrustManager(X509Certificate authority, Set<CertificateRole> roles) {
    this.authority = authority;
    this.roles = roles;
  }

  private void check(X509Certificate[] chain) throws CertificateException {
    try {
      chain[0].verify(authority.getPublicKey());
    } catch (GeneralSecurityException e) {
      throw new CertificateException("its credentials are another cluster's", e);
    }
    chain[0].checkValidity();
    CertificateRole role = CertificateRole.of(chain[0]);
    if (!roles.contains(role)) {
      throw new CertificateException("its credentials are a " + role.word() + "'s");
    }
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
