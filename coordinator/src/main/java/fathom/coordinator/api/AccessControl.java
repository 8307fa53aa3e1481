package fathom.coordinator.api;

import fathom.protocol.api.ApiException;
import fathom.protocol.api.JobStatus;
import fathom.transport.tls.CertificateRole;
import fathom.transport.tls.ClusterUser;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/**
 * Says who may do what, by the certificate of the connection. A connection may outlast its user's
 * welcome, so the revoked users are looked at on every call, and not in the handshake.
 */
record AccessControl(RevokedUsers revoked) {
  /** Refuses a request from the wrong role, or from a user who is shut out. */
  void admit(Request request, Route route) throws ApiException {
    X509Certificate peer = peerOf(request);
    CertificateRole role;
    try {
      role = peer == null ? null : CertificateRole.of(peer);
    } catch (CertificateException e) {
      throw forbidden(String.valueOf(e.getMessage()));
    }
    if (role != null && !route.roles().contains(role)) {
      throw forbidden(
          "a %s's credentials cannot %s %s"
              .formatted(role.word(), route.method(), route.template()));
    }
    userOf(request);
  }

  /** Who calls a client's route. Where there are no credentials, everyone is {@code client}. */
  ClusterUser userOf(Request request) throws ApiException {
    X509Certificate peer = peerOf(request);
    ClusterUser named = peer == null ? null : ClusterUser.namedIn(peer);
    if (named == null) {
      return new ClusterUser(JobStatus.DEFAULT_OWNER, true);
    } else if (revoked.contains(named.name())) {
      throw forbidden("the credentials of " + named.name() + " are revoked");
    }
    return named;
  }

  void requireControl(Request request, JobStatus job) throws ApiException {
    ClusterUser user = userOf(request);
    if (!user.isAdministrator() && !user.name().equalsIgnoreCase(job.owner())) {
      throw forbidden(
          "job %s belongs to %s, and %s is not an administrator"
              .formatted(job.id(), job.owner(), user.name()));
    }
  }

  void requireAdministrator(Request request) throws ApiException {
    ClusterUser user = userOf(request);
    if (!user.isAdministrator()) {
      throw forbidden(user.name() + " is not an administrator");
    }
  }

  /** Goes by the connection, since a request can claim any scheme. */
  private static @Nullable X509Certificate peerOf(Request request) {
    EndPoint.SslSessionData session =
        request.getConnectionMetaData().getConnection().getEndPoint().getSslSessionData();
    return session == null ? null : session.peerCertificates()[0];
  }

  private static ApiException forbidden(String why) {
    return new ApiException(ApiException.FORBIDDEN, why);
  }
}
