package fathom.model.front;

import fathom.model.Outcome;
import fathom.model.SpecException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Finds the operators that TLC would replace with a user's Java code. Their TLA+ definitions are
 * often placeholders, so running those instead could give a wrong verdict. No class is loaded.
 */
final class JavaOverrides {
  private static final String PACKAGE = "tlc2/overrides/";

  /** These mark the jars of TLC and CommunityModules, whose overrides Fathom has itself. */
  private static final List<String> KNOWN_CLASSES =
      List.of("tlc2/TLC.class", PACKAGE + "SequencesExt.class");

  private final Set<String> modules;
  private final ModuleGraph graph;
  private final Set<String> found = new TreeSet<>();

  private JavaOverrides(Set<String> modules, ModuleGraph graph) {
    this.graph = graph;
    this.modules = modules;
  }

  /** Returns names such as {@code Module!Operator}, from the classes and jars in some folders. */
  static List<String> in(List<Path> folders, Set<String> modules, ModuleGraph graph) {
    JavaOverrides overrides = new JavaOverrides(modules, graph);
    for (Path folder : folders) {
      overrides.scan(folder, "");
      overrides.scan(folder.resolve(PACKAGE), PACKAGE);
    }
    return List.copyOf(overrides.found);
  }

  private void scan(Path folder, String prefix) {
    if (!Files.isDirectory(folder)) {
      return;
    }
    Path current = folder;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{class,jar}")) {
      for (Path file : files) {
        current = file;
        if (file.toString().endsWith(".jar")) {
          scanJar(file);
        } else if (mayOverride(prefix + file.getFileName())) {
          read(Files.readAllBytes(file));
        }
      }
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      String message = "Cannot read " + current + " to look for Java overrides.";
      throw new SpecException(Outcome.UNSUPPORTED, message, null);
    }
  }

  private void scanJar(Path file) throws IOException {
    try (ZipFile jar = new ZipFile(file.toFile())) {
      if (KNOWN_CLASSES.stream().anyMatch(name -> jar.getEntry(name) != null)) {
        return;
      }
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (mayOverride(entry.getName())) {
          try (InputStream in = jar.getInputStream(entry)) {
            read(in.readAllBytes());
          }
        }
      }
    }
  }

  private boolean mayOverride(String path) {
    return path.endsWith(".class")
        && (path.startsWith(PACKAGE) || modules.contains(moduleOf(path.replace(".class", ""))));
  }

  private static String moduleOf(String className) {
    return className.replace("tlc2/module/", "");
  }

  /**
   * A method overrides by an annotation, or by its name in a class named like the module. TLC
   * passes over the latter unless the root module sees that name, so a local operator keeps its
   * definition.
   */
  private void read(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    String module = moduleOf(reader.getClassName());
    ClassVisitor methods =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            int wanted = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;
            if ((access & wanted) == wanted
                && modules.contains(module)
                && graph.namesInScope().contains(name)) {
              found.add(module + "!" + name);
            }
            return new MethodVisitor(Opcodes.ASM9) {
              @Override
              public AnnotationVisitor visitAnnotation(String type, boolean visible) {
                return new Target();
              }
            };
          }
        };
    reader.accept(methods, ClassReader.SKIP_CODE);
  }

  /** Reads the operator that one of TLC's annotations names. */
  private final class Target extends AnnotationVisitor {
    private String module = "";
    private String operator = "";

    Target() {
      super(Opcodes.ASM9);
    }

    @Override
    public void visit(String key, Object value) {
      if (key.equals("module")) {
        module = value.toString();
      } else if (key.equals("identifier") || key.equals("definition")) {
        operator = value.toString();
      }
    }

    @Override
    public void visitEnd() {
      if (modules.contains(module)) {
        found.add(module + "!" + operator);
      }
    }
  }
}
