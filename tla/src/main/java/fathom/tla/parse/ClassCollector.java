package fathom.tla.parse;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.input.JavaCode;
import fathom.tla.override.OverrideLoader;
import fathom.tla.parse.text.InputLimits;
import fathom.tla.parse.text.SourceText;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;

/** Gathers the classes of a spec's overrides, so that any process can run them without a file. */
final class ClassCollector {
  private static final int UTF8_TAG = 1;
  private static final int CLASS_TAG = 7;
  private static final Pattern NAME =
      Pattern.compile("[^./;\\[\\\\\\x00]++(?:/[^./;\\[\\\\\\x00]++)*+");
  private static final Pattern IN_DESCRIPTOR = Pattern.compile("L([^;<]++)[;<]");

  private ClassCollector() {}

  /** Takes the given classes, and each on the path that a taken one names. */
  static JavaCode collect(List<Path> roots, Collection<String> overriding) {
    Map<String, String> classes = new TreeMap<>();
    Set<String> seen = new HashSet<>(overriding);
    Deque<String> waiting = new ArrayDeque<>(overriding);
    long size = 0;
    while (!waiting.isEmpty()) {
      String name = waiting.remove();
      Optional<Path> file = find(roots, name);
      if (file.isPresent()) {
        byte[] bytes = SourceText.bytes(file.get(), Outcome.UNSUPPORTED);
        size += bytes.length;
        if (size > InputLimits.JAVA_BYTES) {
          throw new SpecException(
              Outcome.UNSUPPORTED,
              "The Java overrides and the classes that they use are larger than the limit of %d MiB."
                  .formatted(InputLimits.JAVA_BYTES >> 20),
              null);
        }
        classes.put(name, Base64.getEncoder().encodeToString(bytes));
        try {
          namedClasses(bytes).stream().filter(seen::add).forEach(waiting::add);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
          throw SearchPath.unreadable(file.get());
        }
      }
    }
    return new JavaCode(overriding.stream().filter(classes::containsKey).toList(), classes);
  }

  private static Optional<Path> find(List<Path> roots, String name) {
    if (!NAME.matcher(name).matches() || OverrideLoader.provides(name)) {
      return Optional.empty();
    }
    return roots.stream()
        .map(root -> root.resolve(name + ".class"))
        .filter(Files::isRegularFile)
        .findFirst();
  }

  /** Reads the constant pool, where a class is named by itself or inside a type's descriptor. */
  private static List<String> namedClasses(byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    char[] buffer = new char[reader.getMaxStringLength()];
    List<String> names = new ArrayList<>();
    for (int item = 1; item < reader.getItemCount(); item++) {
      // The item after a long or a double is unused, and has no offset.
      int at = reader.getItem(item);
      int tag = at == 0 ? 0 : reader.readByte(at - 1);
      if (tag == CLASS_TAG) {
        names.add(reader.readUTF8(at, buffer));
      } else if (tag == UTF8_TAG) {
        String text =
            new String(bytes, at + 2, reader.readUnsignedShort(at), StandardCharsets.UTF_8);
        IN_DESCRIPTOR.matcher(text).results().forEach(match -> names.add(match.group(1)));
      }
    }
    return names;
  }
}
