package fathom.tla.stdlib;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.input.CheckRequests;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModels;
import fathom.tla.compile.Checks;
import fathom.tla.parse.FrontEnd;
import fathom.tla.parse.JavaPolicy;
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
import org.objectweb.asm.Type;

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
    FrontEnd.Parsed parsed =
        FrontEnd.read(
            spec, null, List.of(), List.of(), List.of(), CheckRequests.NONE, JavaPolicy.REFUSE);
    assertThat(FrontEnd.parse(parsed.sources()).javaOverrides()).containsExactly("Fast!Check");
  }

  @Test
  void anAnnotationMayNameAModuleThatExtendsTheOperators() throws IOException {
    write("tlc2/overrides/Mine.class", classFile("tlc2/overrides/Mine", "other", true));
    checks.module("Base", "Check == TRUE");
    checks.module("Fast", "EXTENDS Base");
    assertThat(checks.assume("EXTENDS Fast", "Check")).contains("Java override of Base!Check");
  }

  @Test
  void aMethodMayStandForASymbol() throws IOException {
    write(
        "Fast.java",
        "class Fast { static { TLARegistry.put(\"Join\", \"++\"); } static Value Plus() {} }"
            .getBytes(UTF_8));
    checks.module("Fast", "a + b == TRUE\na ++ b == TRUE");
    assertThat(checks.assume("EXTENDS Fast", "1 + 1")).contains("Java override of Fast!+");
    assertThat(checks.assume("EXTENDS Fast", "1 ++ 1")).contains("Java override of Fast!++");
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
  void aSourceFileCountsLikeItsClass() throws IOException {
    Files.writeString(
        checks.folder().resolve("Fast.java"),
        """
        public class Fast {
          // public static Value Plain() is gone.
          static final String URL = "http://x"; static public
          synchronized Value Check () { return Plain(); }
        }
        """);
    assertThat(assume("Plain")).isEqualTo("true");
    assertThat(assume("Check")).startsWith(REFUSAL);
  }

  @Test
  void anIndexLeadsToClassesOfAnyPackage() throws IOException {
    write(
        "tlc2/overrides/TLCOverrides.java",
        "import org.acme.Mine; class TLCOverrides { Class[] all = {Mine.class}; }".getBytes(UTF_8));
    assertThat(assume("Check")).isEqualTo("true");
    write(
        "org/acme/Mine.java",
        "@Evaluation(module = \"Fast\",\n definition = \"Check\") Value x() {}".getBytes(UTF_8));
    assertThat(assume("Check")).startsWith(REFUSAL);
  }

  @Test
  void aCompiledIndexLeadsThereToo() throws IOException {
    ClassWriter index = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    index.visit(Opcodes.V17, 0, "tlc2/overrides/TLCOverrides", null, "java/lang/Object", null);
    MethodVisitor get = index.visitMethod(0, "get", "()Ljava/lang/Object;", null, null);
    get.visitLdcInsn(Type.getObjectType("org/acme/Mine"));
    get.visitInsn(Opcodes.ARETURN);
    get.visitMaxs(0, 0);
    write("tlc2/overrides/TLCOverrides.class", index.toByteArray());
    write("org/acme/Mine.class", classFile("org/acme/Mine", "other", true));
    assertThat(assume("Check")).startsWith(REFUSAL);
  }

  @Test
  void aLibrarysOwnCodeIsPassedOverButNotWhatIsPackedWithIt() throws IOException {
    write(
        "tlc2/overrides/SequencesExt.java",
        "@TLAPlusOperator(identifier = \"Last\", module = \"SequencesExt\")".getBytes(UTF_8));
    write("tlc2/overrides/Mine.class", classFile("tlc2/overrides/Mine", "other", true));
    checks.module("SequencesExt", "Last(s) == TRUE");
    assertThat(checks.assume("EXTENDS SequencesExt", "Last(1)")).isEqualTo("true");
    assertThat(assume("Check")).startsWith(REFUSAL);
  }

  @Test
  void anOverrideIsRefusedThroughAnInstanceAndAsAnAction() throws IOException {
    write("Fast.class", classFile("Fast", "Check", false));
    checks.module("Fast", "VARIABLE v\nCheck == v' = 1");
    String body = "VARIABLE x\nF == INSTANCE Fast WITH v <- x\nInit == x = 0\nNext == F!Check";
    assertThat(checks.summary(body, "INIT Init NEXT Next")).startsWith(REFUSAL);
  }

  @Test
  void aCopyOfALibrarysDefinitionRunsNativelyInPlaceOfItsOverride() throws IOException {
    String copy =
        Files.readString(Path.of("src/test/resources/library/Bitwise.tla"))
            .replace("MODULE Bitwise", "MODULE Fast")
            .replace("LOCAL Digitwise", "Digitwise")
            .replace("Digitwise", "Check");
    write("Fast.class", classFile("Fast", "Check", false));
    write("Fast.tla", copy.getBytes(UTF_8));
    String preamble = "EXTENDS Integers, Fast";
    assertThat(checks.assume(preamble, "(6 & 3) = 2 /\\ shiftR(-2, 1) = -1")).isEqualTo("true");
    assertThat(checks.assume(preamble, "Check(=, 6, 3) = 2")).startsWith(REFUSAL);
    write("Fast.tla", copy.replace("2 * Over", "Over").getBytes(UTF_8));
    assertThat(checks.assume(preamble, "(6 & 3) = 2")).startsWith(REFUSAL);
  }

  @Test
  void aConfigCanReplaceAnOverriddenOperator() throws IOException {
    write("Fast.class", classFile("Fast", "Check", false));
    checks.module("Fast", "Check == FALSE");
    assertThat(checks.summary("EXTENDS Fast\nASSUME Check", "CONSTANT Check = TRUE"))
        .isEqualTo("0 distinct, 0 generated");
  }

  @Test
  void aJobThatIgnoresJavaHasNoOverrides() throws IOException {
    write("Fast.class", classFile("Fast", "Check", false));
    assertThat(assume("Check")).contains("--ignore-java");
    Path spec = checks.folder().resolve("M.tla");
    FrontEnd.Parsed parsed =
        FrontEnd.read(
            spec, null, List.of(), List.of(), List.of(), CheckRequests.NONE, JavaPolicy.IGNORE);
    var settings = new TlaModels.Settings(0, true, line -> {});
    assertThat(PlainSearch.check(FrontEnd.parse(parsed.sources()), settings, 1 << 20).outcome())
        .isNull();
  }

  @Test
  void aClassThatCannotBeReadIsNamed() throws IOException {
    Files.writeString(checks.folder().resolve("Fast.class"), "text");
    assertThat(assume("Plain")).startsWith("UNSUPPORTED").contains("Fast.class");
  }

  private void write(String name, byte[] content) throws IOException {
    Path file = checks.folder().resolve(name);
    Files.createDirectories(file.getParent());
    Files.write(file, content);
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
