package fathom.tla.codegen;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ALOAD;

import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import fathom.tla.runtime.Code;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.Thunk;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** One class of routines. It is a {@link Code}, so that closures can call them by number. */
final class GeneratedClass {
  static final String INSTANCE = "CODE";
  private static final String BASE = Type.getInternalName(Code.class);
  private static final Primitive RUN = Primitive.of(Code.class, "run");
  private static final Primitive FORCE = Primitive.of(Thunk.class, "force");

  final String name;

  /** A line number in this class is a position in this list, plus one. */
  final List<CodeSite> sites = new ArrayList<>();

  private final ClassWriter writer =
      new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
        // The launcher puts ASM on the boot path, from which it would not find Fathom's classes.
        @Override
        protected ClassLoader getClassLoader() {
          return GeneratedClass.class.getClassLoader();
        }
      };

  private final TreeMap<Integer, Routine> entries = new TreeMap<>();

  GeneratedClass(String name) {
    this.name = name;
    writer.visit(Opcodes.V17, ACC_PUBLIC | ACC_FINAL, name, null, BASE, null);
  }

  static String methodName(int number) {
    return "m" + number;
  }

  static String descriptor(Routine routine) {
    StringBuilder text = new StringBuilder("(").append(Type.getDescriptor(EvalContext.class));
    for (int i = 0; i < routine.parameters().size(); i++) {
      text.append(Type.getDescriptor(routine.parameterType(i)));
    }
    for (Var var : routine.captured()) {
      text.append(Type.getDescriptor(var.passedType()));
    }
    return text.append(')').append(Type.getDescriptor(routine.type())).toString();
  }

  MethodVisitor startMethod(int number, Routine routine) {
    return writer.visitMethod(ACC_STATIC, methodName(number), descriptor(routine), null, null);
  }

  /** Makes a routine, which must return a value, callable by its number. */
  void addEntry(int number, Routine routine) {
    entries.put(number, routine);
  }

  byte[] finish() {
    String type = Type.getDescriptor(Code.class);
    writer.visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, INSTANCE, type, null, null);
    MethodVisitor out = writer.visitMethod(0, "<init>", "()V", null, null);
    out.visitVarInsn(ALOAD, 0);
    out.visitMethodInsn(Opcodes.INVOKESPECIAL, BASE, "<init>", "()V", false);
    out.visitInsn(Opcodes.RETURN);
    out.visitMaxs(0, 0);
    out = writer.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null);
    out.visitTypeInsn(Opcodes.NEW, name);
    out.visitInsn(Opcodes.DUP);
    out.visitMethodInsn(Opcodes.INVOKESPECIAL, name, "<init>", "()V", false);
    out.visitFieldInsn(Opcodes.PUTSTATIC, name, INSTANCE, type);
    out.visitInsn(Opcodes.RETURN);
    out.visitMaxs(0, 0);
    writeDispatch();
    return writer.toByteArray();
  }

  private void writeDispatch() {
    String descriptor = Type.getMethodDescriptor(RUN.method());
    MethodVisitor out = writer.visitMethod(ACC_PUBLIC, "run", descriptor, null, null);
    int[] numbers = new int[entries.size()];
    Label[] labels = new Label[numbers.length];
    int count = 0;
    for (int number : entries.keySet()) {
      numbers[count] = number;
      labels[count++] = new Label();
    }
    Label unknown = new Label();
    out.visitVarInsn(Opcodes.ILOAD, 1);
    out.visitLookupSwitchInsn(unknown, numbers, labels);
    count = 0;
    for (Map.Entry<Integer, Routine> entry : entries.entrySet()) {
      out.visitLabel(labels[count++]);
      writeEntry(out, entry.getKey(), entry.getValue());
    }
    out.visitLabel(unknown);
    out.visitInsn(Opcodes.ACONST_NULL);
    out.visitInsn(Opcodes.ATHROW);
    out.visitMaxs(0, 0);
  }

  /** The locals are those of {@link Code#run}: 2 is the context, 3 what was captured. */
  private void writeEntry(MethodVisitor out, int number, Routine routine) {
    out.visitVarInsn(ALOAD, 2);
    int arity = routine.parameters().size();
    for (int i = 0; i < arity; i++) {
      out.visitVarInsn(ALOAD, arity > 2 ? 4 : 4 + i);
      if (arity > 2) {
        out.visitTypeInsn(Opcodes.CHECKCAST, Type.getInternalName(Object[].class));
        Instructions.push(out, i);
        out.visitInsn(Opcodes.AALOAD);
      }
      if (routine.parameterType(i) != Object.class) {
        out.visitVarInsn(ALOAD, 2);
        Instructions.invoke(out, FORCE);
      }
    }
    List<Var> captured = routine.captured();
    for (int i = 0; i < captured.size(); i++) {
      out.visitVarInsn(ALOAD, 3);
      Instructions.push(out, i);
      out.visitInsn(Opcodes.AALOAD);
      Class<?> type = captured.get(i).passedType();
      if (type.isPrimitive()) {
        out.visitTypeInsn(Opcodes.CHECKCAST, "java/lang/Integer");
        out.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "java/lang/Integer", "intValue", "()I", false);
      } else if (type != Object.class) {
        out.visitTypeInsn(Opcodes.CHECKCAST, Type.getInternalName(type));
      }
    }
    out.visitMethodInsn(Opcodes.INVOKESTATIC, name, methodName(number), descriptor(routine), false);
    out.visitInsn(Opcodes.ARETURN);
  }
}
