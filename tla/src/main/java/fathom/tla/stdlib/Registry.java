package fathom.tla.stdlib;

import static fathom.tla.stdlib.OperatorEffect.DEPENDS_ON_ORDER;
import static fathom.tla.stdlib.OperatorEffect.DRAWS;
import static fathom.tla.stdlib.OperatorEffect.NEEDS_SERIAL_SEARCH;
import static fathom.tla.stdlib.OperatorEffect.PRINTS;
import static fathom.tla.stdlib.OperatorEffect.READS_FILE;
import static fathom.tla.stdlib.OperatorEffect.READS_OUTSIDE;
import static fathom.tla.stdlib.OperatorEffect.READS_SEARCH;
import static fathom.tla.stdlib.OperatorEffect.READS_VARIABLE;
import static fathom.tla.stdlib.OperatorEffect.RUNS_COMMAND;
import static fathom.tla.stdlib.OperatorEffect.WRITES_FILE;
import static fathom.tla.stdlib.OperatorEffect.WRITES_OUTSIDE;

import fathom.tla.stdlib.external.CsvModule;
import fathom.tla.stdlib.external.IoUtilsModule;
import fathom.tla.stdlib.external.JsonModule;
import fathom.tla.stdlib.external.RegisterOperators;
import fathom.tla.stdlib.external.TlcExtModule;
import fathom.tla.stdlib.natives.BagsExtModule;
import fathom.tla.stdlib.natives.BagsModule;
import fathom.tla.stdlib.natives.BitwiseModule;
import fathom.tla.stdlib.natives.CombinatoricsModule;
import fathom.tla.stdlib.natives.DyadicRationalsModule;
import fathom.tla.stdlib.natives.FiniteSetsExtModule;
import fathom.tla.stdlib.natives.FiniteSetsModule;
import fathom.tla.stdlib.natives.FoldsModule;
import fathom.tla.stdlib.natives.FunctionsModule;
import fathom.tla.stdlib.natives.IntegersModule;
import fathom.tla.stdlib.natives.RandomizationModule;
import fathom.tla.stdlib.natives.SequencesExtModule;
import fathom.tla.stdlib.natives.SequencesModule;
import fathom.tla.stdlib.natives.SvgModule;
import fathom.tla.stdlib.natives.TlcModule;
import fathom.tla.stdlib.natives.VectorClocksModule;
import fathom.tla.stdlib.natives.graphs.GraphsModule;
import fathom.tla.stdlib.natives.graphs.UndirectedGraphsModule;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Every operator that Fathom runs natively or refuses, with its effects. A name only says which
 * entry a definition might be: {@link Library} decides whether it is.
 */
public final class Registry {
  private static final Map<String, LibraryOperator> OPERATORS = new LinkedHashMap<>();

  static {
    addStandardModules();
    addTlcModules();
    addCommunityModules();
    addJavaOnlyCommunityModules();
  }

  private Registry() {}

  /** Whether any operator belongs to a module of this name. */
  public static boolean hasModule(String module) {
    return all().stream().anyMatch(operator -> operator.module().equals(module));
  }

  static @Nullable LibraryOperator named(String fullName) {
    return OPERATORS.get(fullName);
  }

  static Collection<LibraryOperator> all() {
    return Collections.unmodifiableCollection(OPERATORS.values());
  }

  private static void addStandardModules() {
    primitives("Naturals", IntegersModule.class)
        .add("Nat", "nat")
        .add("+", "plus")
        .add("-", "minus")
        .add("*", "times")
        .add("^", "power")
        .add("<", "less")
        .add(">", "greater")
        .add("\\leq", "atMost")
        .add("\\geq", "atLeast")
        .add("%", "modulo")
        .add("\\div", "divide")
        .add("..", "interval");
    primitives("Integers", IntegersModule.class).add("Int", "integers").add("-.", "negate");
    primitives("Reals", null).refuse("Real").refuse("/").refuse("Infinity");
    primitives("Sequences", SequencesModule.class)
        .add("Seq", "seq")
        .add("Len", "len")
        .add("Head", "head")
        .add("Tail", "tail")
        .add("Append", "append")
        .add("\\o", "concatenate")
        .add("SubSeq", "subSeq")
        .add("SelectSeq", "selectSeq");
    primitives("FiniteSets", FiniteSetsModule.class)
        .add("Cardinality", "cardinality")
        .add("IsFiniteSet", "isFiniteSet");
    defined("Bags", BagsModule.class)
        .add("IsABag", "isABag")
        .add("BagIn", "bagIn")
        .add("\\sqsubseteq", "isSubBag")
        .add("\\oplus", "add")
        .add("\\ominus", "subtract")
        .add("BagUnion", "bagUnion")
        .add("CopiesIn", "copiesIn")
        .add("BagCardinality", "bagCardinality")
        .add("BagOfAll", "bagOfAll")
        .add("SubBag", "subBag");
  }

