package fathom.tla.override;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.input.CheckRequests;
import fathom.model.input.Sources;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModels;
import fathom.tla.compile.Checks;
import fathom.tla.parse.FrontEnd;
import fathom.tla.parse.JavaPolicy;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With leave, a user's classes run as they do in TLC. Every definition here is a wrong stub. */
class AllowedJavaTest {
  private static final String BY_NAME =
      """
      import tlc2.value.impl.*;
      public class Fast {
        static int count;
        public static Value Same(Value v) { return v; }
        public static Value Kind(Value v) { return new StringValue(v.getClass().getSimpleName()); }
        public static Value First(SetEnumValue s) { return s.elems.elementAt(0); }
        public static Value Size(FcnRcdValue f) { return IntValue.gen(f.values.length); }
        public static Value Power(Value s) { return new SubsetValue(s); }
        public static Value Twice(IntValue n) { return IntValue.gen(org.acme.Sums.twice(n.val)); }
        public static Value At(OpValue op, Value f, Value key) {
          return op.eval(new Value[] {key, ((FunctionValue) f).apply(key, 0)}, 0);
        }
        public static Value Seven() { return IntValue.gen(7); }
        public static Value Count(Value v) { return IntValue.gen(++count); }
        public static Value CountWith(OpValue op) { return IntValue.gen(++count); }
        public static Value Fail(Value v) { throw new IllegalStateException("no luck"); }
        public static Value Other(Value v) { return BoolValue.ValFalse; }
        public static Value Missing(Value v) { return Gone.value(); }
      }
      class Gone { static Value value() { return null; } }
      """;

  private static final String ANNOTATED =
      """
      package org.acme;
      import tlc2.overrides.*;
      import tlc2.value.impl.*;
      public class Sums {
        public static int twice(int n) { return 2 * n; }
        @TLAPlusOperator(module = "Fast", identifier = "++")
        public static Value sum(IntValue a, IntValue b) { return IntValue.gen(a.val + b.val); }
        @TLAPlusOperator(module = "SequencesExt", identifier = "Contains")
        public static Value never(Value s, Value e) { return BoolValue.ValFalse; }
        @Evaluation(module = "Fast", definition = "Lazy")
        public static Value lazy() { return null; }
      }
      """;

  private static final String INDEX =
      """
      package tlc2.overrides;
      public class TLCOverrides implements ITLCOverrides {
        public Class<?>[] get() { return new Class<?>[] {org.acme.Sums.class}; }
      }
      """;

