package fathom.tla.stdlib;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** The digests of the definitions that each library operator is known to stand for. */
final class TestedDefinitions {
  private static final Set<String> LINES = read();

  private TestedDefinitions() {}

  static boolean contains(LibraryOperator operator, String digest) {
    return LINES.contains(line(operator, digest));
  }

  /** Returns the line of {@code definitions.txt} that lists a definition. */
  static String line(LibraryOperator operator, String digest) {
    return operator.fullName() + " " + digest;
  }

  private static Set<String> read() {
    try (InputStream in = TestedDefinitions.class.getResourceAsStream("definitions.txt")) {
      byte[] bytes = Objects.requireNonNull(in, "definitions.txt is missing").readAllBytes();
      return new HashSet<>(new String(bytes, StandardCharsets.UTF_8).lines().toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
