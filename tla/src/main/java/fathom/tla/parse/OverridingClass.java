package fathom.tla.parse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * What a Java class says about overrides, read from its class file or its source without loading
 * it.
 *
 * @param name such as {@code org/acme/Sum}, or null if it was read from its source
 * @param methods the names of its public static methods, and the symbols that they may stand for
 * @param targets the operators that its annotations name
 * @param classes the paths, without an extension, of the classes that it names as {@code X.class}
 */
record OverridingClass(
    @Nullable String name, List<String> methods, List<Target> targets, List<String> classes) {
  private static final Pattern COMMENT_OR_LITERAL =
      Pattern.compile("(?s)//[^\\n]*|/\\*.*?\\*/|(\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'\\\\?.')");
  private static final Pattern STATIC_METHOD =
      Pattern.compile("\\bstatic\\s[^;={}()]*?([\\w$]+)\\s*\\(");
  private static final Pattern ANNOTATION =
      Pattern.compile("@[\\w.]+\\s*\\(((?:[^\")]++|\"[^\"]*+\")*+)\\)");
  private static final Pattern ELEMENT = Pattern.compile("(\\w+)\\s*=\\s*\"([^\"]*)\"");
  private static final Pattern CLASS_LITERAL = Pattern.compile("([\\w.]+)\\.class\\b");
  private static final Pattern IMPORT = Pattern.compile("\\b(?:import|package)\\s+([\\w.*]+)\\s*;");

  private static final Pattern REGISTERED =
      Pattern.compile("TLARegistry\\s*\\.\\s*put\\s*\\([^,]*,\\s*\"([^\"]*)\"");

  /** The names that TLC's own modules register for symbols, which then hold for every class. */
  private static final Map<String, String> SYMBOLS =
      Stream.of(
              "Plus +",
              "Minus -",
              "Times *",
              "LT <",
              "LE \\leq",
              "GT >",
              "GEQ \\geq",
              "DotDot ..",
              "Neg -.",
              "Divide \\div",
              "Mod %",
              "Expt ^",
              "Concat \\o",
              "MakeFcn :>",
              "CombineFcn @@",
              "BagCup \\oplus",
              "BagDiff \\ominus",
              "SqSubseteq \\sqsubseteq")
          .map(pair -> pair.split(" ", -1))
          .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));

  /** An operator of a module. */
  record Target(String module, String operator) {}

  private OverridingClass(@Nullable String name) {
    this(name, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  static OverridingClass ofClassFile(byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    OverridingClass found = new OverridingClass(reader.getClassName());
    ClassVisitor visitor =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            int wanted = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;
            if ((access & wanted) == wanted) {
              found.addMethod(name);
            }
            return found.methodReader();
          }
        };
    reader.accept(visitor, ClassReader.SKIP_DEBUG);
    return found;
  }

  /**
   * Errs on the side of finding too much: any static method, and each package a class may be in.
   */
  static OverridingClass ofSource(String source) {
    OverridingClass found = new OverridingClass(null);
    String code = COMMENT_OR_LITERAL.matcher(source).replaceAll(" $1");
    groups(STATIC_METHOD, code).forEach(found::addMethod);
    groups(REGISTERED, code).forEach(symbol -> found.methods.add(symbol.replace("\\\\", "\\")));
    for (String annotation : groups(ANNOTATION, code)) {
      Map<String, String> elements = new HashMap<>();
      for (MatchResult element : ELEMENT.matcher(annotation).results().toList()) {
        elements.put(element.group(1), element.group(2).replace("\\\\", "\\"));
      }
      found.addTarget(elements);
    }
    List<String> imports = groups(IMPORT, code);
    for (String name : groups(CLASS_LITERAL, code)) {
      found.classes.add(name.replace('.', '/'));
      for (String imported : imports) {
        String full =
            imported.endsWith("." + name) ? imported : imported.replace(".*", "") + "." + name;
        found.classes.add(full.replace('.', '/'));
      }
    }
    return found;
  }

  private void addMethod(String method) {
    methods.add(method);
    if (SYMBOLS.containsKey(method)) {
      methods.add(SYMBOLS.get(method));
    }
  }

  private static List<String> groups(Pattern pattern, String code) {
    return pattern.matcher(code).results().map(match -> match.group(1)).toList();
  }

  /** TLC's annotations call the operator an identifier, or a definition. */
  private void addTarget(Map<String, String> elements) {
    String module = elements.get("module");
    @Nullable String operator = elements.getOrDefault("identifier", elements.get("definition"));
    if (module != null && operator != null) {
      targets.add(new Target(module, operator));
    }
  }

  private MethodVisitor methodReader() {
    return new MethodVisitor(Opcodes.ASM9) {
      private String lastConstant = "";

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String method, String type, boolean ofInterface) {
        if (owner.endsWith("/TLARegistry") && method.equals("put")) {
          methods.add(lastConstant);
        }
      }

      @Override
      public void visitLdcInsn(Object constant) {
        lastConstant = constant.toString();
        if (constant instanceof Type type && type.getSort() == Type.OBJECT) {
          classes.add(type.getInternalName());
        }
      }

      @Override
      public AnnotationVisitor visitAnnotation(String type, boolean visible) {
        Map<String, String> elements = new HashMap<>();
        return new AnnotationVisitor(Opcodes.ASM9) {
          @Override
          public void visit(String key, Object value) {
            elements.put(key, value.toString());
          }

          @Override
          public void visitEnd() {
            addTarget(elements);
          }
        };
      }
    };
  }
}
