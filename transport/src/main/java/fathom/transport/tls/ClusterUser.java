package fathom.transport.tls;

import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A client that is known by name. Names that differ only in case are the same user's.
 *
 * @param isAdministrator whether the user may change any job, and revoke other users
 */
public record ClusterUser(String name, boolean isAdministrator) {
  /** With its prefix, a name fits the 64 characters of a certificate's common name. */
  private static final String NAME = "[A-Za-z0-9][A-Za-z0-9._@-]{0,39}";

  private static final Pattern SUBJECT =
      Pattern.compile("CN=fathom-(user|administrator)-(" + NAME + ")");

  /** The other files in a directory of credentials. */
  private static final Set<String> RESERVED =
      Set.of("authority", "coordinator", "worker", "client");

  /**
   * Checks a name that someone wants a user to have.
   *
   * @throws IllegalArgumentException with the reason, in words for that person
   */
  public static void checkName(String name) {
    if (!name.matches(NAME)) {
      throw new IllegalArgumentException(
          "a user's name is 1 to 40 ASCII letters, digits and any of . _ @ -, and starts with a"
              + " letter or a digit, unlike '"
              + name
              + "'");
    } else if (RESERVED.contains(name.toLowerCase(Locale.ROOT))) {
      throw new IllegalArgumentException("'" + name + "' is reserved, and is not a user's name");
    }
  }

  /** The user that a certificate claims to be for; null if it names only a role. */
  public static @Nullable ClusterUser namedIn(X509Certificate certificate) {
    Matcher subject = SUBJECT.matcher(certificate.getSubjectX500Principal().getName());
    return subject.matches()
        ? new ClusterUser(subject.group(2), subject.group(1).equals("administrator"))
        : null;
  }

  /** The subject of this user's certificate. */
  public String subject() {
    return "CN=fathom-" + (isAdministrator ? "administrator-" : "user-") + name;
  }

  /** The user's file in a directory of credentials. */
  public Path fileIn(Path dir) {
    return dir.resolve(name + ".pem");
  }
}
