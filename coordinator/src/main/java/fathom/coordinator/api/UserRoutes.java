package fathom.coordinator.api;

import fathom.protocol.api.ApiException;
import fathom.protocol.api.UserListing;
import fathom.transport.tls.CertificateRole;
import fathom.transport.tls.ClusterUser;
import java.io.IOException;
import java.util.List;

/** Shuts users out, and lets them in again. Adding one takes only credentials. */
record UserRoutes(AccessControl access) {
  List<Route> routes() {
    return List.of(
        Route.of("GET", "/v1/users", call -> list(call, userOf(call)), CertificateRole.CLIENT),
        Route.of("POST", "/v1/users/{id}/revoke", call -> set(call, true), CertificateRole.CLIENT),
        Route.of(
            "POST", "/v1/users/{id}/restore", call -> set(call, false), CertificateRole.CLIENT));
  }

  private void set(HttpCall call, boolean isRevoked) throws IOException {
    access.requireAdministrator(call.request());
    // Administrators may revoke themselves.
    ClusterUser caller = userOf(call);
    try {
      ClusterUser.checkName(call.id());
    } catch (IllegalArgumentException e) {
      throw new ApiException(ApiException.MALFORMED, String.valueOf(e.getMessage()));
    }
    access.revoked().set(call.id(), isRevoked);
    list(call, caller);
  }

  private void list(HttpCall call, ClusterUser caller) throws IOException {
    call.reply(
        200, new UserListing(caller.name(), caller.isAdministrator(), access.revoked().names()));
  }

  private ClusterUser userOf(HttpCall call) throws ApiException {
    return access.userOf(call.request());
  }
}