  private static void addTlcModules() {
    primitives("TLC", TlcModule.class)
        .add("Print", "print", PRINTS)
        .add("PrintT", "printT", PRINTS)
        .add("Assert", "assertThat")
        .add(":>", "single")
        .add("@@", "merge")
        .add("Permutations", "permutations")
        .add("SortSeq", "sortSeq")
        .add("RandomElement", "randomElement", DRAWS)
        .add("Any", "any")
        .add("ToString", "asText", DEPENDS_ON_ORDER)
        .add("TLCEval", "evaluate")
        .refuse("JavaTime", READS_OUTSIDE);
    // The compiler adds NEEDS_SERIAL_SEARCH to a TLCGet whose key calls for it.
    primitives("TLC", RegisterOperators.class)
        .add("TLCGet", "get", READS_SEARCH, READS_OUTSIDE)
        .add("TLCSet", "set", READS_SEARCH, WRITES_OUTSIDE, NEEDS_SERIAL_SEARCH);
    primitives("Randomization", RandomizationModule.class)
        .add("RandomSubset", "randomSubset", DRAWS)
        .add("RandomSetOfSubsets", "randomSetOfSubsets", DRAWS)
        .refuse("TestRandomSetOfSubsets", DRAWS);
    primitives("TLCExt", TlcExtModule.class)
        .add("TLCModelValue", "modelValue", DEPENDS_ON_ORDER)
        .add("TLCFP", "fingerprint", DEPENDS_ON_ORDER)
        .add("AssertError", "assertError", READS_SEARCH)
        .add("TLCGetOrDefault", "getOrDefault", READS_SEARCH, READS_OUTSIDE)
        .add(
            "TLCGetAndSet",
            "getAndSet",
            READS_SEARCH,
            READS_OUTSIDE,
            WRITES_OUTSIDE,
            NEEDS_SERIAL_SEARCH)
        .add("Trace", "trace", READS_SEARCH, NEEDS_SERIAL_SEARCH)
        .add("CounterExample", "counterexample", READS_SEARCH)
        .add("ToTrace", "toTrace")
        .add("TLCDefer", "defer", READS_SEARCH)
        .refuse("PickSuccessor", READS_OUTSIDE)
        .refuse("TLCEvalDefinition");
    primitives("Json", JsonModule.class)
        .add("ToJson", "toJson", DEPENDS_ON_ORDER)
        .add("ToJsonArray", "toJsonArray", DEPENDS_ON_ORDER)
        .add("ToJsonObject", "toJsonObject", DEPENDS_ON_ORDER)
        .add("JsonSerialize", "write", WRITES_FILE, DEPENDS_ON_ORDER)
        .add("ndJsonSerialize", "writeLines", WRITES_FILE, DEPENDS_ON_ORDER)
        .add("JsonDeserialize", "read", READS_FILE)
        .add("ndJsonDeserialize", "readLines", READS_FILE);
  }

