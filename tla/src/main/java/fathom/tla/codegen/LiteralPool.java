package fathom.tla.codegen;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The objects that code refers to. They are static final fields, which the JIT takes as known. */
final class LiteralPool {
  private static final int FIELDS_PER_CLASS = 2000;

  private final List<Object> values = new ArrayList<>();
  private final IdentityHashMap<Object, Integer> indices = new IdentityHashMap<>();

  List<Object> values() {
    return values;
  }

  void load(MethodVisitor out, Object value) {
    Integer index = indices.putIfAbsent(value, values.size());
    if (index == null) {
      index = values.size();
      values.add(value);
    }
    out.visitFieldInsn(Opcodes.GETSTATIC, holder(index), "k" + index, descriptor(index));
  }

  void writeClasses(Map<String, byte[]> classes) {
    for (int first = 0; first < values.size(); first += FIELDS_PER_CLASS) {
      String name = holder(first);
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      writer.visit(Opcodes.V17, ACC_FINAL, name, null, "java/lang/Object", null);
      MethodVisitor out = writer.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null);
      for (int i = first; i < Math.min(values.size(), first + FIELDS_PER_CLASS); i++) {
        writer.visitField(ACC_STATIC | ACC_FINAL, "k" + i, descriptor(i), null, null);
        out.visitLdcInsn(Type.getObjectType(name));
        Instructions.push(out, i);
        out.visitMethodInsn(
            Opcodes.INVOKESTATIC,
            Type.getInternalName(GeneratedLoader.class),
            "literal",
            "(Ljava/lang/Class;I)Ljava/lang/Object;",
            false);
        out.visitTypeInsn(Opcodes.CHECKCAST, Type.getInternalName(values.get(i).getClass()));
        out.visitFieldInsn(Opcodes.PUTSTATIC, name, "k" + i, descriptor(i));
      }
      out.visitInsn(Opcodes.RETURN);
      out.visitMaxs(0, 0);
      classes.put(name, writer.toByteArray());
    }
  }

  private String descriptor(int index) {
    return Type.getDescriptor(values.get(index).getClass());
  }

  private static String holder(int index) {
    return "Literals" + index / FIELDS_PER_CLASS;
  }
}
