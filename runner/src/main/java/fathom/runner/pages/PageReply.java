package fathom.runner.pages;

import fathom.protocol.api.Json;

/**
 * An answer to a page.
 *
 * @param policy the content security policy that it is sent with
 */
public record PageReply(String mediaType, String text, String policy) {
  /**
   * Only the server's own files load, and no inline script or {@code style} attribute counts. A
   * script cannot turn a string into markup, as by {@code innerHTML}.
   */
  private static final String STRICT =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
          + "connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; "
          + "frame-ancestors 'none'; require-trusted-types-for 'script'";

  /** A browser applies this and the page's own policy, which names its script by a hash. */
  private static final String SELF_CONTAINED =
      "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
          + "base-uri 'none'; form-action 'none'; frame-ancestors 'self'";

  public static PageReply of(String mediaType, String text) {
    return new PageReply(mediaType, text, STRICT);
  }

  public static PageReply json(Object value) {
    return of("application/json", Json.write(value));
  }

  public static PageReply plain(String text) {
    return of("text/plain", text);
  }

  /** The page that {@code --html} writes. The server's other pages may show it in a frame. */
  public static PageReply resultPage(String html) {
    return new PageReply("text/html", html, SELF_CONTAINED);
  }
}
