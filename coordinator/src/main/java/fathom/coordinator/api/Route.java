package fathom.coordinator.api;

import fathom.transport.tls.CertificateRole;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One operation of the API.
 *
 * @param template its path, as {@code openapi.yaml} writes it
 * @param roles who may call it when the cluster has credentials
 */
record Route(
    String method, String template, Pattern pattern, Set<CertificateRole> roles, Action action) {
  /** Carries an operation out. An {@code ApiException} becomes its answer. */
  interface Action {
    void take(HttpCall call) throws IOException, InterruptedException;
  }

  static Route of(String method, String template, Action action, CertificateRole... roles) {
    String regex = template.replace(".", "\\.").replace("{id}", "([^/]+)");
    return new Route(method, template, Pattern.compile(regex), Set.of(roles), action);
  }
}
