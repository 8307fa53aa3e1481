package fathom.model.library;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.compile.Checks;
import fathom.model.front.FrontEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A user's Java code for an operator is never passed over in silence. */
class JavaOverridesTest {
  private static final String REFUSAL = "UNSUPPORTED: the Java override of Fast!Check";

  private Checks checks;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    checks = new Checks(folder);
  }

  @Test
  void anOverrideIsRefusedOnlyWhenItIsReached() throws IOException {
    Files.write(checks.folder().resolve("Fast.class"), classFile("Fast", "Check", false));
    assertThat(assume("Plain")).isEqualTo("true");
    assertThat(assume("Check")).startsWith(REFUSAL);
  }

  @Test
  void anAnnotatedOverrideIsFoundInAJar() throws IOException {
    Path jar = checks.folder().resolve("mine.jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new ZipEntry("tlc2/overrides/Mine.class"));
      out.write(classFile("tlc2/overrides/Mine", "other", true));
    }
    assertThat(assume("Check")).startsWith(REFUSAL);
    Path spec = checks.folder().resolve("M.tla");
    FrontEnd.Parsed parsed = FrontEnd.read(spec, null, List.of(), List.of(), List.of());
    assertThat(FrontEnd.parse(parsed.sources()).javaOverrides()).containsExactly("Fast!Check");
  }

  @Test
  void aLocalOperatorKeepsItsDefinitionAsInTlc() throws IOException {
    Files.write(checks.folder().resolve("Fast.class"), classFile("Fast", "Check", false));
    checks.module("Fast", "LOCAL Check == TRUE\nOuter == Check");
    assertThat(checks.assume("EXTENDS Fast", "Outer")).isEqualTo("true");
  }

  @Test
  void anOverrideIsRefusedWhateverItsDefinitionLooksLike() throws IOException {
    Files.write(checks.folder().resolve("Fast.class"), classFile("Fast", "Check", false));
    for (String stub : List.of("TRUE", "a > 0", "a < b")) {
      checks.module("Fast", "EXTENDS Naturals\nCheck(a, b) == " + stub);
      assertThat(checks.assume("EXTENDS Fast", "Check(1, 2)")).startsWith(REFUSAL);
    }
  }

  @Test
  void aClassThatCannotBeReadIsNamed() throws IOException {
    Files.writeString(checks.folder().resolve("Fast.class"), "text");
    assertThat(assume("Plain")).startsWith("UNSUPPORTED").contains("Fast.class");
  }

  private String assume(String fact) {
    checks.module("Fast", "Check == TRUE\nPlain == TRUE");
    return checks.assume("EXTENDS Fast", fact);
  }

  private static byte[] classFile(String name, String methodName, boolean isAnnotated) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_NATIVE;
    MethodVisitor method = writer.visitMethod(access, methodName, "()V", null, null);
    if (isAnnotated) {
      AnnotationVisitor target = method.visitAnnotation("Ltlc2/overrides/TLAPlusOperator;", true);
      target.visit("identifier", "Check");
      target.visit("module", "Fast");
      target.visitEnd();
    }
    return writer.toByteArray();
  }
}
