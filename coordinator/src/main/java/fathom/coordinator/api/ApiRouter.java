package fathom.coordinator.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.protocol.api.ApiException;
import fathom.protocol.api.ErrorBody;
import fathom.protocol.api.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Decides whether a request is allowed, and passes it to its route. */
final class ApiRouter extends Handler.Abstract {
  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[[0:]+1]", Pattern.CASE_INSENSITIVE);

  private final List<Route> routes;
  private final AccessControl access;
  private final @Nullable String localName;

  /**
   * Makes a router.
   *
   * @param localName the server's own name, if being on loopback is all that guards it
   */
  ApiRouter(List<Route> routes, AccessControl access, @Nullable String localName) {
    this.routes = routes;
    this.access = access;
    this.localName = localName;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    try {
      refuseBrowsers(request);
      dispatch(request, response);
      callback.succeeded();
    } catch (IOException | InterruptedException | RuntimeException fault) {
      if (response.isCommitted()) {
        callback.failed(fault);
      } else if (fault instanceof ApiException refusal) {
        fail(response, refusal.status(), refusal.getMessage(), callback);
      } else {
        fail(response, ApiException.FAULT, "the coordinator has a fault: " + fault, callback);
      }
    }
    return true;
  }

  /**
   * A browser marks every request that can change something with its page's origin. A page can also
   * point its own name at loopback, to read from there; the host's name gives that away.
   */
  private void refuseBrowsers(Request request) throws ApiException {
    if (request.getHeaders().contains(HttpHeader.ORIGIN)) {
      throw new ApiException(ApiException.FORBIDDEN, "a web page cannot use this API");
    }
    String host = Request.getServerName(request);
    if (localName != null
        && !localName.equalsIgnoreCase(host)
        && !LOOPBACK.matcher(host).matches()) {
      throw new ApiException(
          ApiException.FORBIDDEN, "this coordinator answers only as " + localName);
    }
  }

  private void dispatch(Request request, Response response)
      throws IOException, InterruptedException {
    String path = Request.getPathInContext(request);
    List<String> allowed = new ArrayList<>();
    for (Route route : routes) {
      Matcher match = route.pattern().matcher(path);
      if (match.matches() && route.method().equals(request.getMethod())) {
        access.admit(request, route);
        route.action().take(new HttpCall(request, response, match));
        return;
      } else if (match.matches()) {
        allowed.add(route.method());
      }
    }
    if (allowed.isEmpty()) {
      throw new ApiException(ApiException.UNKNOWN, "there is no route " + path);
    }
    response.getHeaders().put(HttpHeader.ALLOW, String.join(", ", allowed));
    throw new ApiException(
        ApiException.WRONG_METHOD, path + " takes " + String.join(" or ", allowed));
  }

  /** Answers a request that Jetty could not read. */
  static boolean handleError(Request request, Response response, Callback callback) {
    Object why = request.getAttribute(ErrorHandler.ERROR_MESSAGE);
    fail(response, response.getStatus(), "the request cannot be read: " + why, callback);
    return true;
  }

  private static void fail(
      Response response, int status, @Nullable String message, Callback callback) {
    response.setStatus(status);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, HttpCall.JSON);
    HttpCall.endIfUnread(response);
    String body = Json.write(new ErrorBody(String.valueOf(message))) + "\n";
    response.write(true, ByteBuffer.wrap(body.getBytes(UTF_8)), callback);
  }
}
