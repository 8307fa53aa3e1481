package fathom.tla.codegen;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;

import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import fathom.tla.runtime.Code;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.Thunk;
import fathom.tla.value.Elements;
import fathom.tla.value.EvalError;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes the bytecode of one routine. Local 0 is the context. */
final class MethodEmitter {
  private static final Primitive FORCE = Primitive.of(Thunk.class, "force");
  private static final Primitive CONSTANT = Primitive.of(EvalContext.class, "constant");
  private static final Primitive BEFORE_EFFECT = Primitive.of(EvalContext.class, "beforeEffect");
  private static final Primitive ELEMENTS = Primitive.of(SetValue.class, "elements");
  private static final Primitive NEXT = Primitive.of(Elements.class, "next");

  private final RoutineTable table;
  private final GeneratedClass owner;
  private final MethodVisitor out;
  private final Map<Var, Slot> slots = new HashMap<>();
  private int nextSlot = 1;

  private record Slot(int index, Class<?> type) {}

  MethodEmitter(RoutineTable table, GeneratedClass owner, MethodVisitor out) {
    this.table = table;
    this.owner = owner;
    this.out = out;
  }

  void emit(Routine routine) {
    for (int i = 0; i < routine.parameters().size(); i++) {
      slots.put(routine.parameters().get(i), new Slot(nextSlot++, routine.parameterType(i)));
    }
    for (Var var : routine.captured()) {
      slots.put(var, new Slot(nextSlot++, var.passedType()));
    }
    int exit = routine.type().isPrimitive() ? Opcodes.IRETURN : Opcodes.ARETURN;
    if (routine.body() instanceof Ir.Attempt attempt) {
      Label start = new Label();
      Label handler = new Label();
      out.visitTryCatchBlock(start, handler, handler, Type.getInternalName(EvalError.class));
      out.visitLabel(start);
      value(attempt.body());
      out.visitInsn(exit);
      out.visitLabel(handler);
      out.visitInsn(Opcodes.POP);
      value(attempt.fallback());
    } else {
      value(routine.body());
    }
    out.visitInsn(exit);
    out.visitMaxs(0, 0);
  }

  private void value(Ir code) {
    if (code instanceof Ir.Invoke invoke) {
      invoke(invoke);
    } else if (code instanceof Ir.Literal literal) {
      literal(literal);
    } else if (code instanceof Ir.Local local) {
      if (load(local.var()) == Object.class && !local.isRaw()) {
        out.visitVarInsn(ALOAD, 0);
        Instructions.invoke(out, FORCE);
      }
    } else if (code instanceof Ir.Let let) {
      bind(let);
      value(let.body());
      nextSlot--;
    } else if (code instanceof Ir.Call call) {
      call(call);
    } else if (code instanceof Ir.Capture capture) {
      capture(capture);
    } else if (code instanceof Ir.Array array) {
      newArray(array.type().getComponentType(), array.items().size());
      for (int i = 0; i < array.items().size(); i++) {
        out.visitInsn(DUP);
        Instructions.push(out, i);
        value(array.items().get(i));
        out.visitInsn(Opcodes.AASTORE);
      }
    } else if (code instanceof Ir.Constant constant) {
      out.visitVarInsn(ALOAD, 0);
      Instructions.push(out, table.constantNumber(constant));
      at(constant.site());
      Instructions.invoke(out, CONSTANT);
    } else if (code instanceof Ir.If choice) {
      select(choice.test(), choice.then(), choice.otherwise());
    } else {
      select(code, IrBuilder.TRUE, IrBuilder.FALSE);
    }
  }

  private void select(Ir test, Ir then, Ir otherwise) {
    Label no = new Label();
    Label end = new Label();
    jump(test, false, no);
    value(then);
    out.visitJumpInsn(GOTO, end);
    out.visitLabel(no);
    value(otherwise);
    out.visitLabel(end);
  }

  /** Jumps if the test has the given truth, and otherwise falls through. */
  private void jump(Ir test, boolean when, Label target) {
    if (test instanceof Ir.Literal literal) {
      if (literal.value().equals(when)) {
        out.visitJumpInsn(GOTO, target);
      }
    } else if (test instanceof Ir.If choice) {
      jumpOnChoice(choice, when, target);
    } else if (test instanceof Ir.Let let) {
      bind(let);
      jump(let.body(), when, target);
      nextSlot--;
    } else if (test instanceof Ir.Exists loop) {
      Label end = new Label();
      loop(loop, when ? target : end);
      if (!when) {
        out.visitJumpInsn(GOTO, target);
      }
      out.visitLabel(end);
    } else {
      value(test);
      out.visitJumpInsn(when ? Opcodes.IFNE : Opcodes.IFEQ, target);
    }
  }

  private void jumpOnChoice(Ir.If choice, boolean when, Label target) {
    Label end = new Label();
    if (choice.otherwise() instanceof Ir.Literal fixed) {
      jump(choice.test(), false, fixed.value().equals(when) ? target : end);
      jump(choice.then(), when, target);
    } else if (choice.then() instanceof Ir.Literal fixed) {
      jump(choice.test(), true, fixed.value().equals(when) ? target : end);
      jump(choice.otherwise(), when, target);
    } else {
      Label no = new Label();
      jump(choice.test(), false, no);
      jump(choice.then(), when, target);
      out.visitJumpInsn(GOTO, end);
      out.visitLabel(no);
      jump(choice.otherwise(), when, target);
    }
    out.visitLabel(end);
  }

