package fathom.runner.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.protocol.api.ApiException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The pages, scripts and styles of a command. They are resources, and no path names a file. */
final class PageFiles {
  private static final Pattern NAME = Pattern.compile("[a-z][a-z-]*\\.([a-z]+)");
  private static final Map<String, String> MEDIA_TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  private final List<String> folders;

  /** Looks beside a class, then among the common files, and then among the result page's. */
  PageFiles(Class<?> home) {
    folders =
        List.of(
            home.getPackageName().replace('.', '/'), "fathom/runner/pages", "fathom/report/export");
  }

  PageReply read(String path) throws IOException {
    Matcher name = NAME.matcher(path.isEmpty() ? "index.html" : path);
    String mediaType = name.matches() ? MEDIA_TYPES.get(name.group(1)) : null;
    if (mediaType != null) {
      for (String folder : folders) {
        try (InputStream in = getClass().getResourceAsStream("/" + folder + "/" + name.group())) {
          if (in != null) {
            return PageReply.of(mediaType, new String(in.readAllBytes(), UTF_8));
          }
        }
      }
    }
    throw new ApiException(ApiException.UNKNOWN, "there is no such page");
  }
}
