package fathom.tla.codegen;

import fathom.tla.ir.Primitive;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes the instructions that need more than one form of ASM call. */
final class Instructions {
  private Instructions() {}

  static void invoke(MethodVisitor out, Primitive primitive) {
    Method method = primitive.method();
    boolean isOfInterface = method.getDeclaringClass().isInterface();
    int virtual = isOfInterface ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
    out.visitMethodInsn(
        Modifier.isStatic(method.getModifiers()) ? Opcodes.INVOKESTATIC : virtual,
        Type.getInternalName(method.getDeclaringClass()),
        method.getName(),
        primitive.descriptor(),
        isOfInterface);
  }

  static void push(MethodVisitor out, int number) {
    if (number >= -1 && number <= 5) {
      out.visitInsn(Opcodes.ICONST_0 + number);
    } else if (number == (short) number) {
      out.visitIntInsn(number == (byte) number ? Opcodes.BIPUSH : Opcodes.SIPUSH, number);
    } else {
      out.visitLdcInsn(number);
    }
  }
}
