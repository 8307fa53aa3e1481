package fathom.runner.pages;

import java.io.IOException;
import java.util.regex.Pattern;

/** One thing that a page can ask of its server. Only a POST may change anything. */
public record PageRoute(String method, Pattern path, Action action) {
  /** Makes an answer. The status and the message of an {@code ApiException} go to the page. */
  public interface Action {
    PageReply answer(PageRequest request) throws IOException, InterruptedException;
  }

  /** The template is relative to the page, as in {@code api/jobs/{id}}. */
  public static PageRoute get(String template, Action action) {
    return new PageRoute("GET", compile(template), action);
  }

  public static PageRoute post(String template, Action action) {
    return new PageRoute("POST", compile(template), action);
  }

  private static Pattern compile(String template) {
    return Pattern.compile(template.replace(".", "\\.").replace("{id}", "([^/]+)"));
  }
}
