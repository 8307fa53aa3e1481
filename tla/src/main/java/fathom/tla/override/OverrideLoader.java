package fathom.tla.override;

import fathom.model.input.JavaCode;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads a spec's classes, with a copy of TLC's, whose static state orders that spec's strings. They
 * see the JDK, but none of Fathom's libraries. This is no sandbox.
 */
public final class OverrideLoader extends ClassLoader {
  private static final String BRIDGE_PACKAGE = "fathom/tla/override/tlc/";
  private static final ClassLoader FATHOM = OverrideLoader.class.getClassLoader();

  private final JavaCode code;
  private final TlcBridge bridge;

  OverrideLoader(JavaCode code, List<String> names) {
    super("overrides", getPlatformClassLoader());
    this.code = code;
    try {
      bridge =
          loadClass(BRIDGE_PACKAGE.replace('/', '.') + "TlcCalls")
              .asSubclass(TlcBridge.class)
              .getConstructor(List.class)
              .newInstance(names);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The bridge to TLC's classes is broken", e);
    }
  }

  /** Whether a class, such as {@code util/UniqueString}, never comes from the user's path. */
  public static boolean provides(String name) {
    return Stream.of("java/", "fathom/", "tlc2/value/", "tlc2/tool/").anyMatch(name::startsWith)
        || (isInToolsPackage(name) && FATHOM.getResource(name + ".class") != null);
  }

  TlcBridge bridge() {
    return bridge;
  }

  @Override
  protected Class<?> findClass(String binaryName) throws ClassNotFoundException {
    String name = binaryName.replace('.', '/');
    if (name.startsWith("fathom/") && !name.startsWith(BRIDGE_PACKAGE)) {
      return FATHOM.loadClass(binaryName);
    }
    byte[] bytes;
    try {
      bytes = provides(name) ? ownClass(name) : usersClass(name);
    } catch (IOException | IllegalArgumentException e) {
      throw new ClassNotFoundException(binaryName, e);
    }
    if (bytes == null) {
      throw new ClassNotFoundException(binaryName);
    }
    return defineClass(binaryName, bytes, 0, bytes.length);
  }

  private static boolean isInToolsPackage(String name) {
    return Stream.of("tlc2/", "tla2sany/", "util/", "pcal/").anyMatch(name::startsWith);
  }

  private byte @Nullable [] usersClass(String name) {
    String text = code.classes().get(name);
    return text == null ? null : Base64.getDecoder().decode(text);
  }

  private static byte @Nullable [] ownClass(String name) throws IOException {
    try (InputStream in = FATHOM.getResourceAsStream(name + ".class")) {
      return in == null ? TlcPatches.added(name) : TlcPatches.patched(name, in.readAllBytes());
    }
  }
}
