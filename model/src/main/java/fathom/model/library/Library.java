package fathom.model.library;

import fathom.model.ir.Facts;
import fathom.model.ir.Primitive;
import fathom.model.runtime.Closure;
import fathom.model.runtime.Operations;
import fathom.model.syntax.Definition;
import fathom.model.syntax.Symbol;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the native form of a definition. As in TLC, the module's and the operator's names decide.
 *
 * <p>Each module has a class, and each operator a public static method there, named like it with a
 * small first letter. The method's parameter types say what it needs, and the compiler converts the
 * arguments: {@code Value[]} is a sequence, and a {@link Closure} is an operator.
 */
public final class Library {
  private static final Map<String, String> METHOD_NAMES =
      Map.ofEntries(
          Map.entry("+", "plus"),
          Map.entry("-", "minus"),
          Map.entry("*", "times"),
          Map.entry("^", "power"),
          Map.entry("<", "less"),
          Map.entry(">", "greater"),
          Map.entry("\\leq", "atMost"),
          Map.entry("\\geq", "atLeast"),
          Map.entry("%", "modulo"),
          Map.entry("\\div", "divide"),
          Map.entry("..", "interval"),
          Map.entry("-.", "negate"),
          Map.entry("Int", "integers"),
          Map.entry("\\o", "concatenate"),
          Map.entry(":>", "single"),
          Map.entry("@@", "merge"),
          Map.entry("Assert", "assertThat"),
          Map.entry("ToString", "asText"),
          Map.entry("TLCGet", "get"),
          Map.entry("TLCEval", "evaluate"),
          Map.entry("TLCFP", "fingerprint"),
          Map.entry("TLCModelValue", "modelValue"),
          Map.entry("\\oplus", "add"),
          Map.entry("\\ominus", "subtract"),
          Map.entry("\\sqsubseteq", "isSubBag"),
          Map.entry("&", "and"),
          Map.entry("|", "or"),
          Map.entry("^^", "xor"));

  /** These touch registers, clocks, files or the environment, or exist only as Java code in TLC. */
  private static final Map<String, String> REFUSED =
      Map.ofEntries(
          Map.entry("TLC", "TLCSet JavaTime"),
          Map.entry(
              "TLCExt",
              "AssertError TLCGetOrDefault TLCGetAndSet Trace CounterExample ToTrace TLCDefer"
                  + " PickSuccessor TLCEvalDefinition"),
          Map.entry("Json", "JsonSerialize JsonDeserialize ndJsonSerialize ndJsonDeserialize"),
          Map.entry("Randomization", "TestRandomSetOfSubsets"),
          Map.entry("Reals", "Real / Infinity"),
          Map.entry(
              "IOUtils",
              "Serialize Deserialize IOSerialize IODeserialize IOEnv IOEnvExec IOEnvExecTemplate"
                  + " IOExec IOExecTemplate"),
          Map.entry("CSV", "CSVRead CSVRecords CSVWrite CSVWriteRecord"),
          Map.entry(
              "SVG", "SVGElemToString NodeOfRingNetwork NodesOfDirectedMultiGraph PointOnLine"),
          Map.entry("GraphViz", "DotDiGraph"),
          Map.entry("VectorClocks", "CausalOrder"),
          Map.entry("Statistics", "ChiSquare"));

  private static final Primitive REFUSAL = Primitive.of(Operations.class, "refuse");

  private final Map<Definition, Optional<Primitive>> known = new HashMap<>();

  private final Set<String> javaOverrides;
  private final Predicate<Definition> isPlaceholder;

  /**
   * Makes the library of one spec.
   *
   * @param javaOverrides each {@code Module!Operator} that TLC would run as the user's Java code
   * @param isPlaceholder whether such an operator is refused, and not run by its definition
   */
  public Library(List<String> javaOverrides, Predicate<Definition> isPlaceholder) {
    this.isPlaceholder = isPlaceholder;
    this.javaOverrides = Set.copyOf(javaOverrides);
  }

  /** Names a refused definition for the user. */
  public String describe(Definition definition) {
    return (isJavaOverride(definition) ? "the Java override of " : "") + fullName(definition);
  }

  private boolean isJavaOverride(Definition definition) {
    return javaOverrides.contains(fullName(definition)) && isPlaceholder.test(definition);
  }

  private static String fullName(Definition definition) {
    return definition.module() + "!" + definition.simpleName();
  }

  public static boolean isRefusal(Primitive primitive) {
    return primitive == REFUSAL;
  }

  public @Nullable Primitive find(Definition definition) {
    Optional<Primitive> found = known.get(definition);
    if (found == null) {
      found = Optional.ofNullable(definition.exportedArity() >= 0 ? lookUp(definition) : null);
      known.put(definition, found);
    }
    return found.orElse(null);
  }

  private @Nullable Primitive lookUp(Definition definition) {
    String name = definition.simpleName();
    if (isJavaOverride(definition)
        || List.of(REFUSED.getOrDefault(definition.module(), "").split(" ", -1)).contains(name)) {
      return REFUSAL;
    }
    Class<?> owner = classOf(definition.module());
    if (owner == null) {
      return null;
    }
    String plain = Character.toLowerCase(name.charAt(0)) + name.substring(1);
    String methodName = METHOD_NAMES.getOrDefault(name, plain);
    for (Method method : owner.getDeclaredMethods()) {
      if (method.getName().equals(methodName) && Modifier.isPublic(method.getModifiers())) {
        Primitive primitive = Primitive.of(method, effects(owner, methodName));
        return fits(primitive, definition) ? primitive : null;
      }
    }
    return null;
  }

  private static @Nullable Class<?> classOf(String module) {
    return switch (module) {
      case "Naturals", "Integers" -> IntegersModule.class;
      case "Sequences" -> SequencesModule.class;
      case "FiniteSets" -> FiniteSetsModule.class;
      case "Bags" -> BagsModule.class;
      case "TLC" -> TlcModule.class;
      case "TLCExt" -> TlcExtModule.class;
      case "Json" -> JsonModule.class;
      case "Randomization" -> RandomizationModule.class;
      case "SequencesExt" -> SequencesExtModule.class;
      case "FiniteSetsExt" -> FiniteSetsExtModule.class;
      case "Folds" -> FoldsModule.class;
      case "Functions" -> FunctionsModule.class;
      case "BagsExt" -> BagsExtModule.class;
      case "Combinatorics" -> CombinatoricsModule.class;
      case "DyadicRationals" -> DyadicRationalsModule.class;
      case "Graphs" -> GraphsModule.class;
      case "UndirectedGraphs" -> UndirectedGraphsModule.class;
      case "Bitwise" -> BitwiseModule.class;
      case "IOUtils" -> IoUtilsModule.class;
      default -> null;
    };
  }

  private static int effects(Class<?> owner, String method) {
    if (owner == TlcModule.class && method.equals("get")) {
      return Facts.IMPURE | Facts.STATEFUL;
    }
    return method.startsWith("print") || method.startsWith("random") ? Facts.IMPURE : 0;
  }

  /** Whether a definition has the method's parameters, which another of the same name may not. */
  private static boolean fits(Primitive primitive, Definition definition) {
    List<Class<?>> operands = primitive.operands();
    // The parameters of an instance come first, and mean nothing to a native.
    List<Symbol.Declared> own =
        definition
            .parameters()
            .subList(definition.arity() - definition.exportedArity(), definition.arity());
    return operands.size() == own.size()
        && IntStream.range(0, own.size())
            .allMatch(i -> (operands.get(i) == Closure.class) == (own.get(i).arity() > 0));
  }
}