  /** Jumps at the first element for which the body is true, and otherwise falls through. */
  private void loop(Ir.Exists loop, Label found) {
    value(loop.set());
    int elements = nextSlot++;
    int index = nextSlot++;
    at(loop.site());
    Instructions.invoke(out, ELEMENTS);
    out.visitVarInsn(ASTORE, elements);
    Instructions.push(out, 0);
    out.visitVarInsn(ISTORE, index);
    Label top = new Label();
    Label end = new Label();
    out.visitLabel(top);
    out.visitVarInsn(ALOAD, elements);
    out.visitVarInsn(ILOAD, index);
    Instructions.invoke(out, NEXT);
    store(loop.var(), Value.class);
    load(loop.var());
    out.visitJumpInsn(Opcodes.IFNULL, end);
    jump(loop.body(), true, found);
    out.visitIincInsn(index, 1);
    out.visitJumpInsn(GOTO, top);
    out.visitLabel(end);
    nextSlot = elements;
  }

  private void bind(Ir.Let let) {
    value(let.value());
    Class<?> type = let.value().type();
    store(let.var(), type == Thunk.class || type == Object.class ? Object.class : let.var().type());
  }

  private void store(Var var, Class<?> type) {
    slots.put(var, new Slot(nextSlot, type));
    out.visitVarInsn(type.isPrimitive() ? ISTORE : ASTORE, nextSlot++);
  }

  private Class<?> load(Var var) {
    Slot slot = Objects.requireNonNull(slots.get(var));
    out.visitVarInsn(slot.type().isPrimitive() ? ILOAD : ALOAD, slot.index());
    return slot.type();
  }

  private void literal(Ir.Literal literal) {
    if (literal.value() instanceof Integer number) {
      Instructions.push(out, number);
    } else if (literal.value() instanceof Boolean truth) {
      Instructions.push(out, truth ? 1 : 0);
    } else {
      table.literals.load(out, literal.value());
    }
  }

  private void invoke(Ir.Invoke call) {
    Method method = call.primitive().method();
    int next = 0;
    if (method.getDeclaringClass() == EvalContext.class) {
      out.visitVarInsn(ALOAD, 0);
    } else if (!Modifier.isStatic(method.getModifiers())) {
      value(call.arguments().get(next++));
    }
    for (Class<?> type : method.getParameterTypes()) {
      if (type == EvalContext.class) {
        out.visitVarInsn(ALOAD, 0);
      } else {
        value(call.arguments().get(next++));
      }
    }
    if ((call.primitive().effects() & CodeFacts.IMPURE) != 0) {
      out.visitVarInsn(ALOAD, 0);
      Instructions.invoke(out, BEFORE_EFFECT);
    }
    at(call.site());
    Instructions.invoke(out, call.primitive());
  }

  private void call(Ir.Call call) {
    out.visitVarInsn(ALOAD, 0);
    for (Ir argument : call.arguments()) {
      value(argument);
    }
    for (Var var : call.routine().captured()) {
      load(var);
    }
    int number = table.number(call.routine());
    at(call.site());
    out.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        table.classOf(number).name,
        GeneratedClass.methodName(number),
        GeneratedClass.descriptor(call.routine()),
        false);
  }

  private void capture(Ir.Capture capture) {
    int number = table.entryNumber(capture.routine());
    String type = Type.getInternalName(capture.type());
    String code = Type.getDescriptor(Code.class);
    out.visitTypeInsn(Opcodes.NEW, type);
    out.visitInsn(DUP);
    out.visitFieldInsn(
        Opcodes.GETSTATIC, table.classOf(number).name, GeneratedClass.INSTANCE, code);
    Instructions.push(out, number);
    List<Var> captured = capture.routine().captured();
    newArray(Object.class, captured.size());
    for (int i = 0; i < captured.size(); i++) {
      out.visitInsn(DUP);
      Instructions.push(out, i);
      if (load(captured.get(i)).isPrimitive()) {
        out.visitMethodInsn(
            Opcodes.INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", false);
      }
      out.visitInsn(Opcodes.AASTORE);
    }
    String context = "";
    if (capture.type() == Thunk.class) {
      out.visitVarInsn(ALOAD, 0);
      context = Type.getDescriptor(EvalContext.class);
    }
    String constructor = "(" + code + "I[Ljava/lang/Object;" + context + ")V";
    out.visitMethodInsn(Opcodes.INVOKESPECIAL, type, "<init>", constructor, false);
  }

  private void newArray(Class<?> component, int length) {
    Instructions.push(out, length);
    out.visitTypeInsn(Opcodes.ANEWARRAY, Type.getInternalName(component));
  }

  /**
   * Marks the next call with a line number that stands for its site, so that a stack trace gives
   * the place in the spec at no cost until there is an error.
   */
  private void at(CodeSite site) {
    Label here = new Label();
    out.visitLabel(here);
    owner.sites.add(site);
    out.visitLineNumber(owner.sites.size(), here);
  }
}