  private static final String STUBS =
      """
      Same(v) == 0  Kind(v) == 0  First(s) == 0  Size(f) == 0  Power(s) == 0  Twice(n) == 0
      At(op(_, _), f, key) == 0  Seven == 0  Count(v) == 0  Fail(v) == 0  Other == TRUE
      Missing(v) == 0  a ++ b == 0  Lazy == TRUE  CountWith(op(_)) == 0
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void compile(@TempDir Path sources) throws IOException, URISyntaxException {
    // These stand for the jar of a later TLC.
    String values = "tlc2/value/impl/";
    Files.createDirectories(sources.resolve(values));
    Files.write(
        sources.resolve(values + "FunctionValue.class"),
        TlcPatches.added(values + "FunctionValue"));
    try (InputStream in =
        AllowedJavaTest.class.getResourceAsStream("/" + values + "OpValue.class")) {
      byte[] patched = TlcPatches.patched(values + "OpValue", in.readAllBytes());
      Files.write(sources.resolve(values + "OpValue.class"), patched);
    }
    Path tools =
        Path.of(tlc2.TLC.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> arguments =
        new ArrayList<>(
            List.of("-proc:none", "-d", "" + folder, "-cp", sources + File.pathSeparator + tools));
    arguments.add("" + Files.writeString(sources.resolve("Fast.java"), BY_NAME));
    arguments.add("" + Files.writeString(sources.resolve("Sums.java"), ANNOTATED));
    arguments.add("" + Files.writeString(sources.resolve("TLCOverrides.java"), INDEX));
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, arguments.toArray(new String[0]))).isZero();
    Files.delete(folder.resolve("Gone.class"));
    new Checks(folder).module("Fast", STUBS);
  }

  @Test
  void valuesGoThereAndBack() throws IOException {
    String body =
        """
        CONSTANT m
        Values == <<-1, TRUE, "z", m, {}, <<>>, 2..4, SUBSET {"z", "y"}, [q |-> {m}, p |-> <<1>>],
                    [s \\in SUBSET {m} |-> 3 :> s], ToString(12)>>
        ASSUME \\A i \\in DOMAIN Values : Same(Values[i]) = Values[i]
        ASSUME <<Kind(<<1>>), Kind([p |-> 1]), Kind(2 :> 1)>> = <<"TupleValue", "RecordValue", "FcnRcdValue">>
        ASSUME First({"y", "z"}) = (CHOOSE s \\in {"y", "z"} : TRUE) /\\ First(2..4) = 2
        ASSUME Size(<<7, 8>>) = 2 /\\ Power({1}) = {{}, {1}}
        ASSUME \\A k \\in 1..2 : At(LAMBDA a, b : a * b + k, <<7, 8>>, 2) = 16 + k
        ASSUME Twice(4) ++ 1 = 9 /\\ Seven = 7
        ASSUME ~Contains(<<1>>, 1)
        ASSUME Other
        """;
    assertThat(check(body, "CONSTANT m = m")).isEqualTo("0 states");
  }

  @Test
  void aSearchCallsOverridesInStepsAndRules() throws IOException {
    String body =
        """
        VARIABLE x
        Init == x = 1
        Next == x' = Twice(x) % 11
        Holds == Same(x) > 0
        Breaks == Same(x) # 6
        """;
    assertThat(check(body, "INIT Init NEXT Next INVARIANT Holds")).isEqualTo("10 states");
    assertThat(check(body, "INIT Init NEXT Next INVARIANT Breaks")).startsWith("INVARIANT");
  }

  @Test
  void whatCannotBeCheckedIsNamed() throws IOException {
    assertThat(check("ASSUME Count(1) > 0", ""))
        .startsWith("UNSUPPORTED: the Java override of Fast!Count gave two results");
    assertThat(check("ASSUME CountWith(LAMBDA a : a) > 0", "")).contains("gave two results");
    assertThat(check("ASSUME Lazy", "")).startsWith("UNSUPPORTED").contains("TLC's evaluator");
    assertThat(check("ASSUME Missing(1)", "")).startsWith("UNSUPPORTED").contains("Gone");
    assertThat(check("ASSUME Fail(1)", "")).contains("Fast!Fail failed", "no luck");
  }

  @Test
  void classesTravelOnlyWithLeaveAndRunOnlyWithTheReceivers() throws IOException {
    assertThat(read("", "", JavaPolicy.REFUSE).javaCode().classes()).isEmpty();
    Sources sources = read("", "", JavaPolicy.ALLOW);
    assertThat(sources.javaCode().classes()).containsOnlyKeys("Fast", "org/acme/Sums");
    assertThatThrownBy(() -> FrontEnd.parse(sources)).hasMessageContaining("comes with Java code");
  }

  private static Sources read(String body, String config, JavaPolicy policy) throws IOException {
    new Checks(folder).module("M", "EXTENDS Fast, SequencesExt\n" + body);
    Files.writeString(folder.resolve("M.cfg"), config);
    Path spec = folder.resolve("M.tla");
    return FrontEnd.read(spec, null, List.of(), List.of(), List.of(), CheckRequests.NONE, policy)
        .sources();
  }

  /** Checks the spec as a worker does, from its sources alone. */
  private static String check(String body, String config) throws IOException {
    var spec = FrontEnd.parse(read(body, config, JavaPolicy.ALLOW), true);
    PlainSearch.Result result =
        PlainSearch.check(spec, new TlaModels.Settings(0, true, line -> {}), 1 << 20);
    return result.outcome() == null
        ? result.distinct() + " states"
        : result.outcome()
            + ": "
            + (result.problem() == null
                ? ""
                : result.problem().message() + result.problem().details());
  }
}
