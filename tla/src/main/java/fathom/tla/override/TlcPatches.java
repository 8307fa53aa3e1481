package fathom.tla.override;

import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Adapts the value classes in the parser's jar as they are loaded, so that code which was compiled
 * against a later TLC links too. There a function is a {@code FunctionValue} and an operator is
 * applied by {@code eval}, where both were {@code Applicable}.
 */
final class TlcPatches {
  private static final String VALUES = "tlc2/value/impl/";
  private static final String FUNCTION = VALUES + "FunctionValue";
  private static final String OPERATOR = VALUES + "OpValue";
  private static final String APPLY = "([L" + VALUES + "Value;I)L" + VALUES + "Value;";
  private static final Set<String> FUNCTIONS =
      Set.of(VALUES + "FcnRcdValue", VALUES + "TupleValue", VALUES + "RecordValue");

  /** It is abstract in its source only because {@code Value} has a method that it cannot see. */
  private static final String CLOSURE = "fathom/tla/override/tlc/ClosureValue";

  private TlcPatches() {}

  /** Returns the file of a class that the jar lacks, or null if this adds none of the name. */
  static byte @Nullable [] added(String name) {
    if (!name.equals(FUNCTION)) {
      return null;
    }
    ClassWriter out = new ClassWriter(0);
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT;
    out.visit(
        Opcodes.V17, access, name, null, "java/lang/Object", new String[] {VALUES + "Applicable"});
    return out.toByteArray();
  }

  static byte[] patched(String name, byte[] file) {
    if (!FUNCTIONS.contains(name) && !name.equals(OPERATOR) && !name.equals(CLOSURE)) {
      return file;
    }
    ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    ClassVisitor header =
        new ClassVisitor(Opcodes.ASM9, out) {
          @Override
          public void visit(
              int version, int access, String type, String generic, String base, String[] faces) {
            Stream<String> more = FUNCTIONS.contains(type) ? Stream.of(FUNCTION) : Stream.empty();
            super.visit(
                version,
                type.equals(CLOSURE) ? access & ~Opcodes.ACC_ABSTRACT : access,
                type,
                generic,
                base,
                Stream.concat(Stream.of(faces), more).toArray(String[]::new));
          }
        };
    new ClassReader(file).accept(header, 0);
    if (name.equals(OPERATOR)) {
      addEval(out);
    }
    return out.toByteArray();
  }

  private static void addEval(ClassWriter out) {
    MethodVisitor eval = out.visitMethod(Opcodes.ACC_PUBLIC, "eval", APPLY, null, null);
    eval.visitVarInsn(Opcodes.ALOAD, 0);
    eval.visitVarInsn(Opcodes.ALOAD, 1);
    eval.visitVarInsn(Opcodes.ILOAD, 2);
    eval.visitMethodInsn(Opcodes.INVOKEVIRTUAL, OPERATOR, "apply", APPLY, false);
    eval.visitInsn(Opcodes.ARETURN);
    eval.visitMaxs(0, 0);
  }
}
