package fathom.coordinator.api;

import fathom.protocol.api.Denial;
import fathom.protocol.net.Role;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One operation of the API.
 *
 * @param template its path, as {@code openapi.yaml} writes it
 * @param roles who may call it when the cluster has credentials
 */
record Route(String method, String template, Pattern pattern, Set<Role> roles, Action action) {
  /** Carries an operation out. A {@link Denial} becomes its answer. */
  interface Action {
    void take(Call call) throws IOException, InterruptedException;
  }

  static Route of(String method, String template, Action action, Role... roles) {
    String regex = template.replace(".", "\\.").replace("{id}", "([^/]+)");
    return new Route(method, template, Pattern.compile(regex), Set.of(roles), action);
  }
}