  private static void addCommunityModules() {
    defined("Folds", FoldsModule.class).add("MapThenFoldSet", "mapThenFoldSet");
    defined("Functions", FunctionsModule.class)
        .add("FoldFunction", "foldFunction", DEPENDS_ON_ORDER)
        .add("FoldFunctionOnSet", "foldFunctionOnSet", DEPENDS_ON_ORDER)
        .add("IsInjective", "isInjective")
        .add("AntiFunction", "antiFunction");
    defined("FiniteSetsExt", FiniteSetsExtModule.class)
        .add("FoldSet", "foldSet", DEPENDS_ON_ORDER)
        .add("Max", "max")
        .add("Quantify", "quantify")
        .add("kSubset", "kSubset");
    defined("SequencesExt", SequencesExtModule.class)
        .add("SetToSeq", "setToSeq", DEPENDS_ON_ORDER)
        .add("SetToSeqs", "setToSeqs")
        .add("FoldSeq", "foldSeq", DEPENDS_ON_ORDER)
        .add("FoldLeft", "foldLeft")
        .add("FoldRight", "foldRight")
        .add("FoldLeftDomain", "foldLeftDomain")
        .add("FoldRightDomain", "foldRightDomain")
        .add("FlattenSeq", "flattenSeq")
        .add("Contains", "contains")
        .add("SelectInSeq", "selectInSeq")
        .add("SelectLastInSeq", "selectLastInSeq")
        .add("SelectInSubSeq", "selectInSubSeq")
        .add("SelectLastInSubSeq", "selectLastInSubSeq")
        .add("IsPrefix", "isPrefix")
        .add("LongestCommonPrefix", "longestCommonPrefix")
        .add("ReplaceAllSubSeqs", "replaceAllSubSeqs")
        .add("ReplaceFirstSubSeq", "replaceFirstSubSeq");
    defined("BagsExt", BagsExtModule.class).add("FoldBag", "foldBag", DEPENDS_ON_ORDER);
    defined("Bitwise", BitwiseModule.class)
        .add("&", "and")
        .add("|", "or")
        .add("^^", "xor")
        .add("Not", "not")
        .add("shiftR", "shiftR");
    defined("Combinatorics", CombinatoricsModule.class).add("choose", "choose");
    defined("DyadicRationals", DyadicRationalsModule.class).add("Reduce", "reduce");
    defined("Graphs", GraphsModule.class)
        .add("SimplePath", "simplePath")
        .add("AreConnectedIn", "areConnectedIn")
        .add("IsStronglyConnected", "isStronglyConnected");
    defined("UndirectedGraphs", UndirectedGraphsModule.class)
        .add("SimplePath", "simplePath")
        .add("AreConnectedIn", "areConnectedIn")
        .add("ConnectedComponents", "connectedComponents");
  }

  private static void addJavaOnlyCommunityModules() {
    primitives("IOUtils", IoUtilsModule.class)
        .add("atoi", "atoi")
        .add("Serialize", "serialize", WRITES_FILE, DEPENDS_ON_ORDER)
        .add("IOSerialize", "writeBinary", WRITES_FILE)
        .add("Deserialize", "deserialize", READS_FILE)
        .add("IODeserialize", "readBinary", READS_FILE)
        .add("IOEnv", "environment", READS_VARIABLE)
        .refuse("IOExec", RUNS_COMMAND)
        .refuse("IOEnvExec", RUNS_COMMAND)
        .refuse("IOExecTemplate", RUNS_COMMAND)
        .refuse("IOEnvExecTemplate", RUNS_COMMAND);
    primitives("CSV", CsvModule.class)
        .add("CSVRead", "read", READS_FILE)
        .add("CSVRecords", "records", READS_FILE)
        .add("CSVWrite", "write", WRITES_FILE, DEPENDS_ON_ORDER)
        .add("CSVWriteRecord", "writeRecord", WRITES_FILE, DEPENDS_ON_ORDER);
    primitives("SVG", SvgModule.class)
        .add("SVGElemToString", "elementToString", DEPENDS_ON_ORDER)
        .add("NodeOfRingNetwork", "nodeOfRing")
        .add("PointOnLine", "pointOnLine")
        .refuse("NodesOfDirectedMultiGraph", DEPENDS_ON_ORDER);
    primitives("GraphViz", null).refuse("DotDiGraph", DEPENDS_ON_ORDER);
    primitives("VectorClocks", VectorClocksModule.class)
        .add("CausalOrder", "causalOrder", DEPENDS_ON_ORDER);
    primitives("Statistics", null).refuse("ChiSquare");
  }

  private static ModuleEntries primitives(String module, @Nullable Class<?> owner) {
    return new ModuleEntries(module, owner, true);
  }

  private static ModuleEntries defined(String module, Class<?> owner) {
    return new ModuleEntries(module, owner, false);
  }

  /** Adds the operators of one module. */
  private record ModuleEntries(String module, @Nullable Class<?> owner, boolean arePrimitive) {
    ModuleEntries add(String name, String method, OperatorEffect... effects) {
      return put(new LibraryOperator(module, name, owner, method, arePrimitive, Set.of(effects)));
    }

    ModuleEntries refuse(String name, OperatorEffect... effects) {
      return put(new LibraryOperator(module, name, null, "", arePrimitive, Set.of(effects)));
    }

    private ModuleEntries put(LibraryOperator operator) {
      OPERATORS.put(operator.fullName(), operator);
      return this;
    }
  }
}
