package fathom.runner.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import fathom.protocol.api.ApiException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Lets in only the requests of the server's own pages, and passes each to its route or file. */
final class PageRouter extends Handler.Abstract {
  /** Any port will do, since a tunnel may change it. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

  private final String root;
  private final PageFiles files;
  private final List<PageRoute> routes;

  /**
   * Makes a router.
   *
   * @param root the secret path that all requests must be under, with a slash at each end
   */
  PageRouter(String root, PageFiles files, List<PageRoute> routes) {
    this.root = root;
    this.files = files;
    this.routes = routes;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    // A route may work for longer than a connection may be silent.
    request.addIdleTimeoutListener(timeout -> false);
    PageReply reply;
    try {
      refuseOtherSites(request.getHeaders());
      reply = answer(request, pathUnderRoot(request));
    } catch (ApiException refusal) {
      response.setStatus(refusal.status());
      reply = PageReply.plain(String.valueOf(refusal.getMessage()));
    } catch (IOException | InterruptedException | RuntimeException | VirtualMachineError fault) {
      response.setStatus(ApiException.FAULT);
      reply = PageReply.plain("Fathom has a fault: " + fault);
    }
    send(reply, response, callback);
    return true;
  }

  /**
   * A page of another site can point its own name at loopback, which the host gives away. A browser
   * marks every request that can change something with its page's origin.
   */
  private static void refuseOtherSites(HttpFields headers) throws ApiException {
    String host = requireNonNullElse(headers.get(HttpHeader.HOST), "");
    if (!LOOPBACK.matcher(host).matches()) {
      throw new ApiException(
          ApiException.FORBIDDEN, "these pages are served only as 127.0.0.1 or localhost");
    }
    String origin = headers.get(HttpHeader.ORIGIN);
    if (origin != null && !origin.equalsIgnoreCase("http://" + host)) {
      throw new ApiException(ApiException.FORBIDDEN, "another site cannot use these pages");
    }
  }

  private String pathUnderRoot(Request request) throws ApiException {
    String path = requireNonNullElse(Request.getPathInContext(request), "");
    String start = path.substring(0, Math.min(path.length(), root.length()));
    if (!MessageDigest.isEqual(root.getBytes(UTF_8), start.getBytes(UTF_8))) {
      throw new ApiException(
          ApiException.FORBIDDEN,
          "open the whole address that Fathom printed, which is new each time that it starts");
    }
    return path.substring(root.length());
  }

  private PageReply answer(Request request, String path) throws IOException, InterruptedException {
    String method = request.getMethod();
    boolean isRoute = false;
    for (PageRoute route : routes) {
      Matcher match = route.path().matcher(path);
      if (match.matches() && route.method().equals(method)) {
        byte[] body = method.equals("POST") ? body(request) : new byte[0];
        String id = match.groupCount() == 0 ? "" : match.group(1);
        return route.action().answer(new PageRequest(id, body));
      }
      isRoute |= match.matches();
    }
    if (isRoute || !method.equals("GET")) {
      throw new ApiException(ApiException.WRONG_METHOD, "this address takes no " + method);
    }
    return files.read(path);
  }

  /** A form cannot send JSON, and another site's script would have to ask first. */
  private static byte[] body(Request request) throws IOException {
    String mediaType = requireNonNullElse(request.getHeaders().get(HttpHeader.CONTENT_TYPE), "");
    if (!mediaType.toLowerCase(Locale.ROOT).startsWith("application/json")) {
      throw new ApiException(ApiException.WRONG_TYPE, "the body must be application/json");
    }
    if (request.getLength() <= PageServer.MAX_BODY_BYTES) {
      byte[] bytes = Request.asInputStream(request).readNBytes(PageServer.MAX_BODY_BYTES + 1);
      if (bytes.length <= PageServer.MAX_BODY_BYTES) {
        return bytes;
      }
    }
    throw new ApiException(
        ApiException.TOO_LARGE,
        "a request may have at most " + (PageServer.MAX_BODY_BYTES >> 20) + " MiB");
  }

  /** Answers a request that Jetty could not read. */
  static boolean handleError(Request request, Response response, Callback callback) {
    send(PageReply.plain("the request cannot be read"), response, callback);
    return true;
  }

  private static void send(PageReply reply, Response response, Callback callback) {
    HttpFields.Mutable headers = response.getHeaders();
    headers.put(HttpHeader.CONTENT_TYPE, reply.mediaType() + ";charset=utf-8");
    headers.put(HttpHeader.CACHE_CONTROL, "no-store");
    headers.put("Content-Security-Policy", reply.policy());
    headers.put("X-Content-Type-Options", "nosniff");
    headers.put("Cross-Origin-Resource-Policy", "same-origin");
    // The address holds the token.
    headers.put("Referrer-Policy", "same-origin");
    if (!response.getRequest().consumeAvailable()) {
      headers.put(HttpHeader.CONNECTION, "close");
    }
    response.write(true, ByteBuffer.wrap(reply.text().getBytes(UTF_8)), callback);
  }
}
